using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityEngine
{
    public partial class AsyncOperation
    {
        public bool isDone { get; internal set; }
    }

    public partial class Object
    {
        public static void DontDestroyOnLoad(GameObject target) => target.transform.Place(null, SceneManager.Kept);
    }
}

namespace UnityEngine.SceneManagement
{
    public enum LoadSceneMode { Single, Additive }

    sealed class SceneState
    {
        public readonly List<Transform> Roots = new List<Transform>();

        public string Name { get; set; } = "";

        public string Path { get; set; } = "";

        public bool Dirty { get; set; }

        public bool IsPreview { get; set; }

        /// <summary>The Hierarchy lists it as not loaded.</summary>
        public bool IsUnloaded { get; set; }

        /// <summary>Unless the scene is loaded again first, Unity asks about it on the next tick.</summary>
        public bool IsOutdated { get; set; }

        public bool Closed { get; private set; }

        public void Close()
        {
            UnityEditor.SceneManagement.EditorSceneManager.RaiseClosing(new Scene(this));
            Roots.ToList().ForEach(root => Object.DestroyImmediate(root.gameObject));
            Closed = true;
        }
    }

    public readonly struct Scene
    {
        internal Scene(SceneState state) => State = state;

        public string name => path == "" ? State.Name : Path.GetFileNameWithoutExtension(path);

        public string path => State?.Path;

        public bool isLoaded => IsValid() && !State.IsUnloaded;

        public bool isDirty => State.Dirty;

        public int rootCount => State.Roots.Count;

        public int buildIndex => EditorBuildSettings.scenes.Where(scene => scene.enabled)
            .Select(scene => scene.path)
            .ToList()
            .IndexOf(path);

        internal SceneState State { get; }

        public static bool operator ==(Scene a, Scene b) => a.State == b.State;

        public static bool operator !=(Scene a, Scene b) => a.State != b.State;

        public bool IsValid() => State != null && !State.Closed;

        public GameObject[] GetRootGameObjects() => State.Roots.Select(root => root.gameObject).ToArray();

        public override bool Equals(object other) => other is Scene scene && scene == this;

        public override int GetHashCode() => State?.GetHashCode() ?? 0;
    }

    public static class SceneManager
    {
        internal static readonly List<SceneState> Open = new List<SceneState> { new SceneState() };

        internal static readonly SceneState Kept = new SceneState { Name = "DontDestroyOnLoad" };

        public static int sceneCount => Open.Count;

        internal static SceneState Active { get; set; } = Open[0];

        public static Scene GetActiveScene() => new Scene(Active);

        public static void SetActiveScene(Scene scene) => Active = scene.State;

        public static void MoveGameObjectToScene(GameObject root, Scene scene) => root.transform.Place(null, scene.State);

        public static Scene GetSceneAt(int index) => new Scene(Open[index]);

        /// <summary>As in Unity, the scene arrives on a later frame.</summary>
        public static AsyncOperation LoadSceneAsync(string path, LoadSceneMode mode)
        {
            var loading = new AsyncOperation();
            void Finish()
            {
                EditorDouble.Frame -= Finish;
                Add(Read(path), mode == LoadSceneMode.Single);
                loading.isDone = true;
            }

            EditorDouble.Frame += Finish;
            return loading;
        }

        /// <summary>As in Unity, the scene goes on a later frame.</summary>
        public static AsyncOperation UnloadSceneAsync(Scene scene)
        {
            var unloading = new AsyncOperation();
            void Finish()
            {
                EditorDouble.Frame -= Finish;
                unloading.isDone = Remove(scene.State, fromList: true);
            }

            EditorDouble.Frame += Finish;
            return unloading;
        }

        /// <summary>As in Unity, the last loaded scene stays, and unsaved changes go without a question.</summary>
        internal static bool Remove(SceneState scene, bool fromList)
        {
            var other = Open.Find(open => open != scene && !open.IsUnloaded);
            if (other == null)
            {
                return false;
            }

            scene.Close();
            Active = Active == scene ? other : Active;
            Open[Open.IndexOf(scene)] = new SceneState { Path = scene.Path, IsUnloaded = true };
            Open.RemoveAll(open => fromList && open.Path == scene.Path);
            return true;
        }

        internal static SceneState Read(string path)
        {
            var scene = new SceneState { Path = path };
            AssetDatabase.LoadAssetAtPath<SceneAsset>(path).Roots.ForEach(root => root.CopyTo(scene));
            return scene;
        }

