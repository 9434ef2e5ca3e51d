namespace Scenegate
{
    /// <summary>
    /// One named step of the Undo history, which may stay open over several ticks. Unity can only merge or revert
    /// everything above a group, so the step lets go of its group if someone else has used the history meanwhile.
    /// </summary>
    sealed class UndoStep
    {
        readonly IToolHost host;
        readonly JsonObject state;

        /// <param name="state">Where the step keeps its place; a job passes an object that lasts across reloads.</param>
        public UndoStep(IToolHost host, JsonObject state)
        {
            this.host = host;
            this.state = state;
        }

        bool IsOpen => state.ContainsKey("group");

        /// <summary>Only for just before a change: a new group splits a drag, and takes in what a click under way records.</summary>
        public void EnsureOpen(string name)
        {
            if (IsOpen)
            {
                return;
            }

            host.BeginUndoGroup(name);
            state["name"] = name;
            state["group"] = host.CurrentUndoGroup;
            Pause();
        }

        public void Pause()
        {
            if (IsOpen)
            {
                state["pausedAt"] = host.MarkHistory();
            }
        }

        /// <summary>Makes one step of what it holds so far, and pauses.</summary>
        public void Merge()
        {
            if (IsOpen)
            {
                host.CollapseUndoTo((int)state.Whole("group"), state.Text("name"));
                Pause();
            }
        }

        /// <summary>False if what was recorded before the pause is no longer part of this step.</summary>
        public bool Resume()
        {
            if (!IsOpen || state.Text("pausedAt") == host.MarkHistory())
            {
                return true;
            }

            state.Remove("group");
            return false;
        }

        public void Close(bool revert)
        {
            if (!IsOpen)
            {
                return;
            }

            var group = (int)state.Whole("group");
            state.Remove("group");
            if (revert)
            {
                host.RevertUndoTo(group);
            }
            else
            {
                host.CollapseUndoTo(group, state.Text("name"));
            }
        }
    }
}
