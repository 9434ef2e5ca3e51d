using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.SceneManagement;

namespace Scenegate
{
    /// <summary>
    /// When Auto Save fails in Prefab Mode, Unity shows a dialog and then suspends it. This suspends it beforehand,
    /// for as long as the prefab cannot be saved, so that the tools can mend the prefab.
    /// </summary>
    static class PrefabAutoSave
    {
        const string SuspendedKey = "autoSaveSuspendedFor";
        const BindingFlags AnyInstance = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic;

        static readonly PropertyInfo IsOn = typeof(PrefabStage).GetProperty("autoSave", AnyInstance);
        static readonly FieldInfo IsSuspended = typeof(PrefabStage).GetField("m_TemporarilyDisableAutoSave", AnyInstance);

        /// <summary>Call after a change, in the same tick: Unity saves in the next.</summary>
        public static void SuspendWhileUnsavable(ToolCall call)
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage == null || stage.prefabContentsRoot == null)
            {
                return;
            }

            var store = SessionStore.Instance;
            var obstacle = ObstacleToSaving(stage);
            if (obstacle == null)
            {
                if (store[SuspendedKey] == ObjectIds.Of(stage))
                {
                    IsSuspended.SetValue(stage, false);
                    store[SuspendedKey] = null;
                }

                return;
            }

            if (IsSuspended != null && !(IsOn?.GetValue(stage) is false))
            {
                IsSuspended.SetValue(stage, true);
                store[SuspendedKey] = ObjectIds.Of(stage);
            }

            var consequence = IsSuspended == null
                ? "With Auto Save on, each change blocks the Editor with a dialog; ask the user to turn it off."
                : "Auto Save is off until then.";
            call.Warn($"Unity cannot save {stage.assetPath}. {obstacle} {consequence}");
        }

        static string ObstacleToSaving(PrefabStage stage)
        {
            if (PrefabUtility.IsPrefabAssetMissing(stage.prefabContentsRoot))
            {
                return "It is a variant whose parent prefab is missing. Restore the parent's file first.";
            }

            var owners = MissingScripts.Under(stage.prefabContentsRoot);
            return owners.Count == 0
                ? null
                : $"It has missing scripts on {string.Join(", ", owners.Select(Hierarchy.PathOf)).Shorten(500)}. "
                    + $"Restore them, or call component.remove with the type \"{MissingScripts.TypeName}\".";
        }
    }
}
