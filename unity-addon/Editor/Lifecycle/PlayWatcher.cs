using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Notices a game that has stopped advancing, as one does in an unfocused Editor.</summary>
    static class PlayWatcher
    {
        const double StalledSeconds = 1;

        static int lastFrame;
        static double lastAdvance;

        public static bool IsStalled => EditorApplication.timeSinceStartup - lastAdvance > StalledSeconds && IsWaitingForFrame;

        static bool IsWaitingForFrame => EditorApplication.isPlaying && !EditorApplication.isPaused && Time.frameCount == lastFrame;

        public static void WarnIfStalled(ToolCall call)
        {
            if (IsStalled)
            {
                call.Warn("The game's frames stand still. Give the Editor the focus, or call editor.play to keep it running without.");
            }
        }

        public static void Tick()
        {
            if (!IsWaitingForFrame)
            {
                lastFrame = Time.frameCount;
                lastAdvance = EditorApplication.timeSinceStartup;
            }
        }
    }
}
