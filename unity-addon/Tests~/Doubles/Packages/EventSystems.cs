using System.Collections.Generic;
using System.Linq;

namespace UnityEngine.EventSystems
{
    public interface IEventSystemHandler { }

    public interface ISelectHandler : IEventSystemHandler { }

    public interface IPointerEnterHandler : IEventSystemHandler { void OnPointerEnter(PointerEventData data); }

    public interface IPointerExitHandler : IEventSystemHandler { void OnPointerExit(PointerEventData data); }

    public interface IPointerDownHandler : IEventSystemHandler { void OnPointerDown(PointerEventData data); }

    public interface IPointerUpHandler : IEventSystemHandler { void OnPointerUp(PointerEventData data); }

    public interface IPointerClickHandler : IEventSystemHandler { void OnPointerClick(PointerEventData data); }

    public interface IInitializePotentialDragHandler : IEventSystemHandler { void OnInitializePotentialDrag(PointerEventData data); }

    public interface IBeginDragHandler : IEventSystemHandler { void OnBeginDrag(PointerEventData data); }

    public interface IDragHandler : IEventSystemHandler { void OnDrag(PointerEventData data); }

    public interface IEndDragHandler : IEventSystemHandler { void OnEndDrag(PointerEventData data); }

    public interface IDropHandler : IEventSystemHandler { void OnDrop(PointerEventData data); }

    public interface IScrollHandler : IEventSystemHandler { void OnScroll(PointerEventData data); }

    public struct RaycastResult
    {
        public GameObject gameObject { get; set; }
    }

    public sealed class PointerEventData
    {
        public InputButton button;
        public Vector2 position, pressPosition, delta, scrollDelta;
        public RaycastResult pointerCurrentRaycast, pointerPressRaycast;
        public GameObject pointerEnter, pointerPress, pointerClick, pointerDrag;
        public bool eligibleForClick, dragging;
        public int clickCount;

        public PointerEventData(EventSystem system)
        {
        }

        public enum InputButton { Left, Right, Middle }
    }

    public class BaseInputModule : MonoBehaviour
    {
    }

    public sealed class EventSystem : MonoBehaviour
    {
        public static EventSystem current => Resources.FindObjectsOfTypeAll<EventSystem>().FirstOrDefault();

        public BaseInputModule currentInputModule => GetComponent<BaseInputModule>();

        public GameObject currentSelectedGameObject { get; private set; }

        public void SetSelectedGameObject(GameObject selected) => currentSelectedGameObject = selected;

        /// <summary>The newest graphic is on top. As on an overlay canvas, nothing is hit beyond the size that Screen gives.</summary>
        public void RaycastAll(PointerEventData pointer, List<RaycastResult> hits)
        {
            hits.AddRange(Resources.FindObjectsOfTypeAll<UI.Image>()
                .Where(image => pointer.position.x <= Screen.width && pointer.position.y <= Screen.height)
                .Where(image => image.isActiveAndEnabled && image.ScreenArea.Contains(pointer.position))
                .OrderByDescending(image => image.Number)
                .Select(image => new RaycastResult { gameObject = image.gameObject }));
        }
    }

    public static class ExecuteEvents
    {
        public delegate void EventFunction<T>(T handler, PointerEventData data);

        public static EventFunction<IPointerEnterHandler> pointerEnterHandler => (handler, data) => handler.OnPointerEnter(data);

        public static EventFunction<IPointerExitHandler> pointerExitHandler => (handler, data) => handler.OnPointerExit(data);

        public static EventFunction<IPointerDownHandler> pointerDownHandler => (handler, data) => handler.OnPointerDown(data);

        public static EventFunction<IPointerUpHandler> pointerUpHandler => (handler, data) => handler.OnPointerUp(data);

        public static EventFunction<IPointerClickHandler> pointerClickHandler => (handler, data) => handler.OnPointerClick(data);

        public static EventFunction<IInitializePotentialDragHandler> initializePotentialDrag =>
            (handler, data) => handler.OnInitializePotentialDrag(data);

        public static EventFunction<IBeginDragHandler> beginDragHandler => (handler, data) => handler.OnBeginDrag(data);

        public static EventFunction<IDragHandler> dragHandler => (handler, data) => handler.OnDrag(data);

        public static EventFunction<IEndDragHandler> endDragHandler => (handler, data) => handler.OnEndDrag(data);

        public static EventFunction<IDropHandler> dropHandler => (handler, data) => handler.OnDrop(data);

        public static EventFunction<IScrollHandler> scrollHandler => (handler, data) => handler.OnScroll(data);

        public static void Execute<T>(GameObject target, PointerEventData data, EventFunction<T> send)
        {
            Handlers<T>(target).ToList().ForEach(handler => send(handler, data));
        }

        public static GameObject ExecuteHierarchy<T>(GameObject start, PointerEventData data, EventFunction<T> send)
        {
            var target = GetEventHandler<T>(start);
            Execute(target, data, send);
            return target;
        }

        public static GameObject GetEventHandler<T>(GameObject start)
        {
            return start == null ? null : Handlers<T>(start).Any() ? start : GetEventHandler<T>(start.transform.parent?.gameObject);
        }

        static IEnumerable<T> Handlers<T>(GameObject target)
        {
            return target == null ? new T[0] : target.GetComponents<Behaviour>().Where(handler => handler.isActiveAndEnabled).OfType<T>();
        }
    }
}
