using System;
using System.Collections.Concurrent;
using System.Collections.Generic;
using System.Threading;

namespace UnityDouble
{
    /// <summary>What Unity keeps in native code, and so across domain reloads. A test steers the Editor through it.</summary>
    public sealed class NativeEditor : MarshalByRefObject
    {
        readonly ConcurrentDictionary<string, string> values = new ConcurrentDictionary<string, string>();
        readonly ConcurrentQueue<string> events = new ConcurrentQueue<string>();
        readonly ConcurrentQueue<string> dialogs = new ConcurrentQueue<string>();
        readonly AutoResetEvent signal = new AutoResetEvent(false);

        public string ProjectPath { get; set; }

        public bool IsBatchMode { get; set; }

        public bool IsImportWorker { get; set; }

        /// <summary>As the standalone Profiler is.</summary>
        public bool IsSecondaryProcess { get; set; }

        /// <summary>The Player settings' scripting define symbols.</summary>
        public string[] Defines { get; set; } = new string[0];

        /// <summary>Only an Editor in a domain of its own can.</summary>
        public bool CanReload { get; set; }

        public bool ReloadRequested { get; set; }

        public bool ReloadsOnPlay { get; set; } = true;

        public bool IsPlaying { get; set; }

        public bool WillPlay { get; set; }

        public int PlayTransitionTicks { get; set; }

        public bool IsPaused { get; set; }

        public bool FramesStandStill { get; set; }

        public bool HasFocus { get; set; } = true;

        public bool RunsInBackground { get; set; }

        public NativeConsole Console { get; } = new NativeConsole();

        /// <summary>What the project's load-time code logs at each load, before the add-on's turn.</summary>
        public string LoadTimeError { get; set; }

        public int CompileTicks { get; set; }

        /// <summary>Keeps a compile from advancing. A test's own thread must not write the count that the main thread lowers.</summary>
        public bool CompileStandsStill { get; set; }

        public bool CompilesWhilePlaying { get; set; } = true;

        public bool CompileFailed { get; set; }

        /// <summary>An assembly definition is invalid.</summary>
        public bool HasSetupErrors { get; set; }

        /// <summary>All the scripts' text when they were last noticed.</summary>
        public string Scripts { get; set; } = "";

        public bool ScriptsChanged { get; set; }

        /// <summary>The direct dependencies, as name@version or name@url.</summary>
        public string[] Packages { get; set; } = { "com.unity.timeline@1.7.0", "com.unity.modules.ui@1.0.0" };

        public bool PackageManagerHangs { get; set; }

        /// <summary>The full names of the tests being run.</summary>
        public string[] TestRun { get; set; }

        public int TestRunTicks { get; set; }

        /// <summary>After it has reported, the Test Framework takes this long to put things back.</summary>
        public int TestCleanupTicks { get; set; }

        public int TestUndoGroup { get; set; }

        /// <summary>Test Framework 1.1 loses its job at the reload into Play mode, and the tests go on.</summary>
        public bool TestJobIsLost { get; set; }

        /// <summary>What has happened, in order.</summary>
        public string[] Events => events.ToArray();

        public string Get(string key) => values.TryGetValue(key, out var value) ? value : null;

        public void Set(string key, string value) => values[key] = value;

        /// <summary>Sets the add-on's preferences, since every Editor of a test run shares one environment.</summary>
        public void UseFolders(string home, string tokenFolder)
        {
            Set("scenegate.home", home);
            Set("scenegate.tokenFolder", tokenFolder);
        }

        public void Note(string happening) => events.Enqueue(happening);

        /// <summary>Stands for a modal dialog, which would block a real Editor. A test that leaves one open fails.</summary>
        public void OpenDialog(string title) => dialogs.Enqueue(title);

        /// <summary>Closes the open dialogs, and gives their titles.</summary>
        public string[] CloseDialogs()
        {
            var titles = new List<string>();
            while (dialogs.TryDequeue(out var title))
            {
                titles.Add(title);
            }

            return titles.ToArray();
        }

        public void RequestReload()
        {
            ReloadRequested = CanReload;
            SignalTick();
        }

        public void SignalTick() => signal.Set();

        public bool WaitForSignal(int timeoutMs) => signal.WaitOne(timeoutMs);

        public override object InitializeLifetimeService() => null;
    }
}
