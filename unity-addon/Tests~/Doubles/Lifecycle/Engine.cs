using System;
using System.IO;
using UnityDouble;

namespace UnityEngine
{
    public enum LogType { Error, Assert, Warning, Log, Exception }

    public enum RuntimePlatform { OSXEditor = 0, WindowsEditor = 7, LinuxEditor = 16 }

    public static partial class Application
    {
        public delegate void LogCallback(string condition, string stackTrace, LogType type);

        public static event LogCallback logMessageReceivedThreaded;

        public static string dataPath => Path.Combine(EditorDouble.ProjectPath, "Assets");

        public static string productName => "Demo";

        public static string unityVersion => "2022.3.0f1";

        public static RuntimePlatform platform => RuntimePlatform.LinuxEditor;

        public static bool isPlaying => UnityEditor.EditorApplication.isPlaying;

        public static bool isBatchMode => EditorDouble.OnMainThread().IsBatchMode;

        public static bool isFocused => EditorDouble.OnMainThread().HasFocus;

        public static bool runInBackground
        {
            get => EditorDouble.OnMainThread().RunsInBackground;
            set => EditorDouble.OnMainThread().RunsInBackground = value;
        }

        internal static void Log(object message, string stackTrace, LogType type, int? mode = null)
        {
            EditorDouble.Native.Console.Add(mode ?? NativeConsole.ModeOf(type), message?.ToString() ?? "Null", stackTrace);
            logMessageReceivedThreaded?.Invoke(message?.ToString() ?? "Null", stackTrace, type);
        }
    }

    public static partial class Debug
    {
        public static void Log(object message) => Application.Log(message, "UnityEngine.Debug:Log (object)", LogType.Log);

        public static void LogWarning(object message) => Application.Log(message, "UnityEngine.Debug:LogWarning (object)", LogType.Warning);

        public static void LogError(object message) => Application.Log(message, "UnityEngine.Debug:LogError (object)", LogType.Error);

        public static void LogException(Exception error)
        {
            Application.Log($"{error.GetType().Name}: {error.Message}", error.StackTrace, LogType.Exception);
        }
    }

    public static class PlayerPrefs
    {
        public static int GetInt(string key) => int.Parse(EditorDouble.OnMainThread().Get("player:" + key) ?? "0");

        public static void SetInt(string key, int value) => EditorDouble.OnMainThread().Set("player:" + key, value.ToString());
    }

    public static class Random
    {
        public static int Range(int min, int max) => new System.Random().Next(min, max);
    }

    public static partial class Time
    {
        public static int frameCount { get; set; }

        public static float time { get; set; }

        public static float timeScale { get; set; } = 1;

        public static float unscaledDeltaTime { get; set; }
    }
}
