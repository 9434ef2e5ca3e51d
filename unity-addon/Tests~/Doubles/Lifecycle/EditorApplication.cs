using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityDouble;

namespace UnityEditor
{
    public enum PlayModeStateChange { EnteredEditMode, ExitingEditMode, EnteredPlayMode, ExitingPlayMode }

    public static partial class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction update;

        // Longer than the add-on's own settling, so that a tool which does not wait for the switch answers too soon.
        const int TransitionTicks = 20;

        static readonly Stopwatch Clock = Stopwatch.StartNew();

        public static event Action quitting;

        public static event Action<PlayModeStateChange> playModeStateChanged;

        public static bool isPlaying
        {
            get => Native.IsPlaying;
            set
            {
                if (value != Native.WillPlay && !(value && Native.CompileFailed))
                {
                    Native.WillPlay = value;
                    Native.PlayTransitionTicks = TransitionTicks;
                    playModeStateChanged?.Invoke(value ? PlayModeStateChange.ExitingEditMode : PlayModeStateChange.ExitingPlayMode);
                }
            }
        }

        public static bool isPlayingOrWillChangePlaymode => Native.WillPlay;

        public static bool isPaused
        {
            get => Native.IsPaused;
            set => Native.IsPaused = value;
        }

        public static bool isCompiling => Native.CompileTicks > 0;

        public static bool isUpdating => false;

        public static double timeSinceStartup => Clock.Elapsed.TotalSeconds;

        public static string applicationContentsPath => Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "Editor Data");

        static NativeEditor Native => EditorDouble.OnMainThread();

        public static bool ExecuteMenuItem(string path)
        {
            var item = TypeCache.GetTypesDerivedFrom(typeof(object))
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public))
                .FirstOrDefault(method => method.GetCustomAttribute<MenuItem>()?.menuItem == path);
            item?.Invoke(null, null);
            return item != null;
        }

        public static void RaiseQuitting() => quitting?.Invoke();

        internal static void SignalTick() => EditorDouble.Native.SignalTick();

        internal static void AdvancePlayMode()
        {
            if (Native.IsPlaying == Native.WillPlay)
            {
                return;
            }

            var left = --Native.PlayTransitionTicks;
            if (left == TransitionTicks / 2 && Native.WillPlay && Native.ReloadsOnPlay)
            {
                Native.RequestReload();
            }

            if (left <= 0)
            {
                FinishPlayModeChange();
            }
        }

        internal static void FinishPlayModeChange()
        {
            if (Native.IsPlaying != Native.WillPlay)
            {
                Native.IsPlaying = Native.WillPlay;
                playModeStateChanged?.Invoke(Native.IsPlaying ? PlayModeStateChange.EnteredPlayMode : PlayModeStateChange.EnteredEditMode);
            }
        }
    }

    public static class AssemblyReloadEvents
    {
        public delegate void AssemblyReloadCallback();

        public static event AssemblyReloadCallback beforeAssemblyReload;

        public static void RaiseBeforeReload() => beforeAssemblyReload?.Invoke();
    }

    public static class SessionState
    {
        public static string GetString(string key, string fallback) => EditorDouble.OnMainThread().Get("session:" + key) ?? fallback;

        public static void SetString(string key, string value) => EditorDouble.OnMainThread().Set("session:" + key, value);

        public static void EraseString(string key) => SetString(key, null);
    }

    public static class EditorPrefs
    {
        public static string GetString(string key, string fallback) => EditorDouble.OnMainThread().Get(key) ?? fallback;

        public static void SetString(string key, string value) => EditorDouble.OnMainThread().Set(key, value);

        public static bool GetBool(string key, bool fallback) => bool.Parse(GetString(key, fallback.ToString()));

        public static void SetBool(string key, bool value) => SetString(key, value.ToString());
    }

    public static partial class EditorUtility
    {
        public static bool scriptCompilationFailed => EditorDouble.OnMainThread().CompileFailed;

        public static void RequestScriptReload() => EditorDouble.OnMainThread().RequestReload();
    }

    public static partial class AssetDatabase
    {
        public static bool IsAssetImportWorkerProcess() => EditorDouble.OnMainThread().IsImportWorker;
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InitializeOnLoadMethodAttribute : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class MenuItem : Attribute
    {
        public readonly string menuItem;

        public MenuItem(string path) => menuItem = path;
    }
}
