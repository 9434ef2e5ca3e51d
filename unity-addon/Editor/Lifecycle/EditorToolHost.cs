using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    sealed class EditorToolHost : IToolHost
    {
        const string EditsKey = "recordedEdits";

        public EditorToolHost()
        {
            BuiltIn = BuiltInTools.Create(this);
        }

        public ToolRegistry BuiltIn { get; }

        public int CurrentUndoGroup => Undo.GetCurrentGroup();

        public static object StandIn(object value) => value switch
        {
            UnityEngine.Object engineObject => ObjectRows.Handle(engineObject),
            Scene scene => new { scene.name, scene.path },
            _ => value,
        };

        /// <summary>A drag that is under way records edits without starting a group, so they are counted.</summary>
        public static void WatchHistory()
        {
            Undo.postprocessModifications += modifications =>
            {
                long.TryParse(SessionStore.Instance[EditsKey], out var edits);
                SessionStore.Instance[EditsKey] = (edits + 1).ToString();
                return modifications;
            };
        }

        public Tool Find(string name) => BuiltIn.Find(name) ?? CustomTools.Find(name);

        public object Substitute(object value) => StandIn(value);

        public string MarkHistory()
        {
            Undo.FlushUndoRecordObjects();

            // A button starts its group when pressed, but acts when released, and creating an object is not a counted edit.
            return $"{CurrentUndoGroup} {SessionStore.Instance[EditsKey]} {GUIUtility.hotControl}";
        }

        public void BeginUndoGroup(string name)
        {
            // What RecordObject noted reaches the history only when flushed, and then in whichever group is current.
            Undo.FlushUndoRecordObjects();
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(name);
        }

        public void CollapseUndoTo(int group, string name)
        {
            Undo.FlushUndoRecordObjects();
            Undo.CollapseUndoOperations(group);
            Undo.SetCurrentGroupName(name);
            Undo.IncrementCurrentGroup();
        }

        public void RevertUndoTo(int group)
        {
            Undo.FlushUndoRecordObjects();
            Undo.RevertAllDownToGroup(group);
            Undo.IncrementCurrentGroup();
        }
    }
}
