using OpenClaw.Unity;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>
    /// The simulated keyboard and mouse of one Play session. Each action goes to OpenClawTools, to the Input System
    /// where that is active, and to uGUI.
    /// </summary>
    sealed partial class SimulatedInput
    {
        static SimulatedInput current;

        SimulatedInput()
        {
            RunInBackground.KeepOn();
            EditorApplication.playModeStateChanged += OnPlayModeChanged;
            AssemblyReloadEvents.beforeAssemblyReload += End;
            AddDevices();
        }

        public static Vector2 Position => OpenClawTools.Pointer ?? RealPosition();

        /// <summary>The Game view's size. Outside a frame, Screen gives that of whichever window drew last.</summary>
        public static Vector2 ScreenSize => Handles.GetMainGameViewSize();

        /// <summary>Whether game code that reads the Input System sees this input.</summary>
        public bool HasDevices { get; private set; }

        public static SimulatedInput For(ToolCall call)
        {
            return Application.isPlaying
                ? current ??= new SimulatedInput()
                : throw new ToolException($"{call.Tool} needs a running game. Call editor.play first.");
        }

        public void SetKey(KeyCode key, bool isDown, int clickCount = 1)
        {
            if (current != this || OpenClawTools.IsKeyPressed(key) == isDown)
            {
                return;
            }

            OpenClawTools.SetKey(key, isDown);
            if (key >= KeyCode.Mouse0 && key <= KeyCode.Mouse2)
            {
                QueueMouse(Vector2.zero, Vector2.zero);
                SendUiButton(key - KeyCode.Mouse0, isDown, clickCount);
            }
            else
            {
                QueueKey(key, isDown);
            }
        }

        public void MoveTo(Vector2 position)
        {
            var delta = position - (OpenClawTools.Pointer ?? position);
            OpenClawTools.Pointer = position;
            QueueMouse(delta, Vector2.zero);
            SendUiMove(delta);
        }

        public void Scroll(Vector2 notches)
        {
            QueueMouse(Vector2.zero, notches);
            SendUiScroll(notches);
        }

        public void Type(char character) => QueueText(character);

        /// <summary>The topmost uGUI element under the pointer, or null.</summary>
        public GameObject UiTarget()
        {
            GameObject target = null;
            FindUiTarget(ref target);
            return target;
        }

        static Vector2 RealPosition()
        {
#if ENABLE_LEGACY_INPUT_MANAGER
            return Input.mousePosition;
#elif SCENEGATE_INPUT_SYSTEM
            return UnityEngine.InputSystem.Mouse.current?.position.ReadValue() ?? Vector2.zero;
#else
            return Vector2.zero;
#endif
        }

        void OnPlayModeChanged(PlayModeStateChange change) => End();

        void End()
        {
            current = null;
            EditorApplication.playModeStateChanged -= OnPlayModeChanged;
            AssemblyReloadEvents.beforeAssemblyReload -= End;
            GameFrame.Detach();
            OpenClawTools.Clear();
            RemoveDevices();
        }

        // Without their packages, the other parts of this class are empty and these calls vanish.
        partial void AddDevices();

        partial void RemoveDevices();

        partial void QueueKey(KeyCode key, bool isDown);

        partial void QueueText(char character);

        partial void QueueMouse(Vector2 delta, Vector2 notches);

        partial void FindUiTarget(ref GameObject target);

        partial void SendUiButton(int button, bool isDown, int clickCount);

        partial void SendUiMove(Vector2 delta);

        partial void SendUiScroll(Vector2 notches);
    }
}
