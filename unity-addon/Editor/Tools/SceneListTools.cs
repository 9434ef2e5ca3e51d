using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    /// <summary>Which scenes are open, which of them is active, and which are in the build.</summary>
    static class SceneListTools
    {
        const string BuildSettingsFile = "ProjectSettings/EditorBuildSettings.asset";
        const double UnloadSeconds = 50;

        public static void Register(ToolRegistry tools)
        {
            tools.Read("scene.list", call => BuildList());
            tools.Read("scene.listOpen", ListOpen);
            tools.Lasting("scene.setActive", SetActive);
            tools.Lasting("scene.setBuildList", SetBuildList);
            tools.Lasting("scene.unload", call => new Later(Unload(call)));
        }

        /// <summary>In the Hierarchy's order, with those that it shows as not loaded.</summary>
        static List<Scene> Listed() => Enumerable.Range(0, SceneManager.sceneCount).Select(SceneManager.GetSceneAt).ToList();

        static object BuildList()
        {
            var built = SceneFiles.InBuild();
            return EditorBuildSettings.scenes
                .Select(scene => new { index = built.IndexOf(scene.path), scene.path, name = AssetPaths.NameOf(scene.path), scene.enabled })
                .ToList();
        }

        static object ListOpen(ToolCall call)
        {
            var active = SceneManager.GetActiveScene();
            var scenes = Listed().Select(scene => new
            {
                scene.name,
                scene.path,
                scene.buildIndex,
                scene.isLoaded,
                scene.rootCount,
                scene.isDirty,
                isActive = scene == active,
            });
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            var prefabMode = stage == null ? null : new { path = stage.assetPath, stage.scene.isDirty };
            return new { success = true, scenes = scenes.ToList(), prefabMode };
        }

        static object SetActive(ToolCall call)
        {
            var scene = Named(call);
            if (!scene.isLoaded)
            {
                throw ToolException.InvalidArguments($"{scene.path} is not loaded. Load it with scene.open and the mode Additive.");
            }

            SceneManager.SetActiveScene(scene);
            return SceneManager.GetActiveScene() == scene
                ? new { success = true, scene = scene.name, scene.path }
                : throw new ToolException($"Unity did not make {scene.path} the active scene. console.getErrors may say why.");
        }

        static IEnumerable<object> Unload(ToolCall call)
        {
            var scene = Named(call);
            var result = new { success = true, scene = scene.name, scene.path };
            var mayDiscard = call.Args.Bool("discardChanges") ?? false;
            if (SceneScope.OpenScenes().All(open => open == scene))
            {
                throw ToolException.InvalidArguments($"{scene.name} is the only loaded scene, and Unity needs one. Open another instead.");
            }

            if (scene.isDirty)
            {
                // Leaving Play mode brings the scene back, with its unsaved changes.
                if (!mayDiscard && !Application.isPlaying)
                {
                    throw new ToolException(
                        $"This would lose unsaved changes in {scene.path}. Save them first, or pass discardChanges: true.",
                        new { unsaved = new[] { scene.path } });
                }

                WriteGuard.RequireScene(call, scene);
            }

            if (EditorApplication.isPlaying && EditorApplication.isPaused)
            {
                throw new ToolException("A paused game cannot unload a scene. Call editor.unpause first.");
            }

            call.ClosedScenes = true;
            var unloading = Application.isPlaying ? SceneManager.UnloadSceneAsync(scene) : null;
            if (Application.isPlaying ? unloading == null : !EditorSceneManager.CloseScene(scene, removeScene: true))
            {
                throw new ToolException($"Unity could not unload {result.scene}. console.getErrors may say why.");
            }

            var deadline = EditorApplication.timeSinceStartup + UnloadSeconds;
            while (unloading != null && !unloading.isDone)
            {
                if (!Application.isPlaying || EditorApplication.timeSinceStartup > deadline)
                {
                    throw ToolException.OutcomeUnknown(
                        $"{result.scene} has not finished unloading. The game may have stopped, or stand still in the background.");
                }

                yield return null;
            }

            yield return result;
        }

        static Scene Named(ToolCall call)
        {
            var text = AssetPaths.Clean(call.Args.RequiredString("name"));
            var path = AssetPaths.WithExtension(text, SceneFiles.Extension);
            var matches = Listed().FindAll(scene => scene.name.EqualsIgnoringCase(text) || scene.path.EqualsIgnoringCase(path));
            if (matches.Count == 1)
            {
                return matches[0];
            }

            var candidates = (matches.Count > 1 ? matches : Listed()).ConvertAll(scene => scene.path);
            var problem = matches.Count > 1 ? $"Several open scenes match '{text}'." : $"No open scene matches '{text}'.";
            throw ToolException.InvalidArguments($"{problem} Give one's path, as scene.listOpen shows it.", new { candidates });
        }

        static object SetBuildList(ToolCall call)
        {
            var scenes = (call.Args.Array("scenes") ?? throw Arguments.Missing("scenes")).Select(ReadBuildScene).ToArray();
            if (scenes.GroupBy(scene => scene.path).FirstOrDefault(same => same.Count() > 1) is { } twice)
            {
                throw ToolException.InvalidArguments($"{twice.Key} is listed twice.");
            }

            WriteGuard.RequireFile(call, BuildSettingsFile);
#if UNITY_6000_0_OR_NEWER
            // Unity puts the list into the active build profile, if that has one of its own.
            var profile = UnityEditor.Build.Profile.BuildProfile.GetActiveBuildProfile();
            if (profile != null)
            {
                WriteGuard.RequireFile(call, AssetDatabase.GetAssetPath(profile));
            }
#endif
            if (Application.isPlaying)
            {
                call.Warn("The running game keeps the list that it started with.");
            }

            var previous = BuildList();
            EditorBuildSettings.scenes = scenes;
            return new { success = true, scenes = BuildList(), previous };
        }

        static EditorBuildSettingsScene ReadBuildScene(object item)
        {
            var entry = item as JsonObject ?? new JsonObject { ["path"] = item };
            var path = AssetPaths.WithExtension(AssetPaths.Clean(entry.Text("path") ?? ""), SceneFiles.Extension);
            if (entry.Text("path") == null || !((entry["enabled"] ?? true) is bool enabled))
            {
                throw ToolException.InvalidArguments("Each of 'scenes' must be a scene's path, or {path, enabled}.");
            }

            var asset = AssetDatabase.LoadAssetAtPath<SceneAsset>(AssetPaths.RequireImportable(path));
            return asset != null
                ? new EditorBuildSettingsScene(AssetDatabase.GetAssetPath(asset), enabled)
                : throw ToolException.InvalidArguments($"There is no scene at {path}. asset.find searches the project.");
        }
    }
}
