using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    /// <summary>
    /// When an import finds that an open scene's file has changed, Unity asks in a dialog whether to reload it, and so does
    /// Prefab Mode. This knows each open file's content as Unity last saw it, to settle the question beforehand.
    /// </summary>
    static class ChangedOnDisk
    {
        const string Key = "openFiles";
        const string Deleted = "deleted";

        // What the Hierarchy's "Discard changes" calls. Every public way also closes other scenes, or reorders them.
        static readonly MethodInfo ReloadScene = typeof(EditorSceneManager).GetMethod(
            "ReloadScene", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic, null, new[] { typeof(Scene) }, null);

        static JsonObject digests;

        static JsonObject Digests => digests ??= SessionStore.Instance.Load(Key);

        public static void Start()
        {
            EditorSceneManager.sceneOpened += (scene, mode) => Remember(scene.path);
            EditorSceneManager.sceneSaved += scene => Remember(scene.path);
        }

        /// <summary>Takes in files that were opened with no event, as at the Editor's start.</summary>
        public static void Tick() => Remember();

        /// <summary>Reloads the changed scenes, or throws and leaves all as it is if that would lose work.</summary>
        public static void ReloadOrRefuse(ToolCall call, string consequence)
        {
            Remember();
            var changed = Digests.Keys.Where(path => Digests[path] is string known && DigestOf(path) is string now && now != known)
                .ToList();
            var obstacle = changed.Select(ObstacleToReloading).FirstOrDefault(text => text != null);
            if (obstacle != null)
            {
                throw new ToolException($"{consequence}, because Unity would ask in a dialog: {obstacle}", new { changedOnDisk = changed });
            }

            foreach (var path in changed)
            {
                // Unity reloads a prefab that has no unsaved changes by itself.
                call.ClosedScenes = true;
                if (IsScene(path))
                {
                    Reload(call, path);
                }
            }
        }

        static bool IsScene(string path) => AssetPaths.HasExtension(path, SceneFiles.Extension);

        static Scene OpenScene(string path) => SceneScope.OpenScenes().First(scene => scene.path == path);

        static string ObstacleToReloading(string path)
        {
            var unsaved = PrefabTools.UnsavedStage();
            if (!IsScene(path))
            {
                return unsaved == null || DigestOf(path) == Deleted
                    ? null
                    : $"{path} has changed on disk, and has unsaved changes in Prefab Mode. "
                        + "prefab.save overwrites the file with them, and prefab.close with saveChanges: false drops them.";
            }

            if (EditorApplication.isPlaying)
            {
                return $"the open scene {path} has changed on disk, and cannot be reloaded in Play mode. Call app.stop first.";
            }

            if (DigestOf(path) == Deleted)
            {
                return $"the file of the open scene {path} is gone. Open another with scene.open, or write it again with scene.save.";
            }

            if (File.ReadLines(Project.FullPathOf(path)).Any(line => line.StartsWith("<<<<<<< ", StringComparison.Ordinal)))
            {
                return $"the file of the open scene {path} has merge conflicts. Resolve them first.";
            }

            if (OpenScene(path).isDirty)
            {
                return $"{path} has changed on disk, and has unsaved changes in the Editor. "
                    + "Saving the scene overwrites the file with them, and scene.open with discardChanges: true drops them.";
            }

            if (unsaved != null)
            {
                return $"{path} has changed on disk, and reloading it may close {unsaved.assetPath}, which has unsaved changes. "
                    + "Call prefab.close first.";
            }

            return ReloadScene == null ? $"the open scene {path} has changed on disk. Open it again with scene.open." : null;
        }

        static void Reload(ToolCall call, string path)
        {
            // Imported after the reload, it would still count as changed.
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate | ImportAssetOptions.ForceSynchronousImport);
            call.CannotUndo("reloaded " + path);
            if (ReloadScene.Invoke(null, new object[] { OpenScene(path) }) is false)
            {
                throw new ToolException($"{path} has changed on disk, and Unity could not load it. console.getErrors may say why.");
            }

            Remember(path);
            call.Warn($"{path} had changed on disk, and was reloaded. Its objects have new ids.");
        }

        /// <summary>Follows what is open, and takes these files as Unity now knows them.</summary>
        static void Remember(params string[] seen)
        {
            var open = OpenFiles();
            if (open.Count == Digests.Count && open.All(Digests.ContainsKey) && !seen.Any(Digests.ContainsKey))
            {
                return;
            }

            var next = new JsonObject();
            open.ForEach(path => next[path] = Digests.ContainsKey(path) && !seen.Contains(path) ? Digests[path] : DigestOf(path));
            SessionStore.Instance.Save(Key, digests = next);
        }

        // Whatever a game loads, the Editor goes back to the scenes that were open before Play.
        static List<string> OpenFiles()
        {
            var scenes = EditorApplication.isPlaying ? Digests.Keys.Where(IsScene) : SceneScope.OpenScenes().Select(scene => scene.path);
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return scenes.Append(stage == null ? null : stage.assetPath).Where(path => !string.IsNullOrEmpty(path)).Distinct().ToList();
        }

        /// <summary>Null if the file cannot be read just now. The date would not do: git rewrites files with the same content.</summary>
        static string DigestOf(string path)
        {
            try
            {
                var file = Project.FullPathOf(path);
                return File.Exists(file) ? Digest.OfFile(file) : Deleted;
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                return null;
            }
        }

        // Once Unity has imported a change, it has asked the user, and will not ask again.
        sealed class ImportWatcher : AssetPostprocessor
        {
            static void OnPostprocessAllAssets(string[] imported, string[] deleted, string[] moved, string[] movedFrom)
            {
                if (AddOn.Instance != null)
                {
                    Remember(imported.Concat(deleted).ToArray());
                }
            }
        }
    }
}
