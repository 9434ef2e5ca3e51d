using UnityDouble;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Scenegate.Tests
{
    static class SceneListTests
    {
        const string Town = "Assets/Town.unity";
        const string Cave = "Assets/Cave.unity";

        static void OpenBoth()
        {
            Samples.Scene(Town, "House");
            Calls.Ok("scene.create", new { path = Cave, mode = "Additive", empty = true });
        }

        static Node Open(string key) => Calls.Ok("scene.listOpen")["scenes"].Each(key);

        [Test]
        static void TheListShowsWhatIsActiveUnsavedUnloadedAndInPrefabMode()
        {
            OpenBoth();
            Calls.Ok("scene.setActive", new { name = "town" })["path"].Is(Town);
            Calls.Ok("gameobject.create");
            Open("isActive").Is(new[] { true, false });
            Open("isDirty").Is(new[] { true, false });

            EditorSceneManager.CloseScene(SceneManager.GetSceneAt(1), removeScene: false);
            Open("isLoaded").Is(new[] { true, false });
            Calls.Fails("scene.setActive", new { name = Cave }, "not loaded");
            Calls.Fails("scene.setActive", new { name = "Moon" }, "No open scene")["candidates"].Is(new[] { Town, Cave });

            Samples.Prefab("Assets/Car.prefab");
            Calls.Ok("prefab.open", new { name = "Car" });
            Calls.Ok("scene.listOpen")["prefabMode"].Is(new { path = "Assets/Car.prefab", isDirty = false });
        }

        [Test]
        static void UnloadKeepsUnsavedWorkAndTheLastScene()
        {
            OpenBoth();
            Calls.Ok("gameobject.create");
            Calls.Fails("scene.unload", new { name = "Cave" }, "discardChanges");
            Calls.Ok("scene.unload", new { name = Cave, discardChanges = true })["scene"].Is("Cave");
            Calls.Fails("scene.unload", new { name = "Town" }, "only loaded scene");
            Open("path").Is(new[] { Town });
        }

        [Test]
        static void InPlayModeUnloadWaitsUntilTheSceneHasGone()
        {
            OpenBoth();
            EditorDouble.SetPlaying(true);
            EditorApplication.isPaused = true;
            Calls.Fails("scene.unload", new { name = "Town" }, "editor.unpause");
            EditorApplication.isPaused = false;
            Calls.Ok("scene.unload", new { name = "Town" });
            Check.Equal(1, SceneManager.sceneCount);
        }

        [Test]
        static void TheBuildListIsReplacedWholeOrNotAtAll()
        {
            OpenBoth();
            var set = Calls.Ok("scene.setBuildList", new { scenes = new object[] { new { path = Cave, enabled = false }, "Assets/Town" } });
            set["scenes"].Each("index").Is(new[] { -1, 0 });
            Calls.Fails("scene.setBuildList", new { scenes = new[] { Town, "Assets/Moon.unity" } }, "no scene at");
            Calls.Fails("scene.setBuildList", new { scenes = new[] { Town, "Assets/TOWN" } }, "twice");
            Calls.Fails("scene.setBuildList", new { scenes = new[] { new { path = Town, enabled = "no" } } }, "{path, enabled}");
            Calls.Ok("scene.setBuildList", new { scenes = new string[0] })["previous"].Is(set["scenes"].Raw);
            Calls.Ok("scene.list").Is(new string[0]);
        }

#if UNITY_6000_0_OR_NEWER
        [Test]
        static void TheActiveBuildProfileMustBeInTheWritePathsToo()
        {
            UnityEditor.Build.Profile.BuildProfile.Active = Samples.Asset(new UnityEditor.Build.Profile.BuildProfile(), "Assets/Pc.asset");
            Confined.To("projectsettings/**").Refuses("scene.setBuildList", new { scenes = new string[0] }, "Assets/Pc.asset");
        }
#endif
    }
}
