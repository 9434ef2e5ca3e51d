#if SCENEGATE_UGUI
using System.Collections.Generic;
using UnityDouble;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.LowLevel;
using UnityEngine.UI;

namespace Scenegate.Tests
{
    static class UiInputTests
    {
        static readonly Rect LeftHalf = new Rect(0, 0, 100, 100);
        static readonly Rect RightHalf = new Rect(100, 0, 100, 100);

        [Test]
        static void ClickUiPressesAButtonOnceEvenThroughItsLabel()
        {
            var button = Element<Button>("Menu/Play", LeftHalf);
            Samples.Object("Menu/Play/Label");
            var clicks = 0;
            button.Clicked += () => clicks++;
            Calls.Ok("input.clickUI", new { name = "Play" })["method"].Is("Button.onClick");
            Calls.Ok("input.clickUI", new { path = "Menu/Play/Label" })["target"].Is("Play");
            Calls.Ok("input.clickUI", new { name = "Play", button = 1 })["method"].Is("PointerClick");
            Check.Equal(2, clicks);
        }

        [Test]
        static void ClickUiRefusesWhatAPlayerCouldNotClick()
        {
            var toggle = Element<Toggle>("Menu/Sound", LeftHalf);
            Calls.Ok("input.clickUI", new { name = "Sound" })["isOn"].Is(true);
            toggle.interactable = false;
            Calls.Fails("input.clickUI", new { name = "Sound" }, "not interactable");
            toggle.gameObject.SetActive(false);
            Calls.Fails("input.clickUI", new { name = "Sound" }, "inactive");
            Calls.Fails("input.clickUI", new { name = "Menu" }, "handle clicks");
            Check.True(toggle.isOn, "one click in all");
        }

        [Test]
        static void AButtonMayDestroyItself()
        {
            var button = Element<Button>("Close", LeftHalf);
            button.Clicked += () => Object.DestroyImmediate(button.gameObject);
            Calls.Ok("input.clickUI", new { name = "Close" })["target"].Is("Close");
            Check.True(button == null, "no button");
        }

        [Test]
        static void ThePointerHoversClicksAndScrolls()
        {
            var panel = Element<Recorder>("Panel", RightHalf);
            Calls.Ok("input.mouseClick", new { x = 0.75, y = 0.5, normalized = true, clicks = 2 })["target"].Is("Panel");
            Calls.Ok("input.mouseClick", new { button = 1 })["x"].Is(150);
            Calls.Ok("input.mouseScroll", new { deltaX = 1, deltaY = -2 })["target"].Is("Panel");
            Calls.Ok("input.mouseMove", new { x = 10, y = 10 });
            Check.Equal(new[] { "enter", "Left click 1", "Left click 2", "Right click 1", "scroll 1 -2", "exit" }, panel.Seen);
        }

        [Test]
        static void ClicksLandInsideTheGamesFrameEvenAfterTheGameReplacesItsLoop()
        {
            var button = Element<Button>("Far corner", new Rect(190, 90, 10, 10));
            var widths = new List<int>();
            button.Clicked += () => widths.Add(Screen.width);
            Calls.Ok("input.mouseClick", new { x = 195, y = 95 })["target"].Is("Far corner");
            PlayerLoop.SetPlayerLoop(PlayerLoop.GetDefaultPlayerLoop());
            Calls.Ok("input.mouseClick");
            Calls.Ok("input.clickUI", new { name = "Far corner" });
            Check.Equal(new[] { 200, 200, 200 }, widths);

            EditorDouble.SetPlaying(false);
            Check.Equal(0, PlayerLoop.GetCurrentPlayerLoop().subSystemList[1].subSystemList.Length);
        }

        [Test]
        static void APausedGameIsStillClickedWithAWarning()
        {
            var panel = Element<Recorder>("Panel", LeftHalf);
            EditorDouble.Native.IsPaused = true;
            Check.Contains(string.Concat(Calls.Ok("input.mouseClick", new { x = 10, y = 10 }).Warnings), "stand still");
            Check.Equal(new[] { "enter", "Left click 1" }, panel.Seen);
        }

