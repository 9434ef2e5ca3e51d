using System;
using System.IO;
using UnityEditor;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>The controls of the pretend Editor.</summary>
    public static partial class EditorDouble
    {
        /// <summary>Raised for each frame of Play mode.</summary>
        public static event Action Frame;

        public static string ProjectPath { get; set; }

        public static void Tick()
        {
            if (EditorApplication.isPlaying && !EditorApplication.isPaused)
            {
                Time.frameCount++;
                Time.unscaledDeltaTime = 0.02f;
                Time.time += Time.unscaledDeltaTime * Time.timeScale;
                Frame?.Invoke();
            }

            EditorApplication.update?.Invoke();
        }

        public static void SetPlaying(bool playing) => EditorApplication.isPlaying = playing;

        public static void NoticeScripts()
        {
        }

        public static void Reset()
        {
            SetPlaying(false);
            EditorApplication.isPaused = false;
            Directory.Delete(Application.dataPath, true);
            Directory.CreateDirectory(Application.dataPath);
            ResetObjects();
        }

        static partial void ResetObjects();
    }
}
