using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    static class MissingScriptTests
    {
        const string Car = "Assets/Car.prefab";
        const string Missing = "(missing script)";

        [Test]
        static void TheyAreRemovedByTheNameThatReadsGiveThem()
        {
            var crate = Samples.Object("Crate");
            Calls.Fails("component.remove", new { gameObject = "Crate", type = Missing }, "no missing script");
            crate.AddMissingScript();
            crate.AddMissingScript();
            Calls.Fails("component.remove", new { gameObject = "Crate", type = Missing, index = 0 }, "all at once");

            var removal = Calls.Ok("component.remove", new { gameObject = "Crate", type = "MissingScript" });
            removal["removed"].Is(2);
            Check.Contains(removal.Warnings.Single(), "Undo");
            Check.Equal(1, crate.GetComponents<Component>().Length);
            Calls.Ok("scene.getActive")["isDirty"].Is(true);
        }

        [Test]
        static void ARollbackDoesNotClaimToRestoreThem()
        {
            Samples.Object("Crate").AddMissingScript();
            var commands = new[] { Command("component.remove", new { gameObject = "Crate", type = Missing }), Failing };
            Calls.Fails("batch.execute", new { commands, atomic = true }, "cannot restore command 1");
        }

        [Test]
        static void ThoseOfAPrefabOrOfAFailedCompileStay()
        {
            Samples.Prefab(Car).AddMissingScript();
            Calls.Ok("prefab.instantiate", new { path = Car });
            Calls.Fails("component.remove", new { gameObject = "Car", type = Missing }, "prefab.open");

            Samples.Object("Crate").AddMissingScript();
            File.WriteAllText("Assets/A.cs", "#error broken");
            Calls.Send("editor.refresh");
            Calls.Fails("component.remove", new { gameObject = "Crate", type = Missing }, "compile errors");
        }

        [Test]
        static void AutoSaveWaitsUntilThePrefabCanBeSaved()
        {
            EditorDouble.AutoSavesPrefabs = true;
            var prefab = Samples.Prefab(Car);
            prefab.AddMissingScript();
            prefab.transform.GetChild(0).gameObject.AddMissingScript();

            Check.Contains(Calls.Ok("prefab.open", new { path = Car }).Warnings.Single(), "Car, Car/Wheel");
            Check.Contains(Calls.Ok("gameobject.create", new { name = "Door" }).Warnings.Single(), "Auto Save");
            Calls.Ok("component.remove", new { gameObject = "Wheel", type = Missing });
            Calls.Fails("prefab.save", null, "missing script");
            Check.Equal(1, AssetDatabase.LoadAssetAtPath<GameObject>(Car).transform.childCount);

            Calls.Ok("component.remove", new { gameObject = "Car", type = Missing });
            EditorDouble.Tick();
            Check.Equal(2, AssetDatabase.LoadAssetAtPath<GameObject>(Car).transform.childCount);
        }

        [Test]
        static void AutoSaveWaitsWhenAChangeBringsOneIn()
        {
            EditorDouble.AutoSavesPrefabs = true;
            Samples.Prefab(Car);
            Samples.Prefab("Assets/Trailer.prefab").AddMissingScript();
            Check.Equal(0, Calls.Ok("prefab.open", new { path = Car }).Warnings.Count);
            Check.Contains(Calls.Ok("prefab.instantiate", new { name = "Trailer" }).Warnings.Single(), "Car/Trailer");

            Calls.Ok("editor.undo");
            EditorDouble.Tick();
            Check.True(!PrefabStageUtility.GetCurrentPrefabStage().scene.isDirty, "Auto Save to work again");
        }

        [Test]
        static void AutoSaveWaitsForAVariantsMissingParent()
        {
            EditorDouble.AutoSavesPrefabs = true;
            var parent = Samples.Prefab(Car);
            Calls.Ok("prefab.instantiate", new { path = Car });
            Calls.Ok("prefab.create", new { source = "Car", path = "Assets/Taxi.prefab" });
            Object.DestroyImmediate(parent);

            Calls.Ok("prefab.open", new { name = "Taxi" });
            Check.Contains(Calls.Ok("gameobject.create").Warnings.Single(), "parent prefab is missing");
        }
    }
}
