namespace Scenegate
{
    /// <summary>What running a tool needs from the Editor.</summary>
    interface IToolHost
    {
        /// <summary>Goes up with each Undo step, and whenever the user clicks or types.</summary>
        int CurrentUndoGroup { get; }

        /// <summary>Goes up whenever a scene or Prefab Mode closes, whoever closes it.</summary>
        long ScenesClosed { get; }

        /// <summary>The built-in or custom tool with this name, or null.</summary>
        Tool Find(string name);

        /// <summary>A stand-in for an engine object, whose getters must not run; any other value as it is.</summary>
        object Substitute(object value);

        /// <summary>Throws if the tool cannot run in the Editor's present state, or under the call's write paths.</summary>
        void Admit(Tool tool, ToolCall call);

        void BeforeStep(Tool tool, ToolCall call);

        /// <summary>Called when a tool has done a tick's work, whether or not it has finished.</summary>
        void AfterStep(Tool tool, ToolCall call, bool hasFinished);

        /// <summary>The same text for as long as nothing is added to the Undo history, and no scene closes.</summary>
        string MarkHistory();

        void BeginUndoGroup(string name);

        /// <summary>Makes one step of everything recorded since the group began.</summary>
        void CollapseUndoTo(int group, string name);

        void RevertUndoTo(int group);
    }
}
