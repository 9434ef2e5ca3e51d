namespace Scenegate
{
    /// <summary>A call taken from the gateway, from its arrival until the gateway has its answer.</summary>
    sealed class HeldCall
    {
        public string Id { get; set; }

        public string Nonce { get; set; }

        public string Tool { get; set; }

        /// <summary>When the caller stops waiting, by <see cref="Clock"/>.</summary>
        public long Deadline { get; set; }

        /// <summary>What the gateway sent, until the call starts.</summary>
        public JsonObject Arguments { get; set; }

        /// <summary>The write paths that the gateway sent, until the call starts. Null if there are none.</summary>
        public object ConfinementTag { get; set; }

        /// <summary>The plugin's run that it is a change of or ends, or null.</summary>
        public JsonObject RunTag { get; set; }

        /// <summary>The work in progress, between the start and the answer.</summary>
        public ToolRun Run { get; set; }

        /// <summary>The result's body without its ids, once the call has finished.</summary>
        public JsonObject Answer { get; set; }

        /// <summary>The run's notes as they were last journalled.</summary>
        public string JournalledState { get; set; }

        public bool IsExpired => Clock.Now > Deadline;
    }
}
