using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenegate.Tests
{
    static class PrefabTests
    {
        const string Car = "Assets/Prefabs/Car.prefab";

        [Test]
        static void CreateSavesTheTreeAndNeverOverwrites()
        {
            Samples.Object("Car/Wheel");
            Calls.Ok("prefab.create", new { source = "Car" })
                .Is(new { success = true, path = "Assets/Car.prefab", name = "Car", error = (string)null });
            Calls.Ok("prefab.create", new { source = "Car", path = "Assets/Prefabs/Car" })["path"].Is(Car);
            Calls.Ok("debug.hierarchy", new { scene = Car }).Is("▶ Car\n  ▶ Wheel\n");
            Calls.Fails("prefab.create", new { source = "Wheel", path = Car }, "already exists");
            Calls.Fails("prefab.create", new { source = ObjectIds.Of(new GameObject("../Out")) }, "cannot name an asset");
            Samples.Object("Broken").AddMissingScript();
            Calls.Fails("prefab.create", new { source = "Broken" }, "missing script");
        }

        [Test]
        static void InstantiateNamesAndPlacesAnInstance()
        {
            Samples.Prefab(Car).transform.position = new Vector3(0, 7, 0);
            Calls.Ok("prefab.instantiate", new { name = "Car", newName = "Taxi" })["position"].Is(new { x = 0, y = 7, z = 0 });
            Calls.Ok("prefab.instantiate", new { path = Car, name = "Van", x = 1, y = 2, z = 3 })["prefab"].Is(Car);
            var van = GameObject.Find("Van");
            Check.Equal(new Vector3(1, 2, 3), van.transform.position);
            Check.True(
                PrefabUtility.RecordedOverrides.SetEquals(new Object[] { GameObject.Find("Taxi"), van, van.transform }),
                "the changes to be overrides");
            Undo.PerformUndo();
            Calls.Ok("debug.hierarchy").Is("▶ Taxi\n  ▶ Wheel\n");
            Calls.Fails("gameobject.setParent", new { child = "Wheel" }, "cannot be rearranged");
        }

        [Test]
        static void InPrefabModeToolsEditThePrefabAlone()
        {
            Samples.Prefab(Car);
            Samples.Prefab("Assets/Trailer.prefab");
            var spare = Samples.Object("Wheel");
            Calls.Ok("prefab.open", new { name = "Car" }).Is(new { success = true, path = Car, name = "Car" });
            Calls.Ok("gameobject.destroy", new { name = "Wheel" });
            Calls.Fails("gameobject.destroy", new { name = "Wheel" }, "Prefab Mode");
            Calls.Fails("gameobject.destroy", new { name = "Car" }, "root of the prefab");
            Calls.Fails("prefab.instantiate", new { path = Car }, "cannot hold itself");
            Calls.Ok("gameobject.create", new { name = "Door" })["path"].Is("Car/Door");
            Calls.Ok("prefab.instantiate", new { name = "Trailer" })["path"].Is("Car/Trailer");
            Check.True(spare != null, "the scene's own wheel to remain");

            Calls.Ok("prefab.save")["path"].Is(Car);
            Check.Equal(2, AssetDatabase.LoadAssetAtPath<GameObject>(Car).transform.childCount);
            Calls.Ok("prefab.close")["closed"].Is(Car);
            Calls.Ok("debug.hierarchy").Is("▶ Wheel\n");
        }

        [Test]
        static void CloseSavesUnlessToldToDrop()
        {
            Samples.Prefab(Car);
            foreach (var saveChanges in new[] { false, true })
            {
                Calls.Ok("prefab.open", new { path = Car });
                Calls.Ok("gameobject.destroy", new { name = "Wheel" });
                Calls.Ok("prefab.close", new { saveChanges });
                Calls.Ok("gameobject.getData", new { name = "Car", scene = Car })["childCount"].Is(saveChanges ? 0 : 1);
            }

            Calls.Fails("prefab.close", null, "No prefab is open");
            Calls.Fails("prefab.save", null, "No prefab is open");
        }

        [Test]
        static void NothingLeavesAPrefabThatHasUnsavedChanges()
        {
            Samples.Scene("Assets/Town.unity");
            Samples.Prefab(Car);
            Samples.Prefab("Assets/Bus.prefab");
            Calls.Ok("prefab.open", new { path = Car });
            Calls.Ok("gameobject.create");
            Calls.Ok("scene.getActive")["isDirty"].Is(false);
            Calls.Ok("prefab.open", new { path = Car });
            Calls.Fails("prefab.open", new { name = "Bus" }, "unsaved changes");
            Calls.Fails("scene.open", new { name = "Town", discardChanges = true }, "unsaved changes");
            Calls.Fails("asset.delete", new { path = "Assets/Prefabs" }, "unsaved changes");
            Check.Contains(Calls.Ok("scene.save").Warnings[0], "prefab.save");
            Check.Equal(2, PrefabStageUtility.GetCurrentPrefabStage().prefabContentsRoot.transform.childCount);
        }
    }
}
