namespace UnityEditor
{
    public static class Undo
    {
        static int group;

        public static void IncrementCurrentGroup() => group++;

        public static int GetCurrentGroup() => group;

        public static void SetCurrentGroupName(string name) { }

        public static void FlushUndoRecordObjects() { }

        public static void CollapseUndoOperations(int group) { }

        public static void RevertAllDownToGroup(int group) { }
    }
}
