using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate.Tests
{
    static class ComponentTests
    {
        [Test]
        static void AddTakesAShortNameAndReportsARefusal()
        {
            var ship = Samples.Object("Ship");
            Calls.Ok("component.add", new { gameObject = "Ship", type = "RIGIDBODY" })["component"].Is("Rigidbody");
            Calls.Fails("component.add", new { gameObject = "Ship", type = "UnityEngine.Rigidbody" }, "did not add");
            Calls.Fails("component.add", new { gameObject = "Ship", type = "Ability" }, "abstract");
            Calls.Fails("component.add", new { gameObject = "Ship", type = "Rigid" }, "Similar: UnityEngine.Rigidbody");
            Undo.PerformUndo();
            Check.Equal(1, ship.GetComponents<Component>().Length);
        }

        [Test]
        static void ASharedTypeNameIsAmbiguousOnlyWhereItMatters()
        {
            Samples.Object("Wall");
            Calls.Fails("component.add", new { gameObject = "Wall", type = "Gate" }, "Several types");
            Calls.Ok("component.add", new { gameObject = "Wall", type = "North.Gate" });
            Calls.Ok("component.get", new { gameObject = "Wall", type = "Gate" })["fullType"].Is("Scenegate.Tests.North+Gate");
        }

        [Test]
        static void RemoveRefusesWhatIsNeeded()
        {
            var ship = Samples.With<Thruster>("Ship").gameObject;
            Calls.Fails("component.remove", new { gameObject = "Ship", type = "Rigidbody" }, "Thruster depends");
            Calls.Fails("component.remove", new { gameObject = "Ship", type = "Transform" }, "needs its Transform");
            Calls.Fails("component.remove", new { gameObject = "Ship", type = "Light" }, "It has Transform, Rigidbody, Thruster");
            Calls.Ok("component.remove", new { gameObject = "Ship", type = "Thruster" });
            Check.True(ship.GetComponent<Thruster>() == null, "no thruster");
            Undo.PerformUndo();
            Check.True(ship.GetComponent<Thruster>() != null, "the thruster back");
        }

        [Test]
        static void AnIndexChoosesAmongComponentsOfOneType()
        {
            var first = Samples.With<BoxCollider>("Crate");
            var second = first.gameObject.AddComponent<BoxCollider>();
            Calls.Fails("component.remove", new { gameObject = "Crate", type = "Collider" }, "Give an 'index'");
            Calls.Fails("component.remove", new { gameObject = "Crate", type = "Collider", index = 2 }, "0 to 1");
            Calls.Ok("component.set", new { gameObject = "Crate", type = "Collider", index = 1, field = "size.x", value = 3 });
            Calls.Ok("component.get", new { gameObject = "Crate", type = "Collider", index = 1 })["fields"]["m_Size"]["x"].Is(3);
            Check.Contains(Calls.Ok("component.get", new { gameObject = "Crate", type = "Collider" }).Warnings[0], "the first was read");
            Calls.Ok("component.remove", new { gameObject = "Crate", type = "Collider", index = 0 });
            Check.True(first == null && second != null, "only the first to go");
        }

        [Test]
        static void AReadRunsNoGetterAndFollowsNoCycle()
        {
            var monster = Samples.With<Monster>("Imp");
            monster.friend = monster;
            monster.effect = new Burn { heat = float.NaN };
            monster.effect.next = monster.effect;
            var fields = Calls.Ok("component.get", new { gameObject = "Imp", type = "Monster" })["fields"];
            fields["friend"].Is(new { name = "Imp", type = "Monster", id = ObjectIds.Of(monster), path = "Imp" });
            fields["effect"]["next"].Is("(cycle)");
            fields["effect"]["heat"].Is("NaN");
            fields["m_Speed"].Is(1.5);
            Check.True(!fields.Has("m_GameObject") && !fields.Has("Self"), "only the script's data");
            Check.Equal(0, monster.GetterRuns);
        }

        [Test]
        static void ReadingARendererCopiesNoAssetIntoTheScene()
        {
            var cube = GameObject.CreatePrimitive(PrimitiveType.Cube);
            var material = cube.GetComponent<Renderer>().sharedMaterial = Samples.Material("Assets/Red.mat");
            var before = Resources.FindObjectsOfTypeAll<Object>().Length;
            Calls.Ok("component.get", new { gameObject = "Cube", type = "Renderer" })["fields"]["m_Materials"][0]["assetPath"]
                .Is("Assets/Red.mat");
            Calls.Ok("component.get", new { gameObject = "Cube", type = "MeshFilter" })["fields"]["m_Mesh"]["name"].Is("Cube");
            Check.Equal(before, Resources.FindObjectsOfTypeAll<Object>().Length);
            Check.True(
                cube.GetComponent<Renderer>().sharedMaterial == material && !SceneManager.GetActiveScene().isDirty, "an untouched scene");
        }

        [Test]
        static void HugeValuesAreCutWithAWarning()
        {
            var monster = Samples.With<Monster>("Imp");
            monster.rolls = new int[1500];
            monster.title = new string('x', 200000);
            for (var link = 0; link < 100; link++)
            {
                monster.effect = new Effect { next = monster.effect };
            }

            var reply = Calls.Ok("component.get", new { gameObject = "Imp", type = "Monster" });
            Check.Equal(1000, reply["fields"]["rolls"].Count);
            Check.Equal(3, reply.Warnings.Count);
            Check.Contains(reply["fields"]["effect"].ToString(), "(not shown)");
        }

        [Test]
        static void ListSearchesTheTypesThatCanBeAdded()
        {
            Calls.Ok("component.list", new { prefix = "RIGID" }).Is(new[] { "UnityEngine.Rigidbody" });
            Check.Equal(0, Calls.Ok("component.list", new { prefix = "Ability" }).Count);
            var first = Calls.Ok("component.list", new { prefix = "Gate", limit = 1 });
            var second = Calls.Ok("component.list", new { prefix = "Gate", cursor = first["nextCursor"].Text });
            Check.Equal(
                new[] { "Scenegate.Tests.North+Gate", "Scenegate.Tests.South+Gate" },
                new[] { first, second }.Select(page => page["items"][0].Text));
        }
    }
}