        internal static Scene Add(SceneState scene, bool alone)
        {
            if (alone)
            {
                Open.ForEach(other => other.Close());
                Open.Clear();
                Active = scene;
                Undo.ClearAll();
            }

            Open.Add(scene);
            return new Scene(scene);
        }
    }
}

namespace UnityEditor
{
    public sealed class SceneAsset : UnityEngine.Object
    {
        [SerializeField] internal List<GameObject> Roots = new List<GameObject>();
    }

    public sealed class EditorBuildSettingsScene
    {
        public EditorBuildSettingsScene(string path, bool enabled) => (this.path, this.enabled) = (path, enabled);

        public string path { get; }

        public bool enabled { get; }
    }

    public static partial class EditorBuildSettings
    {
        public static EditorBuildSettingsScene[] scenes { get; set; } = new EditorBuildSettingsScene[0];
    }
}

namespace UnityEditor.SceneManagement
{
    public enum OpenSceneMode { Single, Additive }

    public enum NewSceneMode { Single, Additive }

    public enum NewSceneSetup { EmptyScene, DefaultGameObjects }

    public static class EditorSceneManager
    {
        public delegate void SceneClosingCallback(Scene scene, bool removingScene);

        public delegate void SceneOpenedCallback(Scene scene, OpenSceneMode mode);

        public delegate void SceneSavedCallback(Scene scene);

        public static event SceneClosingCallback sceneClosing;

        public static event SceneOpenedCallback sceneOpened;

        public static event SceneSavedCallback sceneSaved;

        public static int previewSceneCount { get; private set; }

        public static Scene OpenScene(string path, OpenSceneMode mode)
        {
            var scene = Show(SceneManager.Read(path), mode == OpenSceneMode.Single);
            sceneOpened?.Invoke(scene, mode);
            return scene;
        }

        public static Scene NewScene(NewSceneSetup setup, NewSceneMode mode)
        {
            var scene = Show(new SceneState(), mode == NewSceneMode.Single);
            SceneManager.SetActiveScene(scene);
            if (setup == NewSceneSetup.DefaultGameObjects)
            {
                new GameObject("Main Camera") { tag = "MainCamera" }.AddComponent<Camera>();
                new GameObject("Directional Light").AddComponent<Light>();
            }

            return scene;
        }

        public static bool SaveScene(Scene scene, string path)
        {
            RequireEditMode();
            var saved = new SceneAsset { Roots = scene.GetRootGameObjects().Select(root => root.CopyTo(null)).ToList() };
            AssetDatabase.CreateAsset(saved, path);
            (scene.State.Path, scene.State.Dirty) = (path, false);
            sceneSaved?.Invoke(scene);
            return true;
        }

        public static bool CloseScene(Scene scene, bool removeScene)
        {
            RequireEditMode();
            return SceneManager.Remove(scene.State, removeScene);
        }

        public static void MarkSceneDirty(Scene scene) => scene.State.Dirty = true;

        public static bool IsPreviewScene(Scene scene) => scene.State?.IsPreview ?? false;

        public static Scene NewPreviewScene()
        {
            previewSceneCount++;
            return new Scene(new SceneState { IsPreview = true });
        }

        public static void ClosePreviewScene(Scene scene)
        {
            previewSceneCount--;
            scene.State.Close();
        }

#if UNITY_6000_0_OR_NEWER
        public
#else
        internal
#endif
        static Scene OpenPreviewScene(string path)
        {
            var scene = SceneManager.Read(path);
            scene.IsPreview = true;
            previewSceneCount++;
            return new Scene(scene);
        }

        internal static bool ReloadScene(Scene scene)
        {
            RequireEditMode();
            StageUtility.GoToMainStage();
            var fresh = SceneManager.Read(scene.path);
            scene.State.Close();
            SceneManager.Open[SceneManager.Open.IndexOf(scene.State)] = fresh;
            SceneManager.Active = SceneManager.Active == scene.State ? fresh : SceneManager.Active;
            return true;
        }

        internal static void RaiseClosing(Scene scene) => sceneClosing?.Invoke(scene, true);

        static Scene Show(SceneState scene, bool alone)
        {
            RequireEditMode();
            StageUtility.GoToMainStage();
            return SceneManager.Add(scene, alone);
        }

        static void RequireEditMode()
        {
            if (Application.isPlaying)
            {
                throw new InvalidOperationException("This cannot be used during play mode.");
            }
        }
    }
}
