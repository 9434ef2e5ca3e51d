using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Keeps a game running while the caller's terminal has the focus, and puts the project's setting back after Play.</summary>
    static class RunInBackground
    {
        const string OriginalKey = "runInBackground";

        static IStore Store => SessionStore.Instance;

        public static void Start()
        {
            EditorApplication.quitting += Restore;
            EditorApplication.playModeStateChanged += change =>
            {
                if (change == PlayModeStateChange.EnteredEditMode)
                {
                    Restore();
                }
            };
        }

        /// <summary>For the Play session that is running or about to start, through its reloads.</summary>
        public static void KeepOn()
        {
            Store[OriginalKey] ??= Application.runInBackground.ToString();
            Application.runInBackground = true;
        }

        public static void Tick()
        {
            // A Play that never starts raises no event.
            if (!EditorApplication.isPlaying && !EditorApplication.isPlayingOrWillChangePlaymode)
            {
                Restore();
            }
            else if (!Application.runInBackground && Store[OriginalKey] != null)
            {
                Application.runInBackground = true;
            }
        }

        static void Restore()
        {
            if (Store[OriginalKey] is string original)
            {
                Application.runInBackground = bool.Parse(original);
                Store[OriginalKey] = null;
            }
        }
    }
}
