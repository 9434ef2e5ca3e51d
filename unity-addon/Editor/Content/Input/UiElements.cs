using System;
using UnityEngine;
#if SCENEGATE_UGUI
using UnityEngine.EventSystems;
using UnityEngine.UI;
#endif

namespace Scenegate
{
    /// <summary>An input field of uGUI or TextMesh Pro, which share no base class.</summary>
    sealed class TextField
    {
        public TextField(Component field, Func<string> text, Action<Event> receive)
        {
            Field = field;
            Text = text;
            Receive = receive;
        }

        public Component Field { get; }

        public Func<string> Text { get; }

        /// <summary>Handles a key at the end of the text, so that the field's validation and limit apply.</summary>
        public Action<Event> Receive { get; }
    }

    /// <summary>Operates uGUI elements by name, refusing what a player could not operate.</summary>
    static class UiElements
    {
#if SCENEGATE_UGUI
        public static JsonObject Click(string address, int button)
        {
            var named = RequireUsable(ObjectFinder.ForChange(address));
            var element = ExecuteEvents.GetEventHandler<IPointerClickHandler>(named);
            if (element == null)
            {
                throw new ToolException(
                    $"Neither '{named.name}' nor its parents handle clicks. It has {string.Join(", ", ObjectRows.ComponentNames(named))}.");
            }

            // A click can destroy its own element, so it is described first.
            var isLeft = button == 0;
            var isToggle = RequireUsable(element).TryGetComponent(out Toggle toggle);
            var method = isLeft && isToggle
                ? "Toggle"
                : isLeft && element.TryGetComponent(out Button _) ? "Button.onClick" : "PointerClick";
            var result = new JsonObject { ["target"] = element.name, ["method"] = method };
            SimulatedInput.ClickUi(element, button);
            if (toggle != null)
            {
                result["isOn"] = toggle.isOn;
            }

            return result;
        }

        /// <summary>The named field, which gets selected; without a name, the selected field or null.</summary>
        public static TextField Field(string address)
        {
            var events = EventSystem.current;
            if (string.IsNullOrEmpty(address))
            {
                return events == null || events.currentSelectedGameObject == null ? null : FieldOn(events.currentSelectedGameObject);
            }

            var element = ObjectFinder.ForChange(address);
            var field = FieldOn(element) ?? throw new ToolException($"'{element.name}' has no InputField or TMP_InputField.");
            if (events != null)
            {
                events.SetSelectedGameObject(element);
            }

            return field;
        }

        static TextField FieldOn(GameObject element)
        {
            if (element.TryGetComponent(out InputField plain))
            {
                RequireWritable(element, plain.readOnly);
                return new TextField(plain, () => plain.text, key =>
                {
                    plain.MoveTextEnd(false);
                    plain.ProcessEvent(key);
                    plain.ForceLabelUpdate();
                });
            }

#if SCENEGATE_TMP
            if (element.TryGetComponent(out TMPro.TMP_InputField rich))
            {
                RequireWritable(element, rich.readOnly);

                // Its MoveTextEnd needs a label that has been laid out, and the string positions do not.
                return new TextField(rich, () => rich.text, key =>
                {
                    rich.stringPosition = rich.text.Length;
                    rich.ProcessEvent(key);
                    rich.ForceLabelUpdate();
                });
            }
#endif
            return null;
        }

        static void RequireWritable(GameObject element, bool isReadOnly)
        {
            RequireUsable(element);
            if (isReadOnly)
            {
                throw new ToolException($"'{element.name}' is read-only.");
            }
        }

        static GameObject RequireUsable(GameObject element)
        {
            if (!element.activeInHierarchy)
            {
                throw new ToolException($"'{element.name}' is inactive, so a player could not use it.");
            }

            return element.TryGetComponent(out Selectable selectable) && !(selectable.enabled && selectable.IsInteractable())
                ? throw new ToolException($"'{element.name}' is not interactable, so a player could not use it.")
                : element;
        }
#else
        const string Package = "com.unity.ugui";

        public static JsonObject Click(string address, int button) => throw ToolException.MissingPackage(Package);

        public static TextField Field(string address) => string.IsNullOrEmpty(address) ? null : throw ToolException.MissingPackage(Package);
#endif
    }
}
