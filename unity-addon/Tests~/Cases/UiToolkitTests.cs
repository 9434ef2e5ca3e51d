#if SCENEGATE_UI_TOOLKIT
using UnityDouble;
using UnityEngine;
using UnityEngine.UIElements;

namespace Scenegate.Tests
{
    static class UiToolkitTests
    {
        static VisualElement Document()
        {
            EditorDouble.SetPlaying(true);
            return Samples.With<UIDocument>("Hud").rootVisualElement;
        }

        static T Row<T>(VisualElement parent, int row, T element) where T : VisualElement
        {
            element.worldBound = new Rect(5, row * 10, 20, 10);
            parent.Add(element);
            return element;
        }

        [Test]
        static void ElementsAreListedInScreenPixelsWithoutPasswords()
        {
            var root = Document();
            Row(root, 0, new Button { name = "play", text = "Start" });
            Row(root, 1, new Label { text = "One" });
            Row(root, 2, new Label { text = "Two" });
            Row(root, 3, new UnityEngine.UIElements.TextField { isPasswordField = true, value = "secret" });
            var closed = Row(root, 4, new VisualElement());
            Row(closed, 4, new Button());
            closed.resolvedStyle.display = DisplayStyle.None;

            var elements = Calls.Ok("input.listUI")["elements"];
            elements.Each("path").Is(new[] { "Hud/play", "Hud/Label[0]", "Hud/Label[1]", "Hud/TextField" });
            elements.Each("text").Is(new[] { "Start", "One", "Two", null });
            elements[0]["rect"].Is(new { x = 10, y = 80, width = 40, height = 20 });

            GameObject.Find("Hud").GetComponent<UIDocument>().panelSettings.targetTexture = RenderTexture.GetTemporary(1, 1, 0);
            Calls.Ok("input.listUI")["elements"][0]["rect"].Is(null);
        }

        [Test]
        static void AClickReachesAnElementByItsNameOrListedPath()
        {
            var root = Document();
            var clicks = 0;
            Row(root, 0, new Button { name = "play" }).clicked += () => clicks++;
            Row(root, 1, new Toggle());
            Row(root, 2, new Toggle { value = true });
            Calls.Ok("input.clickUI", new { name = "play" })["target"].Is("Hud/play");
            Calls.Ok("input.clickUI", new { name = "play", button = 1 });
            Calls.Ok("input.clickUI", new { path = "Hud/Toggle[1]" })["isOn"].Is(false);
            Check.Equal(1, clicks);
        }

        [Test]
        static void AClickThatAPlayerCouldNotMakeFails()
        {
            var root = Document();
            var play = Row(root, 0, new Button { name = "play" });
            var twin = Row(Row(root, 1, new VisualElement { name = "more" }), 1, new Button { name = "play" });
            Calls.Fails("input.clickUI", new { name = "play" }, "2 elements match");
            twin.visible = false;
            Calls.Fails("input.clickUI", new { name = "more/play" }, "hidden");
            Row(root, 0, new VisualElement());
            Calls.Fails("input.clickUI", new { name = "play" }, "covered");
            play.enabledSelf = false;
            Calls.Fails("input.clickUI", new { name = "play" }, "disabled");
            Calls.Fails("input.clickUI", new { name = "quit" }, "No object 'quit'");
        }
    }
}
#endif
