using System;
using System.Collections.Concurrent;
using System.Globalization;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityDouble;
using UnityEditor;

namespace Scenegate.Tests
{
    /// <summary>
    /// A pretend Editor with a main thread and an AppDomain of its own, which a reload unloads as Unity's does.
    /// Like an unfocused Editor, it ticks only when the add-on wakes it.
    /// </summary>
    sealed class EditorProcess : IDisposable
    {
        readonly Thread mainThread;
        readonly ConcurrentQueue<Task> work = new ConcurrentQueue<Task>();
        AppDomain domain;
        Agent agent;
        Exception crash;
        volatile bool isClosing;

        /// <param name="prepare">Sets the Editor up before its first load.</param>
        public EditorProcess(Gateway gateway, Action<NativeEditor> prepare = null)
        {
            Native.UseFolders(gateway.Home, gateway.Home);
            prepare?.Invoke(Native);
            mainThread = new Thread(RunMainThread) { IsBackground = true };
            mainThread.Start();
        }

        public NativeEditor Native { get; } = new NativeEditor { ProjectPath = Scratch.Folder("project"), CanReload = true };

        public int Loads => Count("loaded");

        /// <summary>While reset, a reload stops between the old domain and the new one.</summary>
        public ManualResetEventSlim MayLoad { get; } = new ManualResetEventSlim(true);

        /// <summary>While reset, the main thread stands still, as it does under a modal dialog.</summary>
        public ManualResetEventSlim MayTick { get; } = new ManualResetEventSlim(true);

        /// <summary>Skips the reload event, as Unity does when an earlier handler throws.</summary>
        public bool ReloadsWithoutNotice { get; set; }

        public static EditorProcess Connected(Gateway gateway, Action<NativeEditor> prepare = null)
        {
            var editor = new EditorProcess(gateway, prepare);
            Check.Eventually(() => editor.SessionId != null, "the add-on to connect");
            Check.Eventually(() => gateway.CustomToolsOf(editor.SessionId).Count > 0, "the project's tools to be announced");
            return editor;
        }

        public string SessionId => Ask(() => AddOn.Instance?.Connection?.SessionId);

        public int Count(string happening) => Native.Events.Count(noted => noted == happening);

        /// <summary>Runs code on its main thread, in its domain. The code may capture nothing.</summary>
        public string Ask(Func<string> question)
        {
            var task = new Task<string>(() => agent.Ask(question));
            work.Enqueue(task);
            Native.SignalTick();
            Check.Eventually(() => task.IsCompleted || crash != null, "the Editor's main thread to answer");
            return crash == null ? task.Result : throw new Exception("The Editor crashed.", crash);
        }

        public void Reload()
        {
            var loads = Loads;
            Native.RequestReload();
            Check.Eventually(() => Loads > loads, "a reload");
        }

        public void Dispose()
        {
            isClosing = true;
            MayLoad.Set();
            MayTick.Set();
            Native.SignalTick();
            Check.True(mainThread.Join(60000), "the Editor to close");
            Check.True(crash == null, "no exception on the Editor's main thread, but found " + crash);
            Check.Equal(new string[0], Native.CloseDialogs());
        }

        void RunMainThread()
        {
            try
            {
                Load();
                while (!isClosing)
                {
                    Native.WaitForSignal(Timeout.Infinite);
                    MayTick.Wait();
                    Step();
                }

                agent.Quit();
                AppDomain.Unload(domain);
            }
            catch (Exception error)
            {
                crash = error;
            }
        }

        void Step()
        {
            while (work.TryDequeue(out var task))
            {
                task.RunSynchronously();
            }

            agent.Tick();
            if (!Native.ReloadRequested)
            {
                return;
            }

            Native.ReloadRequested = false;
            if (!ReloadsWithoutNotice)
            {
                agent.BeforeReload();
            }

            AppDomain.Unload(domain);
            MayLoad.Wait();
            Load();
        }

        void Load()
        {
            domain = AppDomain.CreateDomain("Unity Child Domain", null, AppDomain.CurrentDomain.SetupInformation);
            agent = (Agent)domain.CreateInstanceFromAndUnwrap(typeof(Agent).Assembly.Location, typeof(Agent).FullName);
            agent.Load(Native, CultureInfo.CurrentCulture.Name);
            Native.Note("loaded");
        }

        public sealed class Agent : MarshalByRefObject
        {
            public void Load(NativeEditor native, string culture)
            {
                CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo(culture);
                EditorDouble.Load(native, typeof(AddOn).Assembly, typeof(Agent).Assembly);
            }

            public string Ask(Func<string> question) => question();

            public void Tick() => EditorDouble.Tick();

            public void BeforeReload() => AssemblyReloadEvents.RaiseBeforeReload();

            public void Quit() => EditorApplication.RaiseQuitting();

            public override object InitializeLifetimeService() => null;
        }
    }
}
