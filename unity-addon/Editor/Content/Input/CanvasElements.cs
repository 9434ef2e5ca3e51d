#if SCENEGATE_UGUI
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;
using UnityEngine.UI;

namespace Scenegate
{
    /// <summary>Lists what uGUI shows. A control takes the text of its label, which is then not listed itself.</summary>
    static class CanvasElements
    {
        public static List<UiRow> List()
        {
            using var scope = SceneScope.Everything();
            var shown = scope.Objects.Where(IsShown).ToList();
            var labels = shown.Where(element => TextOn(element) != null).ToLookup(ControlAround);
            return shown.Where(element => ControlOn(element) != null || (TextOn(element) != null && ControlAround(element) == null))
                .Select(element => Describe(element, labels[element]))
                .ToList();
        }

        /// <summary>The camera that draws an element's canvas, or null for an overlay.</summary>
        public static Camera CameraOf(GameObject element)
        {
            var canvas = element.GetComponentInParent<Canvas>();
            if (canvas == null || canvas.rootCanvas.renderMode == RenderMode.ScreenSpaceOverlay)
            {
                return null;
            }

            var root = canvas.rootCanvas;
            return root.worldCamera == null && root.renderMode == RenderMode.WorldSpace ? Camera.main : root.worldCamera;
        }

        static bool IsShown(GameObject element)
        {
            var canvas = element.activeInHierarchy ? element.GetComponentInParent<Canvas>() : null;
            return canvas != null && canvas.enabled && canvas.rootCanvas.enabled;
        }

        static Behaviour ControlOn(GameObject element)
        {
            return element.GetComponents<Behaviour>().FirstOrDefault(part => part is Selectable || part is IPointerClickHandler);
        }

        static GameObject ControlAround(GameObject element)
        {
            var parent = element.transform.parent;
            return ControlOn(element) != null ? element : parent == null ? null : ControlAround(parent.gameObject);
        }

        static (Behaviour Part, string Text)? TextOn(GameObject element)
        {
            if (element.TryGetComponent(out Text plain) && plain.enabled)
            {
                return (plain, plain.text);
            }

#if SCENEGATE_TMP
            if (element.TryGetComponent(out TMPro.TMP_Text rich) && rich.enabled)
            {
                return (rich, rich.text);
            }
#endif
            return null;
        }

        // An input field's text is read from its label too, where a password is already masked.
        static UiRow Describe(GameObject element, IEnumerable<GameObject> labels)
        {
            var control = ControlOn(element);
            var texts = labels.DefaultIfEmpty(element).Select(label => TextOn(label)?.Text).Where(text => text != null).ToList();
            return new UiRow
            {
                UiSystem = "uGUI",
                Path = Hierarchy.PathOf(element),
                Id = ObjectIds.Of(element),
                Type = (control != null ? control : TextOn(element)?.Part).GetType().Name,
                Text = texts.Count == 0 ? null : string.Join(" ", texts),
                IsInteractable = control != null && control.enabled && (!(control is Selectable selectable) || selectable.IsInteractable()),
                IsOn = element.TryGetComponent(out Toggle toggle) ? toggle.isOn : (bool?)null,
                Area = AreaOf(element),
            };
        }

        static Rect? AreaOf(GameObject element)
        {
            if (!element.TryGetComponent(out RectTransform place))
            {
                return null;
            }

            var corners = new Vector3[4];
            place.GetWorldCorners(corners);
            var camera = CameraOf(element);
            var points = corners.Select(corner => RectTransformUtility.WorldToScreenPoint(camera, corner)).ToList();
            var (left, bottom) = (points.Min(point => point.x), points.Min(point => point.y));
            return new Rect(left, bottom, points.Max(point => point.x) - left, points.Max(point => point.y) - bottom);
        }
    }
}
#endif
