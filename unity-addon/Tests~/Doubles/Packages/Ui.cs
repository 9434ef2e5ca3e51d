using System;
using UnityEngine;
using UnityEngine.EventSystems;

namespace UnityEngine
{
    public enum RenderMode { ScreenSpaceOverlay, ScreenSpaceCamera, WorldSpace }

    public sealed class Canvas : Behaviour
    {
        public Canvas rootCanvas => this;

        public RenderMode renderMode { get; set; }

        public Camera worldCamera { get; set; }
    }

    /// <summary>In Unity it takes the Transform's place. Its area stands in for layout.</summary>
    public sealed class RectTransform : Component
    {
        public Rect Area { get; set; }

        public void GetWorldCorners(Vector3[] corners)
        {
            var (right, top) = (Area.x + Area.width, Area.y + Area.height);
            new Vector3[] { new Vector2(Area.x, Area.y), new Vector2(Area.x, top), new Vector2(right, top), new Vector2(right, Area.y) }
                .CopyTo(corners, 0);
        }
    }

    public static class RectTransformUtility
    {
        public static Vector2 WorldToScreenPoint(Camera camera, Vector3 point) => point;
    }
}

namespace UnityEngine.UI
{
    public abstract class Graphic : MonoBehaviour
    {
        [SerializeField] Color m_Color = Color.white;

        public virtual Color color { get => m_Color; set => m_Color = value; }
    }

    public sealed class Image : Graphic
    {
        /// <summary>Stands in for layout.</summary>
        public Rect ScreenArea { get; set; }
    }

    public sealed class Text : Graphic
    {
        public string text { get; set; } = "";
    }

    public class Selectable : MonoBehaviour, ISelectHandler, IPointerDownHandler
    {
        public bool interactable { get; set; } = true;

        public bool IsInteractable() => interactable;

        public void OnPointerDown(PointerEventData data) => EventSystem.current?.SetSelectedGameObject(gameObject);

        protected bool Accepts(PointerEventData data) => interactable && data.button == PointerEventData.InputButton.Left;
    }

    public sealed class Button : Selectable, IPointerClickHandler
    {
        public event Action Clicked;

        public void OnPointerClick(PointerEventData data) => (Accepts(data) ? Clicked : null)?.Invoke();
    }

    public sealed class Toggle : Selectable, IPointerClickHandler
    {
        public bool isOn { get; set; }

        public void OnPointerClick(PointerEventData data) => isOn ^= Accepts(data);
    }

    /// <summary>What the two kinds of input field have in common here. In Unity they are separate classes.</summary>
    public abstract class TypingField : Selectable
    {
        public string text { get; set; } = "";

        public bool readOnly { get; set; }

        public int characterLimit { get; set; } = int.MaxValue;

        public string Label { get; private set; }

        protected int Caret { get; set; }

        public void ForceLabelUpdate() => Label = text;

        public void ProcessEvent(Event key)
        {
            if (key.type == EventType.KeyDown && text.Length < characterLimit)
            {
                text = text.Insert(Caret++, key.character.ToString());
            }
        }
    }

    public sealed class InputField : TypingField
    {
        public void MoveTextEnd(bool shift) => Caret = text.Length;
    }
}

namespace TMPro
{
    public sealed class TextMeshProUGUI : TMP_Text
    {
    }

    /// <summary>As in Unity, it inherits m_Color and never reads it.</summary>
    public abstract class TMP_Text : UnityEngine.UI.Graphic
    {
        [SerializeField] Color m_fontColor = Color.white;

        public string text { get; set; } = "";

        public override Color color { get => m_fontColor; set => m_fontColor = value; }
    }

    public sealed class TMP_InputField : UnityEngine.UI.TypingField
    {
        public int stringPosition { get => Caret; set => Caret = value; }
    }
}
