using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.Linq;
using System.Reflection;
using OpenClaw.Unity;
using UnityEditor;
using UnityEditor.MPE;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Ties the add-on to the Editor's load, ticks, reloads and exit.</summary>
    sealed class AddOn
    {
        const string ToolsKey = "tools";
        const string InstanceKey = "instanceId";
        const int RecentCallsKept = 20;

        readonly IStore store = SessionStore.Instance;
        readonly EditorToolHost host = new EditorToolHost();
        readonly Mailbox mailbox = new Mailbox();
        readonly Action wakeMainThread = BindSignalTick();
        int announcedRevision = -1;
        bool isTicking;
        bool isStopped;

        AddOn()
        {
            using var process = Process.GetCurrentProcess();
            Facts = new EditorFacts
            {
                Project = Application.productName,
                ProjectPath = Project.Folder,
                UnityVersion = Application.unityVersion,
                ProcessId = process.Id,
                InstanceId = store[InstanceKey] ??= Guid.NewGuid().ToString("N"),
                IsPlaying = EditorApplication.isPlaying,
                BlockReport = host.BlockReport,

                // The project registers its tools at load too, perhaps after us. Until the first tick, the last list stands.
                Tools = store.Load(ToolsKey).Items<JsonObject>(ToolsKey),
            };
            RecentCalls = store.Load(nameof(RecentCalls)).Items<string>("calls");
            Dispatcher = new Dispatcher(host, store, mailbox);
            Dispatcher.Finished += NoteFinished;

            // Load-time code can open a dialog before the first tick.
            if (Dispatcher.RunningTools.FirstOrDefault() is string resumed)
            {
                host.BlockReport.NoteRunning(resumed, host.BuiltIn.Find(resumed) != null);
            }
        }

        /// <summary>Null in a process that must not connect.</summary>
        public static AddOn Instance { get; private set; }

        public EditorFacts Facts { get; }

        public Dispatcher Dispatcher { get; }

        /// <summary>Null while the user has turned it off.</summary>
        public Connection Connection { get; private set; }

        /// <summary>Newest first.</summary>
        public List<string> RecentCalls { get; }

        /// <summary>Connects anew, or not at all, as the settings now say.</summary>
        public void ApplySettings()
        {
            Connection?.Stop(Settings.Connects ? Facts.State : "quitting");
            Facts.State = CurrentState();
            var locator = new GatewayLocator(Settings.Home, Settings.TokenFolder);
            Connection = Settings.Connects ? new Connection(locator, Facts, mailbox, wakeMainThread) : null;
        }

        [InitializeOnLoadMethod]
        static void Load()
        {
            if (!StartupGuard.MayConnect(Environment.GetCommandLineArgs(), Application.isBatchMode) || IsHelperProcess())
            {
                return;
            }

            ConsoleLog.Start();
            CompileWatcher.Start();
            ImportPackageTool.Listen();
            RunInBackground.Start();
            ChangedOnDisk.Start();
            EditorToolHost.WatchHistory();
#if SCENEGATE_TEST_FRAMEWORK
            TestWatcher.Start();
#endif
            var addOn = Instance = new AddOn();
            EditorApplication.update += addOn.Tick;
            AssemblyReloadEvents.beforeAssemblyReload += () => addOn.Stop("reloading");
            EditorApplication.quitting += () => addOn.Stop("quitting");

            // Unity skips the reload handlers after one that throws, and a poll must not outlive its domain.
            AppDomain.CurrentDomain.DomainUnload += (sender, arguments) => addOn.Disconnect("reloading");
            addOn.ApplySettings();
        }

        // An import worker, or a window in a process of its own, such as the standalone Profiler.
        static bool IsHelperProcess()
        {
            try
            {
                return ProcessService.level == ProcessLevel.Secondary || AssetDatabase.IsAssetImportWorkerProcess();
            }
            catch (Exception)
            {
                // From Unity 6000.4 it may refuse to answer during a reload. The command line has already said no.
                return false;
            }
        }

        // The one thread-safe way to make an unfocused Editor tick. Without it, calls wait for the Editor's own ticks.
        static Action BindSignalTick()
        {
            const BindingFlags anyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;
            var method = typeof(EditorApplication).GetMethod("SignalTick", anyStatic, null, Type.EmptyTypes, null);
            return method == null ? () => { } : (Action)Delegate.CreateDelegate(typeof(Action), method);
        }

        // In Play mode Unity can put off a compile, and says "compiling" until Play ends.
        static string CurrentState()
        {
            if (EditorApplication.isCompiling && (!EditorApplication.isPlaying || CompileWatcher.IsRunning))
            {
                return "compiling";
            }

            return EditorApplication.isUpdating ? "importing" : "ready";
        }

        void Tick()
        {
            // A tool that shows a progress bar or a dialog can make Unity tick from inside a tick.
            if (isTicking || isStopped)
            {
                return;
            }

            isTicking = true;
            try
            {
                Facts.NoteTick();
                CompileWatcher.Tick();
                PlayWatcher.Tick();
                RunInBackground.Tick();
#if SCENEGATE_TEST_FRAMEWORK
                TestWatcher.Tick();
#endif
                Publish();
                Dispatcher.Tick(holdChanges: Facts.State != "ready" || CompileWatcher.IsReloadDue);
                ChangedOnDisk.Tick();
                host.BlockReport.IsInPrefabMode = PrefabStageUtility.GetCurrentPrefabStage() != null;
            }
            finally
            {
                isTicking = false;
            }
        }

        void Publish()
        {
            var (state, isPlaying, tools) = (CurrentState(), EditorApplication.isPlaying, Facts.Tools);
            if (announcedRevision != OpenClawCustomTools.Revision)
            {
                announcedRevision = OpenClawCustomTools.Revision;
                tools = host.BuiltIn.Names.Select(name => new JsonObject { ["name"] = name })
                    .Concat(CustomTools.Describe(host.BuiltIn))
                    .ToList();
                store.Save(ToolsKey, new JsonObject { [ToolsKey] = tools });
            }

            if ((state, isPlaying, tools) != (Facts.State, Facts.IsPlaying, Facts.Tools))
            {
                mailbox.Change(() => (Facts.State, Facts.IsPlaying, Facts.Tools) = (state, isPlaying, tools));
            }
        }

        void NoteFinished(string tool, Outcome outcome)
        {
            RecentCalls.Insert(0, $"{DateTime.Now:T}  {tool}: {outcome.Error.Shorten(200) ?? "done"}");
            if (RecentCalls.Count > RecentCallsKept)
            {
                RecentCalls.RemoveAt(RecentCallsKept);
            }
        }

        void Disconnect(string finalState)
        {
            Connection?.Stop(finalState);
            Connection = null;
        }

        void Stop(string finalState)
        {
            isStopped = true;
            Disconnect(finalState);
            Dispatcher.Dispose();
            ConsoleLog.Save();
            store.Save(nameof(RecentCalls), new { calls = RecentCalls });
        }
    }
}
