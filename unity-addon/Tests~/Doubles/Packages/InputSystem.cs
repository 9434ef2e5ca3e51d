using System.Collections.Generic;
using UnityEngine.InputSystem.LowLevel;

namespace UnityEngine.InputSystem
{
    public enum Key { None, Space, Enter, A, I, W, Digit1, LeftShift, LeftCtrl, Escape, LeftArrow, Numpad1 }

    public class InputDevice
    {
        /// <summary>The states and characters that reached the game, oldest first.</summary>
        public List<object> Received { get; } = new List<object>();
    }

    public sealed class Keyboard : InputDevice
    {
    }

    public sealed class Mouse : InputDevice
    {
    }

    public sealed class InputSettings
    {
        public enum BackgroundBehavior { ResetAndDisableNonBackgroundDevices, IgnoreFocus = 2 }

        public enum EditorInputBehaviorInPlayMode { PointersAndKeyboardsRespectGameViewFocus, AllDeviceInputAlwaysGoesToGameView = 2 }

        public BackgroundBehavior backgroundBehavior { get; set; }

        public EditorInputBehaviorInPlayMode editorInputBehaviorInPlayMode { get; set; }
    }

    public static class InputSystem
    {
        public static InputSettings settings { get; } = new InputSettings();

        public static List<InputDevice> devices { get; } = new List<InputDevice>();

        public static T AddDevice<T>(string name) where T : InputDevice, new()
        {
            var device = new T();
            devices.Add(device);
            return device;
        }

        public static void RemoveDevice(InputDevice device) => devices.Remove(device);

        public static void QueueTextEvent(InputDevice device, char character) => QueueStateEvent(device, character);

        /// <summary>The Game view here never has focus, so as in Unity the settings decide whether input arrives.</summary>
        public static void QueueStateEvent<T>(InputDevice device, T state) where T : struct
        {
            if (Application.runInBackground && settings.backgroundBehavior == InputSettings.BackgroundBehavior.IgnoreFocus
                && settings.editorInputBehaviorInPlayMode == InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView)
            {
                device.Received.Add(state);
            }
        }
    }
}

namespace UnityEngine.InputSystem.UI
{
    public sealed class InputSystemUIInputModule : EventSystems.BaseInputModule
    {
    }
}

namespace UnityEngine.InputSystem.LowLevel
{
    public enum MouseButton { Left, Right, Middle }

    public struct KeyboardState
    {
        public KeyboardState(params Key[] pressedKeys) => Keys = pressedKeys;

        public Key[] Keys { get; }
    }

    public struct MouseState
    {
        public Vector2 position, delta, scroll;
        public ushort buttons;

        public MouseState WithButton(MouseButton button, bool state)
        {
            buttons |= (ushort)(state ? 1 << (int)button : 0);
            return this;
        }
    }
}
