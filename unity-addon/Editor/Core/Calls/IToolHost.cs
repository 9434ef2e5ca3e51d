namespace Scenegate
{
    /// <summary>What running a tool needs from the Editor.</summary>
    interface IToolHost
    {
        /// <summary>The built-in or custom tool with this name, or null.</summary>
        Tool Find(string name);

        /// <summary>A stand-in for an engine object, whose getters must not run; any other value as it is.</summary>
        object Substitute(object value);

        /// <summary>Opens an Undo step and returns its group.</summary>
        int BeginUndoStep(string name);

        /// <summary>Makes one step of everything recorded since the group began.</summary>
        void EndUndoStep(int group, string name);

        void RevertUndoStep(int group);
    }
}
