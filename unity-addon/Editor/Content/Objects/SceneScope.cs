using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    /// <summary>The objects that a call looks at. A scene that is not open is read from a preview, closed on disposal.</summary>
    sealed class SceneScope : IDisposable
    {
        const BindingFlags AnyStatic = BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic;

        // Public only from Unity 6.
        static readonly MethodInfo OpenPreviewScene =
            typeof(EditorSceneManager).GetMethod("OpenPreviewScene", AnyStatic, null, new[] { typeof(string) }, null);

        Scene preview;

        SceneScope(string name, string path, string description, IEnumerable<GameObject> roots)
        {
            Name = name;
            Path = path;
            Description = description;
            Roots = roots.ToList();
        }

        public string Name { get; }

        public string Path { get; }

        /// <summary>Completes "No object is in …".</summary>
        public string Description { get; }

        public List<GameObject> Roots { get; }

        /// <summary>Whether the caller chose it, so that an id must lie inside it.</summary>
        public bool IsNamed { get; private set; }

        public IEnumerable<GameObject> Objects => Hierarchy.Walk(Roots).Select(entry => entry.Object);

        /// <summary>The open scenes, the active one first.</summary>
        public static IEnumerable<Scene> OpenScenes()
        {
            var active = SceneManager.GetActiveScene();
            return Enumerable.Range(0, SceneManager.sceneCount)
                .Select(SceneManager.GetSceneAt)
                .Where(scene => scene.isLoaded)
                .OrderBy(scene => scene != active);
        }

        public static bool IsPreview(Scene scene)
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return scene.IsValid() && EditorSceneManager.IsPreviewScene(scene) && (stage == null || stage.scene != scene);
        }

        /// <summary>The named scene or prefab; without a name, the prefab being edited or else every loaded scene.</summary>
        public static SceneScope Everything(string name = null)
        {
            return Named(name)
                ?? PrefabMode()
                ?? new SceneScope(null, null, "the open scenes", LoadedScenes().SelectMany(scene => scene.GetRootGameObjects()));
        }

        /// <summary>The named scene or prefab; without a name, the prefab being edited or else the active scene.</summary>
        public static SceneScope One(string name) => Named(name) ?? PrefabMode() ?? Of(SceneManager.GetActiveScene());

        public void Dispose()
        {
            if (preview.IsValid())
            {
                EditorSceneManager.ClosePreviewScene(preview);
            }
        }

        // Unity does not list the DontDestroyOnLoad scene, so it is reached through one of its objects.
        static IEnumerable<Scene> LoadedScenes()
        {
            var open = OpenScenes().ToList();
            var live = Application.isPlaying ? Resources.FindObjectsOfTypeAll<GameObject>() : new GameObject[0];
            var kept = live.Select(found => found.scene)
                .Where(scene => scene.IsValid() && !open.Contains(scene) && scene.name == "DontDestroyOnLoad");
            return open.Concat(kept.Take(1));
        }

        static SceneScope Of(Scene scene)
        {
            return new SceneScope(scene.name, scene.path, $"the scene '{scene.name}'", scene.GetRootGameObjects());
        }

        static SceneScope PrefabMode()
        {
            var stage = PrefabStageUtility.GetCurrentPrefabStage();
            return stage == null
                ? null
                : OfPrefab(stage.prefabContentsRoot, stage.assetPath, ", which is open in Prefab Mode (prefab.close returns to the scene)");
        }

        static SceneScope OfPrefab(GameObject root, string path, string note = "")
        {
            return new SceneScope(root.name, path, path + note, new[] { root });
        }

        static SceneScope Named(string name)
        {
            if (string.IsNullOrEmpty(name))
            {
                return null;
            }

            var loaded = LoadedScenes().Where(scene => scene.name.EqualsIgnoringCase(name)).ToList();
            if (loaded.Count > 1)
            {
                throw ToolException.InvalidArguments(
                    $"Several open scenes are named '{name}'. Give one's path.",
                    new { candidates = loaded.Select(scene => scene.path).ToList() });
            }

            var scope = loaded.Count == 1 ? Of(loaded[0]) : AtPath(SceneFiles.Resolve(name));
            scope.IsNamed = true;
            return scope;
        }

        static SceneScope AtPath(string path)
        {
            var open = OpenScenes().FirstOrDefault(scene => scene.path.EqualsIgnoringCase(path));
            if (open.IsValid())
            {
                return Of(open);
            }

            var edited = PrefabMode();
            if (edited != null && edited.Path.EqualsIgnoringCase(path))
            {
                return edited;
            }

            if (AssetDatabase.GetMainAssetTypeAtPath(path) != typeof(SceneAsset))
            {
                return OfPrefab(AssetFinder.Load<GameObject>(path, "scene or prefab"), path);
            }

            var scene = OpenPreviewScene?.Invoke(null, new object[] { path }) as Scene?;
            if (scene?.IsValid() != true)
            {
                throw new ToolException($"Unity could not preview {path}. Open it with scene.open, and read it then.");
            }

            return new SceneScope(AssetPaths.NameOf(path), path, path, scene.Value.GetRootGameObjects()) { preview = scene.Value };
        }
    }
}
