#if SCENEGATE_UGUI
using System.Collections.Generic;
using System.Linq;
using UnityEngine;
using UnityEngine.EventSystems;

namespace Scenegate
{
    // The pointer events that an input module would send, for modules that cannot see the simulated mouse.
    sealed partial class SimulatedInput
    {
        readonly Dictionary<int, PointerEventData> presses = new Dictionary<int, PointerEventData>();
        List<GameObject> hovered = new List<GameObject>();

        // The Input System's own module follows our mouse, and sending as well would click twice.
        bool SendsUiEvents
        {
            get
            {
                var module = EventSystem.current == null ? null : EventSystem.current.currentInputModule;
                var followsDevices = module != null && TypeFinder.Lineage(module.GetType())
                    .Any(type => type.Name == "InputSystemUIInputModule");
                return EventSystem.current != null && !(HasDevices && followsDevices);
            }
        }

        /// <summary>A whole click on one element, wherever the pointer is.</summary>
        public static void ClickUi(GameObject element, int button)
        {
            var press = new PointerEventData(EventSystem.current)
            {
                position = RectTransformUtility.WorldToScreenPoint(CanvasElements.CameraOf(element), element.transform.position),
                pointerCurrentRaycast = new RaycastResult { gameObject = element },
            };
            Press(press, button, clickCount: 1);
            Release(press, element);
        }

        static PointerEventData Aim(PointerEventData pointer = null)
        {
            pointer ??= new PointerEventData(EventSystem.current);
            pointer.position = Position;
            var hits = new List<RaycastResult>();
            EventSystem.current.RaycastAll(pointer, hits);
            pointer.pointerCurrentRaycast = hits.FirstOrDefault();
            return pointer;
        }

        static void Release(PointerEventData press, GameObject over)
        {
            ExecuteEvents.Execute(press.pointerPress, press, ExecuteEvents.pointerUpHandler);
            if (press.eligibleForClick && ExecuteEvents.GetEventHandler<IPointerClickHandler>(over) == press.pointerClick)
            {
                ExecuteEvents.Execute(press.pointerClick, press, ExecuteEvents.pointerClickHandler);
            }

            if (press.dragging)
            {
                ExecuteEvents.ExecuteHierarchy(over, press, ExecuteEvents.dropHandler);
                ExecuteEvents.Execute(press.pointerDrag, press, ExecuteEvents.endDragHandler);
            }
        }

        static void Drag(PointerEventData press, Vector2 delta)
        {
            Aim(press).delta = delta;
            if (!press.dragging)
            {
                press.dragging = true;
                ExecuteEvents.Execute(press.pointerDrag, press, ExecuteEvents.beginDragHandler);
            }

            // Dragging a list by one of its buttons lets go of the button.
            if (press.pointerPress != press.pointerDrag)
            {
                ExecuteEvents.Execute(press.pointerPress, press, ExecuteEvents.pointerUpHandler);
                (press.pointerPress, press.eligibleForClick) = (null, false);
            }

            ExecuteEvents.Execute(press.pointerDrag, press, ExecuteEvents.dragHandler);
        }

        static void Press(PointerEventData press, int button, int clickCount)
        {
            var over = press.pointerCurrentRaycast.gameObject;
            press.button = (PointerEventData.InputButton)button;
            press.pressPosition = press.position;
            press.pointerPressRaycast = press.pointerCurrentRaycast;
            press.eligibleForClick = true;
            press.clickCount = clickCount;
            press.pointerClick = ExecuteEvents.GetEventHandler<IPointerClickHandler>(over);

            var events = EventSystem.current;
            if (events != null && ExecuteEvents.GetEventHandler<ISelectHandler>(over) != events.currentSelectedGameObject)
            {
                events.SetSelectedGameObject(null);
            }

            press.pointerPress = ExecuteEvents.ExecuteHierarchy(over, press, ExecuteEvents.pointerDownHandler);
            press.pointerDrag = ExecuteEvents.GetEventHandler<IDragHandler>(over);
            ExecuteEvents.Execute(press.pointerDrag, press, ExecuteEvents.initializePotentialDrag);
        }

        partial void FindUiTarget(ref GameObject target)
        {
            target = EventSystem.current == null ? null : Aim().pointerCurrentRaycast.gameObject;
        }

        partial void SendUiButton(int button, bool isDown, int clickCount)
        {
            if (!SendsUiEvents)
            {
                return;
            }

            if (isDown)
            {
                Press(presses[button] = Aim(), button, clickCount);
            }
            else if (presses.TryGetValue(button, out var press))
            {
                presses.Remove(button);
                Release(press, Aim(press).pointerCurrentRaycast.gameObject);
            }
        }

        partial void SendUiMove(Vector2 delta)
        {
            if (!SendsUiEvents)
            {
                return;
            }

            var pointer = Aim();
            pointer.pointerEnter = pointer.pointerCurrentRaycast.gameObject;
            var entered = new List<GameObject>();
            for (var at = pointer.pointerEnter == null ? null : pointer.pointerEnter.transform; at != null; at = at.parent)
            {
                entered.Add(at.gameObject);
            }

            hovered.Except(entered).ToList().ForEach(left => ExecuteEvents.Execute(left, pointer, ExecuteEvents.pointerExitHandler));
            entered.Except(hovered).ToList().ForEach(reached => ExecuteEvents.Execute(reached, pointer, ExecuteEvents.pointerEnterHandler));
            hovered = entered;
            foreach (var press in presses.Values.Where(press => press.pointerDrag != null && (delta.x != 0 || delta.y != 0)))
            {
                Drag(press, delta);
            }
        }

        partial void SendUiScroll(Vector2 notches)
        {
            if (SendsUiEvents)
            {
                var pointer = Aim();
                pointer.scrollDelta = notches;
                ExecuteEvents.ExecuteHierarchy(pointer.pointerCurrentRaycast.gameObject, pointer, ExecuteEvents.scrollHandler);
            }
        }
    }
}
#endif
