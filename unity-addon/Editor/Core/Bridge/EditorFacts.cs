using System.Collections.Generic;
using System.Threading;

namespace Scenegate
{
    /// <summary>What the main thread last saw of the Editor, for threads that may not ask Unity.</summary>
    sealed class EditorFacts
    {
        public const string AddOnVersion = "0.1.0";

        long lastTick = Clock.Now;

        public string Project { get; set; }

        public string ProjectPath { get; set; }

        public string UnityVersion { get; set; }

        public int ProcessId { get; set; }

        public string InstanceId { get; set; }

        /// <summary>ready, compiling, importing, reloading or quitting.</summary>
        public string State { get; set; } = "ready";

        public bool IsPlaying { get; set; }

        /// <summary>Replaced, never changed in place, when the tools change.</summary>
        public List<JsonObject> Tools { get; set; }

        public BlockReport BlockReport { get; set; }

        public long MainThreadIdleMs => Clock.Now - Interlocked.Read(ref lastTick);

        public void NoteTick() => Interlocked.Exchange(ref lastTick, Clock.Now);
    }
}
