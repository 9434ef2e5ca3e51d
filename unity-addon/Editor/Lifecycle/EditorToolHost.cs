using UnityEditor;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    sealed class EditorToolHost : IToolHost
    {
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

        public Tool Find(string name) => BuiltIn.Find(name) ?? CustomTools.Find(name);

        public object Substitute(object value) => StandIn(value);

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
