using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>The Apply All and Revert All of an instance's Overrides menu.</summary>
    static class PrefabInstanceTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("prefab.apply", Apply);
            tools.Undoable("prefab.revert", Revert);
        }

        static object Apply(ToolCall call)
        {
            var (instance, prefab) = Instance(call);
            WriteGuard.RequireFile(call, prefab);
            if (PrefabUtility.IsPartOfImmutablePrefab(instance))
            {
                throw ToolException.InvalidArguments($"{prefab} is a model or is read-only. prefab.create can make a variant.");
            }

            if (MissingScripts.Under(instance).Count > 0)
            {
                throw ToolException.InvalidArguments($"'{instance.name}' has a missing script, so Unity cannot save it in {prefab}.");
            }

            // Unity would ask in a dialog which version to keep.
            var stage = PrefabTools.UnsavedStage();
            if (stage != null && stage.assetPath == prefab)
            {
                throw ToolException.InvalidArguments($"{prefab} has unsaved changes in Prefab Mode. Call prefab.close first.");
            }

            var hadOverrides = HasOverrides(instance);
            PrefabUtility.ApplyPrefabInstance(instance, InteractionMode.UserAction);
            call.CannotUndo("wrote " + prefab);
            if (HasOverrides(instance))
            {
                call.Warn($"'{instance.name}' still has overrides. A prefab cannot hold a reference into a scene, and may be read-only.");
            }

            return new { success = true, path = Hierarchy.PathOf(instance), prefab, hadOverrides };
        }

        static object Revert(ToolCall call)
        {
            var (instance, prefab) = Instance(call);
            var result = new { success = true, path = Hierarchy.PathOf(instance), prefab, hadOverrides = HasOverrides(instance) };
            PrefabUtility.RevertPrefabInstance(instance, InteractionMode.UserAction);
            return result;
        }

        static bool HasOverrides(GameObject instance) => PrefabUtility.HasPrefabInstanceAnyOverrides(instance, false);

        // Given a part, Unity would act on the whole instance without a word.
        static (GameObject Root, string Prefab) Instance(ToolCall call)
        {
            PlayTools.RequireEditMode(call);
            var target = ObjectFinder.ToEdit(call, "name");
            if (!PrefabUtility.IsPartOfPrefabInstance(target))
            {
                throw ToolException.InvalidArguments($"'{target.name}' is not a prefab instance.");
            }

            var root = PrefabUtility.GetOutermostPrefabInstanceRoot(target);
            if (root != target)
            {
                throw ToolException.InvalidArguments(
                    $"'{target.name}' is only part of the instance '{Hierarchy.PathOf(root)}'. Name that, to act on all of it.");
            }

            return PrefabUtility.IsPrefabAssetMissing(root)
                ? throw ToolException.InvalidArguments($"The prefab of '{root.name}' is missing. Restore its file first.")
                : (root, PrefabUtility.GetPrefabAssetPathOfNearestInstanceRoot(root));
        }
    }
}
