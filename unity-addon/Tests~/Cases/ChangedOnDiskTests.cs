using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>Open scenes and prefabs whose files something else has written, as git does.</summary>
    static class ChangedOnDiskTests
    {
        const string Town = "Assets/Town.unity";

        [Test]
        static void EveryToolThatImportsReloadsACleanScene()
        {
            Samples.Scene(Town, "Old");
            var calls = new (string Tool, object Arguments)[]
            {
                ("editor.refresh", null), ("asset.refresh", null), ("editor.recompile", null), ("asset.import", new { path = Town }),
                ("script.write", new { path = "Assets/Notes.txt", content = "" }),
                ("package.add", new { package = "com.unity.cinemachine" }),
                ("package.remove", new { package = "com.unity.cinemachine" }),
            };
            foreach (var (tool, arguments) in calls)
            {
                File.WriteAllText(Town, tool);
                Check.Contains(Calls.Ok(tool, arguments).Warnings.Single(), Town);
                Check.Equal(new[] { tool }, EditorTests.RootNames);
            }

            Check.Equal(0, Calls.Ok("editor.refresh").Warnings.Count);
        }

        [Test]
        static void UnsavedWorkIsRefusedUntilOneSideIsChosen()
        {
            Samples.Scene(Town);
            Calls.Ok("gameobject.create", new { name = "Mine" });
            File.WriteAllText(Town, "Theirs");
            Calls.Fails("editor.refresh", null, "discardChanges")["changedOnDisk"].Is(new[] { Town });
            Calls.Ok("scene.save");
            Calls.Ok("editor.refresh");
            Check.Equal(new[] { "Mine" }, EditorTests.RootNames);

            Calls.Ok("gameobject.create");
            File.WriteAllText(Town, "Theirs");
            Calls.Ok("scene.open", new { path = Town, discardChanges = true });
            Check.Equal(0, Calls.Ok("editor.refresh").Warnings.Count);
            Check.Equal(new[] { "Theirs" }, EditorTests.RootNames);
        }

        [Test]
        static void AnotherScenesUnsavedWorkStays()
        {
            Samples.Scene(Town);
            Calls.Ok("scene.create", new { path = "Assets/Cave.unity", empty = true, mode = "Additive" });
            Calls.Ok("gameobject.create", new { name = "Mine" });
            File.WriteAllText(Town, "Theirs");
            var commands = new[] { Command("editor.refresh"), Failing };
            var batch = Calls.Fails("batch.execute", new { commands, atomic = true }, "Missing");
            Check.Contains(batch["notRestored"][0].Text, "reloaded " + Town);
            Check.Equal(new[] { "Mine", "Theirs" }, EditorTests.RootNames);
        }

        [Test]
        static void TheSameContentOrAChangeThatTheUserHasAnsweredIsNoConflict()
        {
            Samples.Scene(Town);
            Calls.Ok("gameobject.create");
            File.WriteAllText(Town, File.ReadAllText(Town));
            Calls.Ok("editor.refresh");

            File.WriteAllText(Town, "Theirs");
            AssetDatabase.Refresh();
            EditorDouble.Tick();
            Check.Equal(1, EditorDouble.Native.CloseDialogs().Length);
            Calls.Ok("editor.refresh");
        }

        [Test]
        static void ASceneThatCannotBeReloadedIsRefused()
        {
            Samples.Scene(Town);
            EditorDouble.SetPlaying(true);
            File.WriteAllText(Town, "Theirs");
            Calls.Fails("editor.refresh", null, "app.stop");
            EditorDouble.SetPlaying(false);
            File.WriteAllText(Town, "<<<<<<< HEAD\nOurs\n=======\nTheirs\n>>>>>>> other");
            Calls.Fails("editor.refresh", null, "merge conflicts");
            File.Delete(Town);
            Calls.Fails("editor.refresh", null, "is gone");
            Calls.Ok("asset.delete", new { path = Town });
            Calls.Ok("editor.refresh");
        }

        [Test]
        static void PrefabModeIsRefusedOnlyWithUnsavedWork()
        {
            const string car = "Assets/Car.prefab";
            Samples.Scene(Town);
            Samples.Prefab(car);
            Calls.Ok("prefab.open", new { path = car });
            File.WriteAllText(car, "first");
            Calls.Ok("editor.refresh");

            Calls.Ok("gameobject.create");
            File.WriteAllText(car, "second");
            Calls.Fails("editor.refresh", null, "prefab.save")["changedOnDisk"].Is(new[] { car });
            Calls.Ok("prefab.save");
            Calls.Ok("editor.refresh");

            Calls.Ok("gameobject.create");
            File.WriteAllText(Town, "Theirs");
            Calls.Fails("editor.refresh", null, "prefab.close");
        }
    }
}
