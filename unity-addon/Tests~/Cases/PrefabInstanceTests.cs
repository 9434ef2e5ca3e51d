using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class PrefabInstanceTests
    {
        const string Car = "Assets/Sandbox/Car.prefab";

        static void MakeTaxiWithASign()
        {
            Samples.Prefab(Car);
            Calls.Ok("prefab.instantiate", new { path = Car, name = "Taxi", x = 5 });
            Calls.Ok("gameobject.create", new { name = "Sign", parent = "Taxi" });
        }

        [Test]
        static void ApplyWritesTheOverridesToThePrefab()
        {
            MakeTaxiWithASign();
            Calls.Ok("prefab.apply", new { name = "Taxi" }).Is(new { success = true, path = "Taxi", prefab = Car, hadOverrides = true });
            Calls.Ok("debug.hierarchy", new { scene = Car }).Is("▶ Car\n  ▶ Wheel\n  ▶ Sign\n");
            Calls.Ok("prefab.apply", new { name = "Taxi" })["hadOverrides"].Is(false);
        }

        [Test]
        static void RevertDropsTheOverridesInOneUndoStep()
        {
            MakeTaxiWithASign();
            Calls.Ok("prefab.revert", new { name = "Taxi" })["hadOverrides"].Is(true);
            Calls.Ok("debug.hierarchy").Is("▶ Taxi\n  ▶ Wheel\n");
            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: prefab.revert" });
            Calls.Ok("debug.hierarchy").Is("▶ Taxi\n  ▶ Wheel\n  ▶ Sign\n");
        }

        [Test]
        static void BothNeedTheRootOfAnInstanceInEditMode()
        {
            MakeTaxiWithASign();
            Samples.Object("Rock");
            foreach (var tool in new[] { "prefab.apply", "prefab.revert" })
            {
                Calls.Fails(tool, new { name = "Wheel" }, "only part of the instance 'Taxi'");
                Calls.Fails(tool, new { name = "Rock" }, "not a prefab instance");
                EditorDouble.SetPlaying(true);
                Calls.Fails(tool, new { name = "Taxi" }, "Play mode");
                EditorDouble.SetPlaying(false);
            }
        }

        [Test]
        static void ApplyRefusesWhatUnityCouldNotSaveOrWouldAskAbout()
        {
            MakeTaxiWithASign();
            var taxi = GameObject.Find("Taxi");
            Calls.Ok("prefab.open", new { path = Car });
            Calls.Ok("gameobject.create");
            Calls.Fails("prefab.apply", new { name = ObjectIds.Of(taxi) }, "unsaved changes");
            Calls.Ok("prefab.close", new { saveChanges = false });
            taxi.AddMissingScript();
            Calls.Fails("prefab.apply", new { name = "Taxi" }, "missing script");
            PrefabUtility.InstantiatePrefab(Samples.Prefab("Assets/Tree.fbx"), taxi.scene);
            Calls.Fails("prefab.apply", new { name = "Tree" }, "is a model");
        }

        [Test]
        static void ApplyChangesTheInstancesSceneToo()
        {
            Samples.Scene("Assets/Town.unity");
            MakeTaxiWithASign();
            Confined.Sandbox.Refuses("prefab.apply", new { name = "Taxi" }, "Assets/Town.unity");
        }
    }
}