        [Test]
        static void ADragMovesInStepsAndDropsWithoutClicking()
        {
            var (card, slot) = (Element<Recorder>("Card", LeftHalf), Element<Recorder>("Slot", RightHalf));
            Calls.Ok(
                "input.mouseDrag",
                new { startX = 0.25, startY = 0.25, endX = 0.75, endY = 0.75, normalized = true, steps = 2, button = 1 })["target"]
                .Is("Card");
            Check.Equal(new[] { "enter", "exit", "begin Right", "drag 100 50", "drag 150 75", "end" }, card.Seen);
            Check.Equal(new[] { "enter", "drop Card" }, slot.Seen);
        }

#if SCENEGATE_INPUT_SYSTEM
        [Test]
        static void TheInputSystemsOwnModuleIsLeftToClick()
        {
            var panel = Element<Recorder>("Panel", LeftHalf);
            EventSystem.current.gameObject.AddComponent<UnityEngine.InputSystem.UI.InputSystemUIInputModule>();
            Calls.Ok("input.mouseClick", new { x = 10, y = 10 })["target"].Is("Panel");
            Check.Equal(0, panel.Seen.Count);
        }
#endif

        [Test]
        static void TypingAppendsToTheNamedOrSelectedField()
        {
            var field = Element<InputField>("User", LeftHalf);
            field.text = "Dr ";
            var paced = Calls.Ok("input.type", new { text = "Zoë", elementName = "User", interval = 0.001 });
            Check.True(paced["frames"].Number >= 3, "a frame for each character");
            Calls.Ok("input.type", new { text = " II", interval = 0 })["frames"].Is(1);
            Check.Equal("Dr Zoë II", field.Label);
        }

        [Test]
        static void TypingObeysTheFieldsOwnRules()
        {
            var field = Element<TMPro.TMP_InputField>("Pin", LeftHalf);
            (field.text, field.characterLimit) = ("1", 3);
            var reply = Calls.Ok("input.type", new { text = "234", elementName = "Pin", interval = 0 });
            reply["value"].Is("123");
            Check.Contains(reply.Warnings[0], "did not keep");
            field.readOnly = true;
            Calls.Fails("input.type", new { text = "5" }, "read-only");
            Calls.Fails("input.type", new { text = "5", elementName = "Events" }, "no InputField");
            Calls.Fails("input.type", new { text = "56", interval = 20 }, "30 seconds");
        }

        static T Element<T>(string path, Rect area) where T : Component
        {
            if (EventSystem.current == null)
            {
                EditorDouble.SetPlaying(true);
                Samples.With<EventSystem>("Events");
            }

            var element = Samples.With<T>(path);
            element.gameObject.AddComponent<Image>().ScreenArea = area;
            return element;
        }

        sealed class Recorder : MonoBehaviour,
            IPointerEnterHandler, IPointerExitHandler, IPointerClickHandler, IScrollHandler,
            IBeginDragHandler, IDragHandler, IEndDragHandler, IDropHandler
        {
            public List<string> Seen { get; } = new List<string>();

            public void OnPointerEnter(PointerEventData data) => Seen.Add("enter");

            public void OnPointerExit(PointerEventData data) => Seen.Add("exit");

            public void OnPointerClick(PointerEventData data) => Seen.Add($"{data.button} click {data.clickCount}");

            public void OnScroll(PointerEventData data) => Seen.Add($"scroll {data.scrollDelta.x} {data.scrollDelta.y}");

            public void OnBeginDrag(PointerEventData data) => Seen.Add($"begin {data.button}");

            public void OnDrag(PointerEventData data) => Seen.Add($"drag {data.position.x} {data.position.y}");

            public void OnEndDrag(PointerEventData data) => Seen.Add("end");

            public void OnDrop(PointerEventData data) => Seen.Add("drop " + data.pointerDrag.name);
        }
    }
}
#endif
