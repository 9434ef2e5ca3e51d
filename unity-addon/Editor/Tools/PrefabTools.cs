using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    static class PrefabTools
    {
        const string Extension = ".prefab";

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("prefab.create", Create);
            tools.Undoable("prefab.instantiate", Instantiate);
            tools.Lasting("prefab.open", Open);
            tools.Lasting("prefab.close", Close);
            tools.Lasting("prefab.save", call => Save(call, OpenStage()));
        }

        /// <summary>Prefab Mode if it has unsaved changes, in which case leaving it would block on a dialog. Otherwise null.</summary>
        public static PrefabStage UnsavedStage()
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return stage != null && stage.scene.isDirty ? stage : null;
        }

        static object Create(ToolCall call)
        {
            var source = ObjectFinder.ForChange(call.Args.RequiredString("source"));
            var path = WriteGuard.RequireFile(call, AssetPaths.ForNewFile(call.Args.String("path"), source.name, Extension));
            AssetPaths.CreateFolderFor(path);
            Write(source, path);
            return new { success = true, path, name = AssetPaths.NameOf(path), error = (string)null };
        }

        static object Instantiate(ToolCall call)
        {
            var prefab = AssetFinder.Load<GameObject>(PathOf(call), "prefab");
            var path = AssetDatabase.GetAssetPath(prefab);
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage != null && stage.assetPath == path)
            {
                throw new ToolException($"{path} is open in Prefab Mode, and cannot hold itself. Call prefab.close first.");
            }

            var hasPath = !string.IsNullOrEmpty(call.Args.String("path"));
            var name = call.Args.String("newName") ?? (hasPath ? call.Args.String("name") : null);
            var isPlaced = call.Args.Has("x") || call.Args.Has("y") || call.Args.Has("z");
            var position = TransformTools.Axes(call, Vector3.zero);
            var scene = stage == null ? SceneManager.GetActiveScene() : stage.scene;
            WriteGuard.RequireScene(call, scene);
            var instance = (GameObject)PrefabUtility.InstantiatePrefab(prefab, scene);
            Hierarchy.Adopt(instance, Hierarchy.DefaultParent());
            if (!string.IsNullOrEmpty(name))
            {
                Hierarchy.Edit(instance, () => instance.name = name);
            }

            if (isPlaced)
            {
                Hierarchy.Edit(instance.transform, () => instance.transform.position = position);
            }

            return new
            {
                success = true,
                instance.name,
                id = ObjectIds.Of(instance),
                path = Hierarchy.PathOf(instance),
                prefab = path,
                instance.transform.position,
            };
        }

        static object Open(ToolCall call)
        {
            var path = AssetDatabase.GetAssetPath(AssetFinder.Load<GameObject>(PathOf(call), "prefab"));
            if (!AssetPaths.HasExtension(path, Extension))
            {
                throw new ToolException(
                    $"{path} is a model, which Prefab Mode cannot edit. Instantiate it, and save that with prefab.create.");
            }

            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            if (stage == null || stage.assetPath != path)
            {
                if (UnsavedStage() != null)
                {
                    throw new ToolException($"{stage.assetPath} has unsaved changes. Call prefab.close first, to save or drop them.");
                }

                call.ClosedScenes = stage != null;
                stage = PrefabStageUtility.OpenPrefab(path);
            }

            return stage != null
                ? new { success = true, path, stage.prefabContentsRoot.name }
                : throw new ToolException($"Unity could not open {path}. console.getErrors may say why.");
        }

        static object Close(ToolCall call)
        {
            var stage = OpenStage();
            var closed = stage.assetPath;
            var saves = call.Args.Bool("saveChanges") ?? true;
            if (saves && stage.scene.isDirty)
            {
                Save(call, stage);
            }
            else if (stage.scene.isDirty)
            {
                WriteGuard.RequireScene(call, stage.scene);
            }

            if (!saves && !stage.scene.isDirty)
            {
                call.Warn("There were no unsaved changes to drop. With Auto Save on, Unity writes each change to a prefab at once.");
            }

            call.ClosedScenes = true;
            stage.ClearDirtiness();
            StageUtility.GoToMainStage();
            return PrefabStageUtility.GetCurrentPrefabStage() == null
                ? new { success = true, closed }
                : throw new ToolException("Unity stayed in Prefab Mode. console.getErrors may say why.");
        }

        static object Save(ToolCall call, PrefabStage stage)
        {
            Write(stage.prefabContentsRoot, WriteGuard.RequireFile(call, stage.assetPath));
            stage.ClearDirtiness();
            return new { success = true, path = stage.assetPath, stage.prefabContentsRoot.name };
        }

        static void Write(GameObject root, string path)
        {
            PrefabUtility.SaveAsPrefabAsset(root, path, out var saved);
            if (!saved)
            {
                throw new ToolException($"Unity could not save {path}. A missing script or a read-only file is the usual cause.");
            }
        }

        static string PathOf(ToolCall call)
        {
            var path = call.Args.String("path");
            return string.IsNullOrEmpty(path) ? AssetFinder.PathNamed(call.Args.RequiredString("name"), "Prefab", "prefab") : path;
        }

        static PrefabStage OpenStage()
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return stage != null ? stage : throw new ToolException("No prefab is open. prefab.open opens one.");
        }
    }
}
