using System.Linq;
using UnityEditor;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate.Tests
{
    static class GameObjectTests
    {
        [Test]
        static void FindCombinesItsSelectors()
        {
            Samples.With<Light>("Cave/Lamp").gameObject.tag = "Enemy";
            Samples.With<Light>("Town/Lamp");
            Samples.Object("Bat").tag = "Enemy";
            Calls.Ok("gameobject.find", new { name = "Lamp" }).Each("path").Is(new[] { "Cave/Lamp", "Town/Lamp" });
            Calls.Ok("gameobject.find", new { tag = "enemy", type = "light" }).Each("path").Is(new[] { "Cave/Lamp" });
            Check.True(Calls.Ok("gameobject.find", new { name = "Cave" })[0].Has("children"), "children by default");
            Check.True(!Calls.Ok("gameobject.find", new { name = "Cave", depth = 0 })[0].Has("children"), "none at depth 0");
            Calls.Fails("gameobject.find", new { tag = "Boss" }, "one of Untagged");
        }

        [Test]
        static void FindMentionsInactiveMatches()
        {
            Samples.Object("Menu/Title").transform.parent.gameObject.SetActive(false);
            var hidden = Calls.Ok("gameobject.find", new { name = "Title" });
            Check.Equal(0, hidden.Count);
            Check.Contains(hidden.Warnings[0], "includeInactive");
            Check.Equal(1, Calls.Ok("gameobject.find", new { name = "Title", includeInactive = true }).Count);
        }

        [Test]
        static void LongListsArePagedAndSaySo()
        {
            Enumerable.Range(0, 1002).ToList().ForEach(index => new GameObject("Tree" + index));
            var bare = Calls.Ok("gameobject.find");
            Check.Equal(1000, bare.Count);
            Check.Contains(bare.Warnings[0], "1000 of 1002");
            Calls.Ok("gameobject.find", new { cursor = "1000", limit = 1 })["items"].Each("name").Is(new[] { "Tree1000" });

            var page = Calls.Ok("gameobject.getAll", new { maxCount = 2 });
            page["total"].Is(1002);
            Calls.Ok("gameobject.getAll", new { limit = 1, cursor = page["nextCursor"].Text })["objects"].Each("name")
                .Is(new[] { "Tree2" });
        }

        [Test]
        static void GetAllFiltersFlatRows()
        {
            var pilot = Samples.Object("SHIP/Pilot");
            pilot.transform.position = new Vector3(1.5f, 2, 3);
            pilot.transform.parent.gameObject.SetActive(false);
            Samples.Object("Island");
            Calls.Ok("gameobject.getAll")["objects"][1].Is(new
            {
                name = "Pilot", id = ObjectIds.Of(pilot), path = "SHIP/Pilot", tag = "Untagged", layer = "Default",
                active = false, x = 1.5, y = 2, z = 3, parent = "SHIP",
            });
            Calls.Ok("gameobject.getAll", new { activeOnly = true })["objects"].Each("name").Is(new[] { "Island" });
            Calls.Ok("gameobject.getAll", new { rootOnly = true })["objects"].Each("name").Is(new[] { "SHIP", "Island" });
            var filtered = Calls.Ok("gameobject.getAll", new { nameFilter = "ship", includePosition = false })["objects"];
            Check.True(filtered.Count == 1 && !filtered[0].Has("x"), "one row without a position");
        }

        [Test]
        static void GetDataGoesToADepthWithOrWithoutComponents()
        {
            Samples.With<Light>("A/B/C");
            Calls.Ok("gameobject.getData", new { name = "A" })["children"][0]["children"][0]["components"]
                .Is(new[] { "Transform", "Light" });
            var child = Calls.Ok("gameobject.getData", new { name = "A", depth = 1, includeComponents = false })["children"][0];
            Check.True(!child.Has("children") && !child.Has("components"), "a bare child");
        }

        [Test]
        static void CreateIsOneUndoStep()
        {
            Samples.Object("Shelf").transform.position = new Vector3(10, 0, 0);
            var row = Calls.Ok(
                "gameobject.create", new { name = "Box", primitive = "Cube", parent = "Shelf", position = new { x = 1.5, y = 2 } });
            row["path"].Is("Shelf/Box");
            row["position"].Is(new { x = 1.5, y = 2, z = 0 });
            row["components"].Is(new[] { "Transform", "MeshFilter", "MeshRenderer", "BoxCollider" });
            Check.Equal(-8.5, GameObject.Find("Box").transform.localPosition.x);
            Check.True(SceneManager.GetActiveScene().isDirty, "a dirty scene");

            Undo.PerformUndo();
            Calls.Ok("debug.hierarchy").Is("▶ Shelf\n");
            Undo.PerformRedo();
            Calls.Ok("transform.getPosition", new { name = "Shelf/Box" })["x"].Is(1.5);
        }

        [Test]
        static void ABadCreateLeavesNothing()
        {
            Calls.Fails("gameobject.create", new { parent = "Nowhere" }, "No object");
            Calls.Fails("gameobject.create", new { position = new { left = 1 } }, "{x, y, z}");
            Check.Equal(0, SceneManager.GetActiveScene().rootCount);
        }

        [Test]
        static void DestroyAndDeleteCanBeUndone()
        {
            Samples.Object("House/Door").SetActive(false);
            foreach (var tool in new[] { "gameobject.destroy", "gameobject.delete" })
            {
                Calls.Ok(tool, new { name = "House" })["destroyed"].Is("House");
                Check.Equal(0, SceneManager.GetActiveScene().rootCount);
                Undo.PerformUndo();
                Calls.Ok("debug.hierarchy").Is("▶ House\n  ▷ Door\n");
            }
        }

        [Test]
        static void SetActiveSwitchesAnObjectBackOn()
        {
            var door = Samples.Object("House/Door");
            Calls.Ok("gameobject.setActive", new { name = "Door", active = false })
                .Is(new { success = true, name = "Door", active = false });
            Calls.Ok("gameobject.setActive", new { name = "House", active = false });
            Check.Contains(Calls.Ok("gameobject.setActive", new { name = "Door" }).Warnings[0], "parents is inactive");
            Check.True(door.activeSelf, "the door to be on");
            Undo.PerformUndo();
            Check.True(!door.activeSelf, "the door to be off again");
        }

        [Test]
        static void SetParentKeepsTheWorldOrTheLocalPosition()
        {
            var cup = Samples.Object("Cup").transform;
            Samples.Object("Tray").transform.position = new Vector3(5, 0, 0);
            Calls.Ok("gameobject.setParent", new { child = "Cup", parent = "Tray" })["path"].Is("Tray/Cup");
            Check.Equal(0, cup.position.x);
            Undo.PerformUndo();
            Calls.Ok("gameobject.setParent", new { child = "Cup", parent = "Tray", worldPositionStays = false });
            Check.Equal(5, cup.position.x);

            Calls.Fails("gameobject.setParent", new { child = "Cup", parent = "Table" }, "No object");
            Calls.Fails("gameobject.setParent", new { child = "Tray", parent = "Cup" }, "own children");
            Check.Equal("Tray", cup.parent.name);
            Calls.Ok("gameobject.setParent", new { child = "Cup" })["path"].Is("Cup");
        }

        [Test]
        static void ModifySetsNameTagAndLayerTogether()
        {
            var target = Samples.Object("Old");
            Calls.Fails("gameobject.modify", new { name = "Old", newName = "New", layer = "Lava" }, "one of Default");
            Calls.Fails("gameobject.modify", new { name = "Old", layer = 32 }, "0 to 31");
            Calls.Ok("gameobject.modify", new { name = "Old", newName = "New", tag = "Player", layer = "ui" });
            Check.Equal(new object[] { "New", "Player", 5 }, new object[] { target.name, target.tag, target.layer });
            Calls.Ok("gameobject.modify", new { name = "New", layer = 9 })["layer"].Is("9");
            Undo.PerformUndo();
            Undo.PerformUndo();
            Check.Equal(new object[] { "Old", "Untagged", 0 }, new object[] { target.name, target.tag, target.layer });
        }

        [Test]
        static void DuplicateCopiesTheTreeAndKeepsTheSelection()
        {
            var door = Samples.Object("Street/House/Door");
            Selection.objects = new Object[] { door };
            var copy = Calls.Ok("gameobject.duplicate", new { name = "House", newName = "Shop" });
            copy["children"][0]["path"].Is("Street/Shop/Door");
            Check.True(Selection.activeGameObject == door, "the user's selection");
            Undo.PerformUndo();
            Check.Equal(1, GameObject.Find("Street").transform.childCount);
        }

        [Test]
        static void PositionAndRotationAreInWorldSpaceAndScaleIsLocal()
        {
            var moon = Samples.Object("Planet/Moon").transform;
            Calls.Ok("transform.setScale", new { name = "Planet", x = 2, y = 4, z = 2 })["scale"].Is(new { x = 2, y = 4, z = 2 });
            Calls.Ok("transform.setPosition", new { name = "Moon", x = 1, y = 2, z = 3 });
            Calls.Ok("transform.setPosition", new { name = "Moon", y = 0.5 })["position"].Is(new { x = 1, y = 0.5, z = 3 });
            Check.Equal(new Vector3(0.5f, 0.125f, 1.5f), moon.localPosition);
            Calls.Ok("transform.getPosition", new { name = "Moon" }).Is(new { success = true, x = 1, y = 0.5, z = 3 });
            Calls.Ok("transform.getScale", new { name = "Moon" }).Is(new { success = true, x = 1, y = 1, z = 1 });

            Calls.Ok("transform.setRotation", new { name = "Planet", y = 90 });
            Calls.Ok("transform.getRotation", new { name = "Moon" }).Is(new { success = true, x = 0, y = 90, z = 0 });
            Calls.Ok("transform.setRotation", new { name = "Moon", x = 10, z = 30 })["rotation"].Is(new { x = 10, y = 90, z = 30 });
            Undo.PerformUndo();
            Check.Equal(Quaternion.identity, moon.localRotation);
        }
    }
}
