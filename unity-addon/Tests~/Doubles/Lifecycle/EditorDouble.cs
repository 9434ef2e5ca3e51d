using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Threading;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using UnityEngine;

namespace UnityDouble
{
    /// <summary>The controls of the pretend Editor.</summary>
    public static partial class EditorDouble
    {
        static readonly MainThreadContext Context = new MainThreadContext();
        static Thread mainThread;

        /// <summary>Raised for each frame of Play mode.</summary>
        public static event Action Frame;

        public static NativeEditor Native { get; private set; }

        public static string ProjectPath { get; private set; }

        /// <summary>Makes this the main thread, and runs the assemblies' load-time code.</summary>
        public static void Load(NativeEditor native, params System.Reflection.Assembly[] assemblies)
        {
            Native = native;
            ProjectPath = native.ProjectPath;
            mainThread = Thread.CurrentThread;
            SynchronizationContext.SetSynchronizationContext(Context);
            Directory.CreateDirectory(Application.dataPath);
            ResetObjects();
            if (native.LoadTimeError != null)
            {
                Debug.LogError(native.LoadTimeError);
            }

            var methods = assemblies.SelectMany(assembly => assembly.GetTypes())
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public))
                .Where(method => method.IsDefined(typeof(InitializeOnLoadMethodAttribute)));
            foreach (var method in methods)
            {
                method.Invoke(null, null);
            }
        }

        public static void Tick()
        {
            SynchronizationContext.SetSynchronizationContext(Context);
            Context.RunPosted();
            EditorApplication.AdvancePlayMode();
            CompilationPipeline.Advance();
            Client.Advance();
            AssetDatabase.AdvancePackageImport();
            AdvanceTestRun();
            AdvanceObjects();
            if (Native.IsPlaying && !Native.IsPaused && !Native.FramesStandStill && (Native.HasFocus || Native.RunsInBackground))
            {
                Time.frameCount++;
                Time.unscaledDeltaTime = 0.02f;
                Time.time += Time.unscaledDeltaTime * Time.timeScale;
                UnityEngine.LowLevel.PlayerLoop.RunFrame();
            }

            EditorApplication.update?.Invoke();
        }

        /// <summary>Switches at once, without a reload.</summary>
        public static void SetPlaying(bool playing)
        {
            EditorApplication.isPlaying = playing;
            EditorApplication.FinishPlayModeChange();
        }

        public static void NoticeScripts() => CompilationPipeline.NoticeScripts();

        public static void Reset()
        {
            (Native.TestRunTicks, Native.TestCleanupTicks, Native.TestJobIsLost) = (0, 0, false);
            SetPlaying(false);
            var defaults = new NativeEditor();
            (Native.IsPaused, Native.FramesStandStill, Native.PackageManagerHangs) = (false, false, false);
            (Native.CompilesWhilePlaying, Native.Packages) = (defaults.CompilesWhilePlaying, defaults.Packages);
            Native.Defines = defaults.Defines;
            (Native.HasFocus, Native.RunsInBackground) = (defaults.HasFocus, defaults.RunsInBackground);
            Native.CloseDialogs();
            Native.Console.Clear();
            Time.timeScale = 1;
            Directory.Delete(Application.dataPath, true);
            Directory.CreateDirectory(Application.dataPath);
            CompilationPipeline.Reset();
            ResetObjects();
            Undo.ClearAll();
        }

        internal static void RaiseFrame() => Frame?.Invoke();

        /// <summary>Most of Unity's API throws on any other thread.</summary>
        internal static NativeEditor OnMainThread()
        {
            return Thread.CurrentThread == mainThread ? Native : throw new InvalidOperationException("Only the main thread may call this.");
        }

        static partial void ResetObjects();

        static partial void AdvanceObjects();

        static partial void AdvanceTestRun();

        sealed class MainThreadContext : SynchronizationContext
        {
            readonly ConcurrentQueue<Action> posted = new ConcurrentQueue<Action>();

            public override void Post(SendOrPostCallback callback, object state) => posted.Enqueue(() => callback(state));

            public void RunPosted()
            {
                for (var left = posted.Count; left > 0 && posted.TryDequeue(out var work); left--)
                {
                    work();
                }
            }
        }
    }
}
