using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class AddressingTests
    {
        [Test]
        static void AnAmbiguousChangeListsTheCandidatesAndTheirIdsResolveIt()
        {
            var (left, right) = (Samples.Object("Left/Hand"), Samples.Object("Right/Hand"));
            var refusal = Calls.Fails("gameobject.destroy", new { name = "Hand" }, "2 objects match");
            Check.Equal("invalid-arguments", refusal.Code);
            refusal["candidates"].Each("path").Is(new[] { "Left/Hand", "Right/Hand" });
            Check.True(left != null && right != null, "both to remain");

            Calls.Ok("gameobject.destroy", new { name = refusal["candidates"][1]["id"].Text });
            Check.True(left != null && right == null, "only the second to go");
        }

        [Test]
        static void AnAmbiguousReadPrefersTheRootAndWarns()
        {
            Samples.Object("Body/Hand");
            Samples.Object("Hand");
            var reply = Calls.Ok("gameobject.getData", new { name = "Hand" });
            reply["path"].Is("Hand");
            Check.Contains(reply.Warnings[0], "2 objects match");
        }

        [Test]
        static void APathMayBeWholeAnchoredOrATail()
        {
            Samples.Object("Robot/Arm/Hand");
            new GameObject("Hand").transform.SetParent(new GameObject("Arm").transform);
            Samples.Object("Robot/Leg/Foot");
            Calls.Ok("gameobject.modify", new { name = "Arm/Hand", tag = "Enemy" })["path"].Is("Arm/Hand");
            Calls.Ok("gameobject.modify", new { name = "/Arm", tag = "Enemy" })["path"].Is("Arm");
            Calls.Ok("gameobject.modify", new { name = "Leg/Foot", tag = "Enemy" })["path"].Is("Robot/Leg/Foot");
            Calls.Fails("gameobject.modify", new { name = "eg/Foot", tag = "Enemy" }, "No object");
        }

        [Test]
        static void NamesMayHoldSlashesDigitsSpacesAndAnyScript()
        {
            foreach (var name in new[] { "On/Off", "123", "Tail ", "プレイヤー 🎮", "id:card" })
            {
                var target = new GameObject(name);
                Calls.Ok("gameobject.setActive", new { name, active = false });
                Check.True(!target.activeSelf, name + " to be off");
            }
        }

        [Test]
        static void OnlyAReadForgivesLetterCase()
        {
            Samples.Object("ITEM");
            Calls.Ok("gameobject.getData", new { name = "item" })["name"].Is("ITEM");
            Calls.Fails("gameobject.destroy", new { name = "item" }, "Similar: ITEM");
        }

        [Test]
        static void AnIdIsTextThatSurvivesTheRoundTrip()
        {
            Samples.Object("First");
            Samples.Object("Second");
            foreach (var row in Calls.Ok("gameobject.getAll")["objects"].Items)
            {
                Calls.Ok("gameobject.getData", new { name = row["id"].Text })["name"].Is(row["name"].Text);
#if UNITY_6000_4_OR_NEWER
                Check.True(ulong.Parse(row["id"].Text.Substring("id:".Length)) > 1UL << 53, "an id too large for a double");
#endif
            }
        }

        [Test]
        static void AnIdSentAsANumberIsRefused()
        {
            Samples.With<Monster>("Imp");
            Calls.Fails(
                "component.set", new { gameObject = "Imp", type = "Monster", field = "prey", value = 568105584918935294 }, "as a string");
        }

        [Test]
        static void AStaleIdSaysHowToGetANewOne()
        {
            var name = Calls.Ok("gameobject.create")["id"].Text;
            Undo.PerformUndo();
            Calls.Fails("gameobject.destroy", new { name }, "get a new one");
        }

        [Test]
        static void ObjectsKeptAcrossScenesAreFound()
        {
            EditorDouble.SetPlaying(true);
            Object.DontDestroyOnLoad(Samples.Object("Music"));
            Calls.Ok("gameobject.find", new { name = "Music" }).Each("name").Is(new[] { "Music" });
            Calls.Ok("debug.hierarchy", new { scene = "DontDestroyOnLoad" }).Is("▶ Music\n");
        }

        [Test]
        static void APrefabAssetIsNotChangedThroughItsId()
        {
            Samples.Prefab("Assets/Car.prefab");
            var name = Calls.Ok("gameobject.find", new { name = "Wheel", scene = "Assets/Car.prefab" })[0]["id"].Text;
            Calls.Fails("gameobject.destroy", new { name }, "prefab.open");
        }
    }
}
