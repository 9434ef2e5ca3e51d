using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Components whose script is gone. They read as null, so they cannot be handled as other components are.</summary>
    static class MissingScripts
    {
        /// <summary>What reads call one.</summary>
        public const string TypeName = "(missing script)";

        public static bool IsTypeName(string name) => name.Trim('(', ')').Replace(" ", "").EqualsIgnoringCase("MissingScript");

        /// <summary>The objects that have one, from a root down.</summary>
        public static List<GameObject> Under(GameObject root)
        {
            return Hierarchy.Walk(new[] { root }).Select(entry => entry.Object).Where(found => CountOn(found) > 0).ToList();
        }

        public static object Remove(ToolCall call, GameObject owner)
        {
            var count = CountOn(owner);
            if (count == 0)
            {
                throw ToolException.InvalidArguments($"'{owner.name}' has no missing script.");
            }

            if (call.Args.Int("index", min: 0, max: count - 1) != null && count > 1)
            {
                throw ToolException.InvalidArguments(
                    $"'{owner.name}' has {count} missing scripts, and Unity removes them only all at once. Leave out 'index'.");
            }

            // A script that has not compiled looks missing too, and its data is still wanted.
            CompileWatcher.RequireCompiled("Missing scripts cannot be told from broken ones");
            GameObjectUtility.RemoveMonoBehavioursWithMissingScript(owner);
            var removed = count - CountOn(owner);
            if (removed > 0)
            {
                call.CannotUndo($"removed the missing scripts of '{owner.name}'");
                call.Warn("Undo cannot bring a missing script back. The saved file keeps it until the next save.");
                if (!Application.isPlaying)
                {
                    EditorSceneManager.MarkSceneDirty(owner.scene);
                }
            }

            return removed == count
                ? new { success = true, removed }
                : throw new ToolException(
                    $"Unity removed {removed} of the {count} missing scripts of '{owner.name}'. "
                    + "One that comes from a prefab must be removed there: open it with prefab.open.");
        }

        static int CountOn(GameObject target) => GameObjectUtility.GetMonoBehavioursWithMissingScriptCount(target);
    }
}
