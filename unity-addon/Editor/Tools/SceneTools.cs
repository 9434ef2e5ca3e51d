using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    static class SceneTools
    {
        const double LoadSeconds = 50;

        public static void Register(ToolRegistry tools)
        {
            tools.Read("scene.getActive", GetActive);
            tools.Read("scene.getData", GetData);
            tools.Lasting("scene.load", call => new Later(Load(call)));
            tools.Lasting("scene.open", Open);
            tools.Lasting("scene.save", Save);
            tools.Lasting("scene.saveAll", SaveAll);
            tools.Lasting("scene.create", Create);
        }

        static object GetActive(ToolCall call)
        {
            var scene = SceneManager.GetActiveScene();
            return new { scene.name, scene.path, scene.buildIndex, scene.isLoaded, scene.rootCount, scene.isDirty };
        }

        static object GetData(ToolCall call)
        {
            using var scope = SceneScope.One(call.Args.String("name"));
            var rows = new ObjectRows(call, defaultDepth: 2);
            var page = Page.Of(call, scope.Roots);
            return page.AddTo(
                new JsonObject { ["name"] = scope.Name, ["path"] = scope.Path, ["rootObjects"] = page.Items.Select(rows.Tree).ToList() });
        }

        static IEnumerable<object> Load(ToolCall call)
        {
            if (!Application.isPlaying || EditorApplication.isPaused)
            {
                throw new ToolException("scene.load needs a running, unpaused game. In Edit mode, use scene.open.");
            }

            var path = SceneFiles.Resolve(call.Args.RequiredString("name"));
            if (!SceneFiles.InBuild().Any(path.EqualsIgnoringCase))
            {
                throw new ToolException($"{path} is not among the build's scenes, which scene.list shows.");
            }

            var isAdditive = IsAdditive(call) | (call.Args.Bool("additive") ?? false);
            if (!isAdditive)
            {
                WriteGuard.RequireUnsavedScenes(call);
            }

            call.ClosedScenes = !isAdditive;
            var loading = SceneManager.LoadSceneAsync(path, isAdditive ? LoadSceneMode.Additive : LoadSceneMode.Single)
                ?? throw new ToolException($"Unity could not load {path}. console.getErrors may say why.");
            var deadline = EditorApplication.timeSinceStartup + LoadSeconds;
            while (!loading.isDone)
            {
                if (!Application.isPlaying || EditorApplication.timeSinceStartup > deadline)
                {
                    throw ToolException.OutcomeUnknown(
                        $"{path} has not finished loading. The game may have stopped, or stand still in the background.");
                }

                yield return null;
            }

            yield return new { success = true, scene = AssetPaths.NameOf(path), path };
        }

        static object Open(ToolCall call)
        {
            RequireEditMode(call);
            var path = SceneFiles.Resolve(call.Args.String("path") ?? call.Args.RequiredString("name"));
            path = AssetDatabase.GetAssetPath(AssetFinder.Load<SceneAsset>(path, "scene"));
            var isAdditive = IsAdditive(call);
            GuardUnsavedWork(call, closesScenes: !isAdditive);
            call.ClosedScenes = !isAdditive;
            if (!isAdditive || SceneScope.OpenScenes().All(scene => scene.path != path))
            {
                // If the file has changed, a later import would ask in a dialog whether to reload it.
                AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceSynchronousImport);
                EditorSceneManager.OpenScene(path, isAdditive ? OpenSceneMode.Additive : OpenSceneMode.Single);
            }

            return new { success = true, scene = path };
        }

        static object Create(ToolCall call)
        {
            RequireEditMode(call);
            var path = WriteGuard.RequireFile(call, AssetPaths.RequireFree(PathToWrite(call.Args.RequiredString("path"))));
            var setup = call.Args.Bool("empty") ?? false ? NewSceneSetup.EmptyScene : NewSceneSetup.DefaultGameObjects;
            var isAdditive = IsAdditive(call);
            if (isAdditive && SceneScope.OpenScenes().Any(open => open.path == ""))
            {
                throw new ToolException(
                    "Unity cannot add a new scene beside one that has never been saved. Call scene.save with a path first.");
            }

            GuardUnsavedWork(call, closesScenes: !isAdditive);
            AssetPaths.CreateFolderFor(path);
            call.ClosedScenes = !isAdditive;
            return Write(EditorSceneManager.NewScene(setup, isAdditive ? NewSceneMode.Additive : NewSceneMode.Single), path);
        }

        static object Save(ToolCall call)
        {
            RequireEditMode(call);
            var scene = SceneManager.GetActiveScene();
            var given = call.Args.String("path");
            var path = string.IsNullOrEmpty(given) ? scene.path : PathToWrite(given);
            if (path == "")
            {
                throw ToolException.InvalidArguments("This scene has never been saved. Give a 'path', such as Assets/Scenes/Main.unity.");
            }

            WarnOfUnsavedPrefab(call);
            if (path.EqualsIgnoringCase(scene.path))
            {
                return Write(scene, WriteGuard.RequireFile(call, scene.path));
            }

            // Saving under another name takes the unsaved changes away from the old file.
            if (scene.isDirty && scene.path != "")
            {
                WriteGuard.RequireScene(call, scene);
            }

            AssetPaths.CreateFolderFor(WriteGuard.RequireFile(call, AssetPaths.RequireFree(path)));
            return Write(scene, path);
        }

        // SaveOpenScenes would block on a dialog for a scene that has no file yet.
        static object SaveAll(ToolCall call)
        {
            RequireEditMode(call);
            WarnOfUnsavedPrefab(call);
            var scenes = SceneScope.OpenScenes().ToList();
            var withFiles = scenes.FindAll(scene => scene.path != "");
            withFiles.ForEach(scene => WriteGuard.RequireScene(call, scene));
            var saved = new List<string>();
            foreach (var scene in withFiles)
            {
                Write(scene, scene.path);
                saved.Add(scene.path);
            }

            if (saved.Count < scenes.Count)
            {
                throw new ToolException(
                    $"Saved {saved.Count} scenes, but one has no file yet. Save it with scene.save and a 'path'.", new { saved });
            }

            return new { success = true, message = $"Saved {saved.Count} open scenes.", saved };
        }

        static object Write(Scene scene, string path)
        {
            return EditorSceneManager.SaveScene(scene, path)
                ? new { success = true, scene = scene.name, path }
                : throw new ToolException($"Unity could not save {path}. The file may be read-only; console.getErrors may say more.");
        }

        static string PathToWrite(string path) => AssetPaths.WithExtension(AssetPaths.Clean(path), SceneFiles.Extension);

        static bool IsAdditive(ToolCall call) => call.Args.Choice("mode", "Single", "Additive") == "Additive";

        static void RequireEditMode(ToolCall call)
        {
            if (Application.isPlaying)
            {
                throw new ToolException(
                    $"{call.Tool} works only in Edit mode. Call editor.stop first; changes made while playing are not kept.");
            }
        }

        // Opening any scene also leaves Prefab Mode.
        static void GuardUnsavedWork(ToolCall call, bool closesScenes)
        {
            var mayDiscard = call.Args.Bool("discardChanges") ?? false;
            var stage = PrefabTools.UnsavedStage();
            if (stage != null)
            {
                throw new ToolException(
                    $"{stage.assetPath} has unsaved changes in Prefab Mode. Call prefab.close first, to save or drop them.");
            }

            var unsaved = SceneScope.OpenScenes()
                .Where(scene => scene.isDirty)
                .Select(scene => scene.path == "" ? "Untitled" : scene.path)
                .ToList();
            if (closesScenes && unsaved.Count > 0 && !mayDiscard)
            {
                throw new ToolException(
                    $"This would lose unsaved changes in {string.Join(", ", unsaved)}. Save them first, or pass discardChanges: true.",
                    new { unsaved });
            }

            if (closesScenes)
            {
                WriteGuard.RequireUnsavedScenes(call);
            }
        }

        static void WarnOfUnsavedPrefab(ToolCall call)
        {
            var stage = PrefabTools.UnsavedStage();
            if (stage != null)
            {
                call.Warn($"{stage.assetPath} still has unsaved changes in Prefab Mode. prefab.save writes them.");
            }
        }
    }
}
