using System.IO;
using System.Linq;
using System.Threading.Tasks;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>The gateway's history: the values that the add-on gives it, and a revert of an open scene.</summary>
    static class HistoryTests
    {
        const string Town = "Assets/Town.unity";

        static Node LastChange => Calls.Gateway.Run("changes --json")["changes"].Items.Last();

        static Node Revert(string id)
        {
            var revert = Task.Run(() => Calls.Gateway.Run($"revert {id} --confirm --json"));
            Calls.TickUntil(() => revert.IsCompleted, "the revert to end");
            return revert.Result;
        }

        [Test]
        static void AnObjectsChangeIsListedWithItsFileAndItsValues()
        {
            Samples.Scene(Town, "House", "Street");
            Calls.Ok("component.add", new { gameObject = "House", type = "Rigidbody" });
            var commands = new[]
            {
                Command("transform.setPosition", new { name = "House", x = 2 }),
                Command("component.set", new { gameObject = "House", type = "Rigidbody", field = "mass", value = 5 }),
                Command("gameobject.setActive", new { name = "House", active = false }),
                Command("gameobject.setParent", new { child = "House", parent = "Street" }),
            };
            Calls.Ok("batch.execute", new { commands });

            var unsaved = LastChange["unsaved"];
            unsaved.Each("object").Is(Enumerable.Repeat("House", 4));
            unsaved.Each("file").Is(Enumerable.Repeat(Town, 4));
            unsaved.Each("before").Is(new object[] { new { x = 0, y = 0, z = 0 }, 1, true, "House" });
            unsaved.Each("after").Is(new object[] { new { x = 2, y = 0, z = 0 }, 5, false, "Street/House" });
        }

        [Test]
        static void ALongValueIsLeftOut()
        {
            Samples.Object("House");
            Calls.Ok("gameobject.modify", new { name = "House", newName = new string('x', 3000) });
            var change = LastChange["unsaved"][0];
            change["object"].Is("House");
            Check.True(!change.Has("before") && !change.Has("after"), "no values");
        }

        [Test]
        static void ARevertSparesUnsavedWorkAndThenReloadsTheSceneWithNoDialog()
        {
            // The double takes a scene's text for the name of its one object.
            Samples.Scene(Town);
            File.WriteAllText(Town, "Old");
            Calls.Ok("editor.refresh");
            Calls.Ok("gameobject.create", new { name = "New" });
            Calls.Ok("scene.save");
            var id = LastChange["id"].Text;

            Calls.Ok("gameobject.create", new { name = "Unsaved" });
            Check.Contains(Revert(id)["obstacles"][0].Text, Town + " has unsaved changes");
            Check.Equal(new[] { "Old", "New", "Unsaved" }, EditorTests.RootNames);

            Calls.Ok("scene.open", new { path = Town, discardChanges = true });
            Check.Contains(Revert(id)["warnings"].ToString(), "was reloaded");
            Check.Equal("Old", File.ReadAllText(Town));
            Check.Equal(new[] { "Old" }, EditorTests.RootNames);
        }
    }
}
