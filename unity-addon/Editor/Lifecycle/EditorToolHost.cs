using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    sealed class EditorToolHost : IToolHost
    {
        const string EditsKey = "recordedEdits";
        const string ScenesKey = "closedScenes";

        public EditorToolHost()
        {
            BuiltIn = BuiltInTools.Create(this);
        }

        public ToolRegistry BuiltIn { get; }

        public BlockReport BlockReport { get; } = new BlockReport();

        /// <summary>True when its calls come from a running test, which expects them to be undone.</summary>
        public bool ServesTests { get; set; }

        public int CurrentUndoGroup => Undo.GetCurrentGroup();

        public long ScenesClosed => Count(ScenesKey);

        public static object StandIn(object value) => value switch
        {
            UnityEngine.Object engineObject => ObjectRows.Handle(engineObject),
            Scene scene => new { scene.name, scene.path },
            _ => value,
        };

        public static void WatchHistory()
        {
            // A drag that is under way records edits without starting a group, so they are counted.
            Undo.postprocessModifications += modifications =>
            {
                Increment(EditsKey);
                return modifications;
            };

            // Not sceneClosed: by then the scene may be gone, and with it whether it was only a preview.
            EditorSceneManager.sceneClosing += (scene, removing) =>
            {
                if (!EditorSceneManager.IsPreviewScene(scene))
                {
                    Increment(ScenesKey);
                }
            };
            PrefabStage.prefabStageClosing += stage => Increment(ScenesKey);
        }

        public Tool Find(string name) => BuiltIn.Find(name) ?? CustomTools.Find(name);

        public object Substitute(object value) => StandIn(value);

        public void Admit(Tool tool, ToolCall call)
        {
            WriteGuard.Admit(tool, call);
#if SCENEGATE_TEST_FRAMEWORK
            // A batch's commands are admitted one by one.
            if (!ServesTests && tool.Name != Batch.Name)
            {
                TestWatcher.Admit(tool, call);
            }
#endif
        }

        public void BeforeStep(Tool tool, ToolCall call)
        {
            WriteGuard.Running = call;
            BlockReport.NoteRunning(tool.Name, BuiltIn.Find(tool.Name) != null);
        }

        public void AfterStep(Tool tool, ToolCall call, bool hasFinished)
        {
            WriteGuard.Running = null;

            // A batch's commands say more than its own name does.
            var isChange = tool.Effect != ToolEffect.Read && tool.Name != Batch.Name;
            BlockReport.NoteReturned(tool.Name, BuiltIn.Find(tool.Name) != null, isChange, hasFinished);
            if (tool.Effect != ToolEffect.Read)
            {
                PrefabAutoSave.SuspendWhileUnsavable(call);
            }
        }

        public string MarkHistory()
        {
            Undo.FlushUndoRecordObjects();

            // A button starts its group when pressed, but acts when released, and creating an object is not a counted edit.
            return $"{CurrentUndoGroup} {Count(EditsKey)} {ScenesClosed} {GUIUtility.hotControl}";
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

        static long Count(string key) => long.TryParse(SessionStore.Instance[key], out var count) ? count : 0;

        static void Increment(string key) => SessionStore.Instance[key] = (Count(key) + 1).ToString();
    }
}
