using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Walking and editing the tree of objects.</summary>
    static class Hierarchy
    {
        /// <summary>The object itself, a component's object, or else null.</summary>
        public static GameObject OwnerOf(Object target) => target is Component component ? component.gameObject : target as GameObject;

        public static string PathOf(GameObject target)
        {
            var names = new Stack<string>();
            for (var at = target.transform; at != null; at = at.parent)
            {
                names.Push(at.name);
            }

            return string.Join("/", names);
        }

        /// <summary>Like activeInHierarchy, which is always false inside a prefab asset.</summary>
        public static bool IsActive(GameObject target)
        {
            return target.activeSelf && (target.transform.parent == null || IsActive(target.transform.parent.gameObject));
        }

        public static IEnumerable<GameObject> ChildrenOf(GameObject parent)
        {
            return Enumerable.Range(0, parent.transform.childCount).Select(index => parent.transform.GetChild(index).gameObject);
        }

        /// <summary>The roots and what lies below them, inactive or not, in the Hierarchy window's order.</summary>
        public static IEnumerable<(GameObject Object, int Level)> Walk(IEnumerable<GameObject> roots, int depth = int.MaxValue)
        {
            var waiting = new Stack<(GameObject Object, int Level)>(roots.Reverse().Select(root => (root, 0)));
            while (waiting.Count > 0)
            {
                var next = waiting.Pop();
                yield return next;
                if (next.Level < depth)
                {
                    foreach (var child in ChildrenOf(next.Object).Reverse())
                    {
                        waiting.Push((child, next.Level + 1));
                    }
                }
            }
        }

        /// <summary>Where an object without a parent goes: under the root in Prefab Mode, and otherwise at the top.</summary>
        public static Transform DefaultParent()
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return stage == null ? null : stage.prefabContentsRoot.transform;
        }

        /// <summary>Makes a direct change so that Undo, and a prefab instance's overrides, both know of it.</summary>
        public static void Edit(Object target, Action change)
        {
            Undo.RecordObject(target, "Edit " + target.name);
            change();
            if (PrefabUtility.IsPartOfPrefabInstance(target))
            {
                PrefabUtility.RecordPrefabInstancePropertyModifications(target);
            }
        }

        /// <param name="action">Completes "it cannot be …".</param>
        public static GameObject BelowPrefabRoot(GameObject target, string action)
        {
            return target.transform == DefaultParent()
                ? throw new ToolException($"'{target.name}' is the root of the prefab being edited, so it cannot be {action}.")
                : target;
        }

        /// <summary>A move changes three objects, so <see cref="Edit"/> cannot record it.</summary>
        public static void SetParent(ToolCall call, GameObject child, Transform parent, bool worldPositionStays)
        {
            BelowPrefabRoot(child, "moved");
            if (parent != null && EditorUtility.IsPersistent(parent))
            {
                throw ToolException.InvalidArguments($"'{parent.name}' is part of an asset. Open it with prefab.open to add to it.");
            }

            if (parent != null && parent.IsChildOf(child.transform))
            {
                throw ToolException.InvalidArguments($"'{child.name}' cannot go under itself or one of its own children.");
            }

            var isInsideInstance = PrefabUtility.IsPartOfPrefabInstance(child) && !PrefabUtility.IsOutermostPrefabInstanceRoot(child);
            if (isInsideInstance && !Application.isPlaying)
            {
                throw new ToolException(
                    $"'{child.name}' is part of a prefab instance, which cannot be rearranged. Open the prefab with prefab.open.");
            }

            WriteGuard.RequireHolder(call, parent == null ? child : parent.gameObject);
            Undo.SetTransformParent(child.transform, parent, worldPositionStays, "Parent " + child.name);
            if (child.transform.parent != parent)
            {
                throw new ToolException($"Unity did not move '{child.name}'. console.getErrors may say why.");
            }
        }

        /// <summary>Records a new object, and puts it at its parent's origin.</summary>
        public static void Adopt(GameObject created, Transform parent)
        {
            // Recording it in the active scene would mark that one as changed too.
            if (parent != null && created.scene != parent.gameObject.scene)
            {
                SceneManager.MoveGameObjectToScene(created, parent.gameObject.scene);
            }

            Undo.RegisterCreatedObjectUndo(created, "Create " + created.name);
            if (parent != null)
            {
                Undo.SetTransformParent(created.transform, parent, false, "Parent " + created.name);
            }
        }
    }
}
