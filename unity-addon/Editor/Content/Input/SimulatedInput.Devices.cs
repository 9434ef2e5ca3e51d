#if SCENEGATE_INPUT_SYSTEM && ENABLE_INPUT_SYSTEM
using System;
using System.Collections.Generic;
using System.Linq;
using OpenClaw.Unity;
using UnityEngine;
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;

namespace Scenegate
{
    // A keyboard and a mouse of our own in the Input System. The real ones' events would overwrite a state set on them.
    sealed partial class SimulatedInput
    {
        // The rest of the names are the same in KeyCode and Key.
        static readonly (string Old, string New)[] Renamed =
        {
            ("Alpha", "Digit"), ("Keypad", "Numpad"), ("Control", "Ctrl"),
            ("Return", "Enter"), ("Print", "PrintScreen"), ("Menu", "ContextMenu"),
        };

        readonly HashSet<Key> heldKeys = new HashSet<Key>();
        Keyboard keyboard;
        Mouse mouse;
        InputSettings.BackgroundBehavior backgroundBehavior;
        InputSettings.EditorInputBehaviorInPlayMode editorBehavior;

        // With the default settings, input is dropped or sent to the Editor's windows unless the Game view has focus.
        partial void AddDevices()
        {
            var settings = InputSystem.settings;
            (backgroundBehavior, editorBehavior) = (settings.backgroundBehavior, settings.editorInputBehaviorInPlayMode);
            settings.backgroundBehavior = InputSettings.BackgroundBehavior.IgnoreFocus;
            settings.editorInputBehaviorInPlayMode = InputSettings.EditorInputBehaviorInPlayMode.AllDeviceInputAlwaysGoesToGameView;
            keyboard = InputSystem.AddDevice<Keyboard>("scenegate keyboard");
            mouse = InputSystem.AddDevice<Mouse>("scenegate mouse");
            HasDevices = true;
        }

        partial void RemoveDevices()
        {
            InputSystem.RemoveDevice(keyboard);
            InputSystem.RemoveDevice(mouse);
            InputSystem.settings.backgroundBehavior = backgroundBehavior;
            InputSystem.settings.editorInputBehaviorInPlayMode = editorBehavior;
        }

        partial void QueueKey(KeyCode key, bool isDown)
        {
            var name = Renamed.Aggregate(key.ToString(), (text, rename) => text.Replace(rename.Old, rename.New));
            if (Enum.TryParse(name, ignoreCase: true, out Key physical) && (isDown ? heldKeys.Add(physical) : heldKeys.Remove(physical)))
            {
                InputSystem.QueueStateEvent(keyboard, new KeyboardState(heldKeys.ToArray()));
            }
        }

        partial void QueueText(char character) => InputSystem.QueueTextEvent(keyboard, character);

        partial void QueueMouse(Vector2 delta, Vector2 notches)
        {
            var state = new MouseState { position = Position, delta = delta, scroll = notches }
                .WithButton(MouseButton.Left, OpenClawTools.IsKeyPressed(KeyCode.Mouse0))
                .WithButton(MouseButton.Right, OpenClawTools.IsKeyPressed(KeyCode.Mouse1))
                .WithButton(MouseButton.Middle, OpenClawTools.IsKeyPressed(KeyCode.Mouse2));
            InputSystem.QueueStateEvent(mouse, state);
        }
    }
}
#endif
