using System.IO;
using UnityDouble;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate.Tests
{
    static class SceneTests
    {
        const string Town = "Assets/Scenes/Town.unity";
        const string Cave = "Assets/Scenes/Cave.unity";

        [Test]
        static void ListsTheBuildAndTheActiveScene()
        {
            TownAndOpenCave();
            EditorBuildSettings.scenes = new[] { new EditorBuildSettingsScene(Town, false), new EditorBuildSettingsScene(Cave, true) };
            Calls.Ok("scene.list").Is(new[]
            {
                new { index = -1, path = Town, name = "Town", enabled = false },
                new { index = 0, path = Cave, name = "Cave", enabled = true },
            });
            Calls.Ok("scene.getActive")
                .Is(new { name = "Cave", path = Cave, buildIndex = 0, isLoaded = true, rootCount = 1, isDirty = false });
        }

        [Test]
        static void GetDataPagesTheRootsToADepth()
        {
            Samples.Object("A/B/C/D");
            Samples.Object("E");
            var first = Calls.Ok("scene.getData", new { depth = 1, limit = 1 });
            first["total"].Is(2);
            var child = first["rootObjects"][0]["children"][0];
            child["childCount"].Is(1);
            Check.True(!child.Has("children"), "no second level");
            Calls.Ok("scene.getData", new { cursor = first["nextCursor"].Text })["rootObjects"].Each("name").Is(new[] { "E" });
        }

        [Test]
        static void AVeryDeepTreeIsCutWithAWarning()
        {
            var parent = Samples.Object("Bone").transform;
            for (var level = 0; level < 200; level++)
            {
                var bone = new GameObject("Bone").transform;
                bone.SetParent(parent, false);
                parent = bone;
            }

            Check.Contains(Calls.Ok("scene.getData", new { depth = 1000 }).Warnings[0], "too large");
        }

        [Test]
        static void EveryReadReachesAClosedSceneAndLeavesNoTrace()
        {
            TownAndOpenCave();
            Calls.Ok("scene.getData", new { name = "Town" })["rootObjects"].Each("name").Is(new[] { "Inn" });
            Calls.Ok("gameobject.getAll", new { scene = Town })["objects"].Each("path").Is(new[] { "Inn", "Inn/Door" });
            Calls.Ok("debug.hierarchy", new { scene = "Assets/Scenes/Town" }).Is("▶ Inn\n  ▶ Door\n");
            var name = Calls.Ok("gameobject.find", new { name = "Door", scene = Town })[0]["id"].Text;
            Calls.Ok("gameobject.getData", new { name, scene = Town })["path"].Is("Inn/Door");
            Calls.Ok("transform.getPosition", new { name, scene = Town })["x"].Is(0);
            Calls.Ok("transform.getRotation", new { name, scene = Town })["y"].Is(0);
            Calls.Ok("transform.getScale", new { name, scene = Town })["z"].Is(1);
            Calls.Ok("component.get", new { gameObject = name, type = "Transform", scene = Town })["gameObject"].Is("Inn/Door");
            Calls.Fails("gameobject.getData", new { name = "Bat", scene = Town }, "No object");
            Calls.Fails("gameobject.destroy", new { name }, "No object");

            Check.Equal(0, EditorSceneManager.previewSceneCount);
            Check.Equal(1, SceneManager.sceneCount);
            Check.True(
                SceneManager.GetActiveScene().path == Cave && !SceneManager.GetActiveScene().isDirty, "the open scene to be untouched");
        }

        [Test]
        static void AnOpenSceneIsReadWithItsUnsavedChanges()
        {
            TownAndOpenCave();
            Samples.Object("Torch");
            Calls.Ok("scene.getData", new { name = Cave })["total"].Is(2);
            Calls.Fails("scene.getData", new { name = "Castle" }, "No scene is named");
        }

        [Test]
        static void UnsavedWorkIsDroppedOnlyOnRequest()
        {
            TownAndOpenCave();
            Calls.Ok("gameobject.create", new { name = "Torch" });
            Calls.Fails("scene.open", new { path = Town }, "unsaved changes")["unsaved"].Is(new[] { Cave });
            Calls.Fails("scene.create", new { path = "Assets/New" }, "unsaved changes");
            Check.True(GameObject.Find("Torch") != null, "the work to remain");

            Calls.Ok("scene.open", new { path = Town, discardChanges = true })["scene"].Is(Town);
            Calls.Ok("gameobject.destroy", new { name = "Door" });
            Calls.Ok("scene.create", new { path = "Assets/New", discardChanges = true })["path"].Is("Assets/New.unity");
            Check.Equal("Main Camera", Camera.main.name);
        }

        [Test]
        static void AdditiveScenesJoinTheOpenOnesAndAreAllSaved()
        {
            TownAndOpenCave();
            Calls.Ok("gameobject.create", new { name = "Torch" });
            Calls.Ok("scene.open", new { name = "town", mode = "Additive" });
            Calls.Ok("scene.open", new { name = "Town", mode = "Additive" });
            Calls.Ok("gameobject.destroy", new { name = "Door" });
            Calls.Ok("scene.create", new { path = "Assets/Sky.unity", mode = "Additive", empty = true });
            Check.Equal(3, SceneManager.sceneCount);

            Calls.Ok("scene.saveAll")["saved"].Is(new[] { "Assets/Sky.unity", Cave, Town });
            Calls.Ok("scene.open", new { name = "Sky" });
            Calls.Ok("debug.hierarchy", new { scene = Town }).Is("▶ Inn\n");
            Calls.Ok("debug.hierarchy", new { scene = Cave }).Is("▶ Bat\n▶ Torch\n");
        }

        [Test]
        static void ANewSceneNeedsAPathThatIsFree()
        {
            Calls.Fails("scene.save", null, "never been saved");
            Calls.Fails("scene.saveAll", null, "no file yet");
            Calls.Ok("scene.save", new { path = "Assets/Levels/One" })
                .Is(new { success = true, scene = "One", path = "Assets/Levels/One.unity" });
            Check.True(File.Exists("Assets/Levels/One.unity"), "the file");

            Samples.Scene(Town);
            Calls.Fails("scene.save", new { path = "Assets/Levels/One.unity" }, "already exists");
            Calls.Fails("scene.create", new { path = "Assets/Levels/one.unity" }, "already exists");
        }

        [Test]
        static void LoadWaitsForABuildSceneInPlayMode()
        {
            TownAndOpenCave();
            EditorBuildSettings.scenes = new[] { new EditorBuildSettingsScene(Town, true) };
            Calls.Fails("scene.load", new { name = "Town" }, "scene.open");
            EditorDouble.SetPlaying(true);
            Calls.Fails("scene.load", new { name = "Cave" }, "not among the build's scenes");
            Calls.Fails("scene.open", new { name = "Town" }, "Edit mode");
            Calls.Fails("scene.save", null, "Edit mode");

            Calls.Ok("scene.load", new { name = "Town", additive = true })["scene"].Is("Town");
            Calls.Ok("scene.load", new { name = Town, mode = "Additive" });
            Check.Equal(3, SceneManager.sceneCount);
            Calls.Ok("scene.load", new { name = "Town" });
            Check.True(SceneManager.sceneCount == 1 && GameObject.Find("Bat") == null, "only the town");
        }

        [Test]
        static void TheOutlineMarksInactiveObjectsAndPages()
        {
            Samples.With<Light>("Room/Lamp").gameObject.SetActive(false);
            Samples.Object("Two\nLines").AddMissingScript();
            Calls.Ok("debug.hierarchy").Is("▶ Room\n  ▷ Lamp [Light]\n▶ Two\\nLines [(missing script)]\n");
            var first = Calls.Ok("debug.hierarchy", new { depth = 0, limit = 1 });
            first["items"].Is(new[] { "▶ Room" });
            Calls.Ok("debug.hierarchy", new { depth = 0, cursor = first["nextCursor"].Text })["items"]
                .Is(new[] { "▶ Two\\nLines [(missing script)]" });
        }

        static void TownAndOpenCave()
        {
            Samples.Scene(Town, "Inn/Door");
            Samples.Scene(Cave, "Bat");
        }
    }
}
