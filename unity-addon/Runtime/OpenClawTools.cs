using System.Collections.Generic;
using UnityEngine;

namespace OpenClaw.Unity
{
    /// <summary>
    /// Tells game code about simulated input, which Unity's old Input class cannot be made to report. Ask beside it:
    /// <c>Input.GetKey(key) || OpenClawTools.IsKeyPressed(key)</c>. In a built player nothing is ever pressed.
    /// </summary>
    public static class OpenClawTools
    {
        static readonly HashSet<KeyCode> Held = new HashSet<KeyCode>();
        static readonly Dictionary<KeyCode, int> PressFrames = new Dictionary<KeyCode, int>();
        static readonly Dictionary<KeyCode, int> ReleaseFrames = new Dictionary<KeyCode, int>();

        /// <summary>Where the simulated pointer is, or null if it has not been used.</summary>
        internal static Vector2? Pointer { get; set; }

        /// <summary>Whether the key is being held.</summary>
        public static bool IsKeyPressed(KeyCode keyCode) => Held.Contains(keyCode);

        /// <summary>Whether the key went down in this frame.</summary>
        public static bool IsKeyDown(KeyCode keyCode) => PressFrames.TryGetValue(keyCode, out var frame) && frame == Time.frameCount;

        /// <summary>Whether the key came up in this frame.</summary>
        public static bool IsKeyUp(KeyCode keyCode) => ReleaseFrames.TryGetValue(keyCode, out var frame) && frame == Time.frameCount;

        /// <summary>The simulated pointer, in pixels from the bottom left.</summary>
        public static Vector3 GetSimulatedMousePosition() => Pointer ?? Vector2.zero;

        // Tools run between frames, so the next frame is the first that can see the change.
        internal static void SetKey(KeyCode key, bool isDown)
        {
            if (isDown ? Held.Add(key) : Held.Remove(key))
            {
                (isDown ? PressFrames : ReleaseFrames)[key] = Time.frameCount + 1;
            }
        }

        internal static void Clear()
        {
            Held.Clear();
            PressFrames.Clear();
            ReleaseFrames.Clear();
            Pointer = null;
        }
    }
}
