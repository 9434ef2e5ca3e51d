using UnityEditor;

namespace Scenegate
{
    sealed class EditorToolHost : IToolHost
    {
        readonly ToolRegistry builtIn = BuiltInTools.Create();

        public Tool Find(string name) => builtIn.Find(name);

        public object Substitute(object value) => value;

        public int BeginUndoStep(string name)
        {
            Undo.IncrementCurrentGroup();
            Undo.SetCurrentGroupName(name);
            return Undo.GetCurrentGroup();
        }

        public void EndUndoStep(int group, string name)
        {
            // RecordObject's changes otherwise reach the history at the end of the frame, in the next group.
            Undo.FlushUndoRecordObjects();
            Undo.CollapseUndoOperations(group);
            Undo.SetCurrentGroupName(name);
            Undo.IncrementCurrentGroup();
        }

        public void RevertUndoStep(int group)
        {
            Undo.FlushUndoRecordObjects();
            Undo.RevertAllDownToGroup(group);
            Undo.IncrementCurrentGroup();
        }
    }
}
