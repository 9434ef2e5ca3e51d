using System;
using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.UIElements
{
    public enum DisplayStyle { Flex, None }

    public sealed class PanelSettings : ScriptableObject
    {
        public RenderTexture targetTexture { get; set; }
    }

    public sealed class UIDocument : MonoBehaviour
    {
        readonly Panel panel = new Panel();

        public PanelSettings panelSettings { get; } = new PanelSettings();

        /// <summary>As in Unity, a disabled document has no tree.</summary>
        public VisualElement rootVisualElement => isActiveAndEnabled ? panel.visualTree : null;
    }

    public sealed class Panel
    {
        internal Panel() => visualTree = new VisualElement { OwnPanel = this };

        public VisualElement visualTree { get; }

        internal VisualElement Pressed { get; set; }

        /// <summary>The element that is drawn last at a point.</summary>
        public VisualElement Pick(Vector2 point) => visualTree.Displayed().LastOrDefault(element => element.worldBound.Contains(point));
    }

    public static class RuntimePanelUtils
    {
        /// <summary>A panel is drawn at twice its size here.</summary>
        public static Vector2 ScreenToPanel(Panel panel, Vector2 point) => new Vector2(point.x / 2, point.y / 2);
    }

    public abstract class PointerEventBase<T> : EventBase where T : EventBase, new()
    {
        public static T GetPooled(Event mouse) => new T { Mouse = mouse };
    }

    public abstract class EventBase : IDisposable
    {
        internal Event Mouse { get; set; }

        public void Dispose() => Mouse = null;
    }

    public sealed class PointerDownEvent : PointerEventBase<PointerDownEvent>
    {
    }

    public sealed class PointerUpEvent : PointerEventBase<PointerUpEvent>
    {
    }

    public class VisualElement
    {
        readonly List<VisualElement> children = new List<VisualElement>();
        VisualElement above;

        public string name { get; set; } = "";

        public Rect worldBound { get; set; }

        public bool visible { get; set; } = true;

        public bool focusable { get; set; }

        public bool enabledSelf { get; set; } = true;

        public bool enabledInHierarchy => enabledSelf && (above?.enabledInHierarchy ?? true);

        public Style resolvedStyle { get; } = new Style();

        public Hierarchy hierarchy => new Hierarchy(this);

        public Panel panel => OwnPanel ?? above?.panel;

        internal Panel OwnPanel { get; set; }

        public void Add(VisualElement child)
        {
            child.above = this;
            children.Add(child);
        }

        /// <summary>As in Unity, a control acts when the left button goes down and up over it, whoever was sent the events.</summary>
        public void SendEvent(EventBase pointer)
        {
            var control = panel.Pick(pointer.Mouse.mousePosition);
            while (control != null && !control.focusable)
            {
                control = control.above;
            }

            if (pointer is PointerUpEvent && control == panel.Pressed && pointer.Mouse.button == 0)
            {
                control?.Activate();
            }

            panel.Pressed = pointer is PointerDownEvent ? control : null;
        }

        internal IEnumerable<VisualElement> Displayed()
        {
            var all = children.SelectMany(child => child.Displayed()).Prepend(this);
            return all.Where(element => resolvedStyle.display != DisplayStyle.None && element.visible);
        }

        internal virtual void Activate()
        {
        }

        public sealed class Style
        {
            public DisplayStyle display { get; set; }
        }

        public readonly struct Hierarchy
        {
            readonly VisualElement owner;

            internal Hierarchy(VisualElement owner) => this.owner = owner;

            public VisualElement parent => owner.above;

            public IEnumerable<VisualElement> Children() => owner.children;
        }
    }

    public class TextElement : VisualElement
    {
        public string text { get; set; } = "";
    }

    public sealed class Label : TextElement
    {
    }

    public sealed class Button : TextElement
    {
        public Button() => focusable = true;

        public event Action clicked;

        internal override void Activate() => clicked?.Invoke();
    }

    public sealed class Toggle : VisualElement
    {
        public Toggle() => focusable = true;

        public string label { get; set; }

        public string text { get; set; }

        public bool value { get; set; }

        internal override void Activate() => value = !value;
    }

    /// <summary>As in Unity, its text lies in an element inside it.</summary>
    public sealed class TextField : VisualElement
    {
        readonly TextElement input = new TextElement();

        public TextField()
        {
            focusable = true;
            Add(input);
        }

        public bool isPasswordField { get; set; }

        public string value { get => input.text; set => input.text = value; }
    }
}
