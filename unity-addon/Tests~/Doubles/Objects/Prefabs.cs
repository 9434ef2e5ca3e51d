using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEngine;
using UnityEngine.SceneManagement;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    public enum InteractionMode { AutomatedAction, UserAction }

    public static class PrefabUtility
    {
        /// <summary>The parts of instances whose direct changes Unity would keep as overrides.</summary>
        public static HashSet<Object> RecordedOverrides { get; } = new HashSet<Object>();

        public static GameObject SaveAsPrefabAsset(GameObject source, string path, out bool success)
        {
            success = !IsPrefabAssetMissing(source)
                && source.Parts.OfType<GameObject>().All(part => GameObjectUtility.GetMonoBehavioursWithMissingScriptCount(part) == 0);
            if (!success)
            {
                return null;
            }

            var prefab = source.CopyTo(null);
            AssetDatabase.CreateAsset(prefab, path);
            return prefab;
        }

        public static Object InstantiatePrefab(GameObject prefab, Scene scene)
        {
            var instance = prefab.CopyTo(scene.State);
            instance.Prefab = prefab;
            return instance;
        }

        /// <summary>As in Unity, a part stands for its whole instance.</summary>
        public static void ApplyPrefabInstance(GameObject part, InteractionMode mode)
        {
            var root = GetOutermostPrefabInstanceRoot(part);
            var prefab = IsPartOfImmutablePrefab(root) ? throw new ArgumentException("Can't apply to a Model Prefab") : root.CopyTo(null);
            prefab.Prefab = null;
            AssetDatabase.CreateAsset(prefab, root.Prefab.AssetPath);
            root.Prefab = prefab;
            Undo.MarkDirty(root);
        }

        /// <summary>As in Unity, the root keeps its name, position and rotation, and only a user's action can be undone.</summary>
        public static void RevertPrefabInstance(GameObject part, InteractionMode mode)
        {
            var root = GetOutermostPrefabInstanceRoot(part).transform;
            var source = root.gameObject.Prefab.transform;
            root.m_Children.ToList().ForEach(child => Undo.DestroyObjectImmediate(child.gameObject));
            foreach (var copy in source.m_Children.Select(child => child.gameObject.CopyTo(null)))
            {
                copy.transform.Place(root, null);
                Undo.RegisterCreatedObjectUndo(copy, "Revert");
            }

            Undo.RecordObject(root, "Revert");
            root.localScale = source.localScale;
            if (mode == InteractionMode.AutomatedAction)
            {
                Undo.ClearAll();
            }
        }

        /// <summary>Only the tree and the scales are compared.</summary>
        public static bool HasPrefabInstanceAnyOverrides(GameObject root, bool includeDefaultOverrides)
        {
            static bool Differ(Transform a, Transform b) => !a.localScale.Equals(b.localScale)
                || a.childCount != b.childCount
                || a.m_Children.Zip(b.m_Children, Differ).Contains(true);
            return Differ(root.transform, root.Prefab.transform);
        }

        public static GameObject GetOutermostPrefabInstanceRoot(GameObject part)
        {
            return part.Prefab != null ? part : GetOutermostPrefabInstanceRoot(part.transform.parent.gameObject);
        }

        public static string GetPrefabAssetPathOfNearestInstanceRoot(GameObject part)
        {
            return GetOutermostPrefabInstanceRoot(part).Prefab.AssetPath;
        }

        public static bool IsPartOfImmutablePrefab(GameObject part)
        {
            return !GetPrefabAssetPathOfNearestInstanceRoot(part).EndsWith(".prefab", StringComparison.Ordinal);
        }

        public static bool IsPrefabAssetMissing(GameObject target) => target.Prefab?.Destroyed ?? false;

        public static bool IsOutermostPrefabInstanceRoot(GameObject target) => target.Prefab != null;

        public static bool IsPartOfPrefabInstance(Object target)
        {
            var owner = target as GameObject ?? (target as Component)?.gameObject;
            return owner != null && (owner.Prefab != null || IsPartOfPrefabInstance(owner.transform.parent));
        }

        public static void RecordPrefabInstancePropertyModifications(Object target) => RecordedOverrides.Add(target);
    }

    public static class GameObjectUtility
    {
        public static int GetMonoBehavioursWithMissingScriptCount(GameObject target) => target.m_Component.Count(part => part is null);

        /// <summary>As in Unity, all go at once, with no Undo record, and an instance keeps those of its prefab.</summary>
        public static int RemoveMonoBehavioursWithMissingScript(GameObject target)
        {
            return PrefabUtility.IsPartOfPrefabInstance(target) ? 0 : target.m_Component.RemoveAll(part => part is null);
        }
    }

    public static partial class Selection
    {
        public static Object[] objects { get; set; } = new Object[0];

        public static Object activeObject => objects.FirstOrDefault();

        public static GameObject activeGameObject => objects.FirstOrDefault() as GameObject;
    }

    public static partial class Unsupported
    {
        public static void DuplicateGameObjectsUsingPasteboard()
        {
            var original = Selection.activeGameObject;
            var copy = original.CopyTo(null);
            copy.name += " (1)";
            copy.transform.Place(original.transform.parent, original.scene.State);
            Undo.RegisterCreatedObjectUndo(copy, "Paste");
            Selection.objects = new Object[] { copy };
        }
    }
}

namespace UnityEditor.SceneManagement
{
    public sealed class PrefabStage : ScriptableObject
    {
        bool m_TemporarilyDisableAutoSave;

        public static event Action<PrefabStage> prefabStageClosing;

        public string assetPath { get; internal set; }

        public GameObject prefabContentsRoot { get; internal set; }

        public Scene scene { get; } = new Scene(new SceneState { IsPreview = true });

        internal bool autoSave => EditorDouble.AutoSavesPrefabs && !m_TemporarilyDisableAutoSave;

        public void ClearDirtiness() => scene.State.Dirty = false;

        internal void Advance()
        {
            if (!autoSave || !scene.isDirty)
            {
                return;
            }

            PrefabUtility.SaveAsPrefabAsset(prefabContentsRoot, assetPath, out var saved);
            if (saved)
            {
                ClearDirtiness();
                return;
            }

            EditorDouble.Native.OpenDialog("Saving Failed");
            m_TemporarilyDisableAutoSave = true;
        }

        internal void Close()
        {
            prefabStageClosing?.Invoke(this);
            scene.State.Close();
        }
    }

    public static class PrefabStageUtility
    {
        internal static PrefabStage Current { get; set; }

        public static PrefabStage GetCurrentPrefabStage() => Current;

        public static PrefabStage OpenPrefab(string path)
        {
            StageUtility.GoToMainStage();
            Current = new PrefabStage { assetPath = path };
            Current.prefabContentsRoot = AssetDatabase.LoadAssetAtPath<GameObject>(path).CopyTo(Current.scene.State);
            return Current;
        }
    }

    public static class StageUtility
    {
        public static void GoToMainStage()
        {
            var stage = PrefabStageUtility.Current;
            if (stage != null && stage.scene.isDirty)
            {
                throw new InvalidOperationException("Unity would now block on a dialog that asks about the prefab's changes.");
            }

            stage?.Close();
            PrefabStageUtility.Current = null;
        }
    }
}
