using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    static class WritePathTests
    {
        const string Inside = "Assets/Sandbox/Yard.unity";
        const string Outside = "Assets/Town.unity";

        static readonly Confined Sandbox = Confined.Sandbox;

        static object Setting(string type, string field, object value) => new { gameObject = "Toy", type, field, value };

        static object List(string glob, params string[] exempt) => new { paths = new[] { glob }, exempt };

        /// <summary>House is outside. Toy is inside, in the active scene.</summary>
        static void OpenBothScenes()
        {
            Samples.Scene(Outside, "House");
            Calls.Ok("scene.create", new { path = Inside, mode = "Additive", empty = true });
            Samples.Object("Toy");
        }

        [Test]
        static void AMoveNeedsTheScenesOfTheChildAndOfItsNewParent()
        {
            OpenBothScenes();
            Sandbox.Refuses("gameobject.setParent", new { child = "Toy", parent = "House" }, Outside);
            Sandbox.Refuses("gameobject.setParent", new { child = "House", parent = "Toy" }, Outside);
            Sandbox.Refuses("gameobject.create", new { parent = "House" }, Outside);
            UnityDouble.EditorDouble.SetPlaying(true);
            Sandbox.Refuses("component.set", Setting("Transform", "parent", "House"), Outside);
        }

        [Test]
        static void SaveAllWritesNoSceneUnlessItMayWriteAll()
        {
            OpenBothScenes();
            Sandbox.Ok("gameobject.create");
            Sandbox.Refuses("scene.saveAll", null, Outside);
            Sandbox.Ok("scene.save");
        }

        [Test]
        static void ASceneWithNoFileMatchesNothingUntilItIsSaved()
        {
            Confined.To("**").Refuses("gameobject.create", null, "");
            Calls.Ok("gameobject.create");
            Sandbox.Refuses("scene.create", new { path = Inside, discardChanges = true }, "");
            Sandbox.Ok("scene.save", new { path = Inside });
            Sandbox.Ok("gameobject.create");
        }

        [Test]
        static void UnsavedWorkOutsideIsNeitherDroppedNorSavedElsewhere()
        {
            Samples.Prefab("Assets/Car.prefab");
            Samples.Scene(Outside);
            Calls.Ok("gameobject.create");
            Sandbox.Refuses("scene.save", new { path = Inside }, Outside);
            Sandbox.Refuses("scene.create", new { path = Inside, discardChanges = true }, Outside);
            Sandbox.Ok("prefab.open", new { name = "Car" });
            Calls.Ok("gameobject.create");
            Sandbox.Refuses("prefab.close", new { saveChanges = false }, "Assets/Car.prefab");
            Calls.Ok("prefab.save");
            Sandbox.Ok("prefab.close");
        }

        [Test]
        static void InPrefabModeThePrefabCountsAndAnIdDoesNotReachPastIt()
        {
            Samples.Scene(Outside, "House");
            var house = ObjectIds.Of(GameObject.Find("House"));
            Sandbox.Ok("prefab.create", new { source = house, path = "Assets/Sandbox/" });
            Check.True(!SceneManager.GetActiveScene().isDirty, "the source's scene to be unchanged");
            Sandbox.Ok("prefab.open", new { name = "House" });
            Sandbox.Ok("gameobject.create", new { name = "Door" });
            Sandbox.Refuses("gameobject.destroy", new { name = house }, Outside);
            Sandbox.Refuses("gameobject.setParent", new { child = "Door", parent = house }, Outside);
            Sandbox.Ok("prefab.close");
        }

        [Test]
        static void ASetterOfUnknownReachIsRefusedAndItsSavedFieldIsNot()
        {
            Samples.Scene(Inside);
            Samples.Material("Assets/Red.mat");
            var monster = Samples.With<Monster>("Toy");
            monster.gameObject.AddComponent<MeshRenderer>();
            monster.gameObject.AddComponent<Rigidbody>();
            Sandbox.Refuses("component.set", Setting("MeshRenderer", "sharedMaterial", "Assets/Red.mat"), "");
            Sandbox.Send("component.set", Setting("Monster", "skin.m_Shader", null)).Failed("no serialized field");
            Sandbox.Ok("component.set", Setting("MeshRenderer", "m_Materials[0]", "Assets/Red.mat"));
            Sandbox.Ok("component.set", Setting("Rigidbody", "constraints", "FreezeRotation"));

            UnityDouble.EditorDouble.SetPlaying(true);
            Sandbox.Refuses("component.set", Setting("Monster", "Speed", 2), "");
            Sandbox.Ok("component.set", Setting("Monster", "m_Speed", 2));
            Check.Equal(0, monster.SetterRuns);
        }

        [Test]
        static void AFolderMustBeCoveredWithAllBelowItAtBothEnds()
        {
            Samples.Material("Assets/Sandbox/Old/Red.mat");
            var move = new { source = "Assets/Sandbox/Old", destination = "Assets/New" };
            Confined.To("assets/sandbox/*").Refuses("asset.delete", new { path = move.source }, move.source);
            Confined.To("assets/sandbox/**", "assets/*").Refuses("asset.move", move, move.destination);
            Confined.To("assets/*").Refuses("asset.copy", move, move.destination);
            Confined.To("assets/sandbox/**", "assets/new/**").Ok("asset.move", move);
        }

        [Test]
        static void AMetaGoesWithItsFileAndDotsLeadNowhere()
        {
            object Write(string path) => new { path, content = "", refresh = false };
            Confined.To("assets/*.txt").Ok("script.write", Write("Assets/A.txt.meta"));
            Confined.To("assets/*.meta").Refuses("script.write", Write("Assets/B.txt.meta"), "Assets/B.txt.meta");
            Sandbox.Refuses("script.write", Write("Assets/Sandbox/../C.txt"), "Assets/Sandbox/../C.txt");
        }

        [Test]
        static void AWriteImportsOnlyItsOwnFile()
        {
            File.WriteAllText(Project.PathOf("Assets/Other.txt"), "");
            Sandbox.Ok("script.write", new { path = "Assets/Sandbox/Notes.txt", content = "" });
            Check.Equal(new[] { "Assets/Sandbox", "Assets/Sandbox/Notes.txt" }, AssetFinder.Search(null, null, "Assets"));
        }

        [Test]
        static void APathThroughALinkIsRefused()
        {
            Samples.Material("Assets/Sandbox/Red.mat");
            var links = new[] { (Name: "Link", Target: Scratch.Folder("elsewhere")), (Name: "Loose.txt", Target: "../Gone.txt") };
            foreach (var link in links)
            {
                using var making = Process.Start("ln", $"-s \"{link.Target}\" Assets/Sandbox/{link.Name}");
                making.WaitForExit();
            }

            Sandbox.Refuses("material.create", new { path = "Assets/Sandbox/Link/A.mat" }, "Assets/Sandbox/Link/A.mat");
            Sandbox.Refuses(
                "script.write", new { path = "Assets/Sandbox/Loose.txt", content = "", overwrite = true }, "Assets/Sandbox/Loose.txt");
            Check.Contains(Sandbox.Refuses("asset.delete", new { path = "Assets/Sandbox" }, "Assets/Sandbox").Error, "link");
        }

        [Test]
        static void ASaveOfTheWholeProjectLeavesAssetsOutsideUnsaved()
        {
            static void SaveEverything(Scene scene) => AssetDatabase.SaveAssets();
            Samples.Scene(Inside);
            var materials = new[] { Samples.Material("Assets/Sandbox/Mine.mat"), Samples.Material("Assets/Theirs.mat") }.ToList();
            materials.ForEach(EditorUtility.SetDirty);
            EditorSceneManager.sceneSaved += SaveEverything;
            Sandbox.Send("scene.save");
            EditorSceneManager.sceneSaved -= SaveEverything;
            Check.Equal(new[] { false, true }, materials.Select(EditorUtility.IsDirty));

            AssetDatabase.SaveAssets();
            Check.True(!EditorUtility.IsDirty(materials[1]), "the user's own save to work");
        }

        [Test]
        static void EveryListMustAgreeAndEachExemptsOnlyForItself()
        {
            var both = new Confined(new[] { List("assets/a/**", "game.ping", "asset.createFolder"), List("assets/*/b/**", "game.ping") });
            both.Ok("game.ping");
            both.Ok("ASSET.createfolder", new { path = "Assets/X/B" });
            both.Refuses("asset.createFolder", new { path = "Assets/A/C" }, "Assets/A/C");
            both.Refuses("material.create", new { path = "Assets/X/B/M.mat" }, "Assets/X/B/M.mat");
            both.Ok("material.create", new { path = "Assets/A/B/M.mat" });
            new Confined(new[] { List("**", "game.ping"), List("**") }).Refuses("game.ping", null, "");
        }

        [Test]
        static void MalformedWritePathsRefuseEvenWhatTouchesNoFile()
        {
            var tags = new[] { "false", "{}", "[null]", "[{}]", "[{'paths':'**'}]", "[{'paths':[1]}]", "[{'paths':[],'exempt':7}]" };
            foreach (var tag in tags)
            {
                var confined = new Confined(Json.Parse(tag.Replace('\'', '"')));
                Check.Contains(confined.Refuses("console.clear", null, "").Error, "cannot be read");
            }
        }

        [Test]
        static void EachCommandOfABatchIsJudgedAndAnAtomicOneRollsBack()
        {
            OpenBothScenes();
            var nested = Command(Batch.Name, new { commands = new[] { Command("material.create") } });
            var confined = new Confined(new[] { List("assets/sandbox/**", Batch.Name) });
            var batch = confined.Send(Batch.Name, new { commands = new[] { Create("A"), nested }, atomic = true }).Failed("rolled back");
            var refusal = batch["results"][1]["result"]["results"][0];
            refusal["code"].Is("refused");
            refusal["result"].Is(new { outsideWritePaths = "Assets/Materials/New Material.mat" });
            batch["notRestoredCommands"].Is(new int[0]);
            Check.True(GameObject.Find("A") == null, "the first command to be undone");
        }

        [Test]
        static void WritePathsOutlastAReload()
        {
            OpenBothScenes();
            var commands = new[] { Command("app.stop"), Command("gameobject.destroy", new { name = "House" }) };
            var before = Sandbox.Start(Batch.Name, new { commands });
            Check.True(before.Step() == null, "the batch to wait");
            before.Dispose();
            var after = new ToolRun(new EditorToolHost(), Json.ParseObject(before.Save().ToString()));
            Confined.Finish(after).Failed(Outside)["results"][1]["code"].Is("refused");
        }

        [Test]
        static void ARollbackNumbersTheCommandsThatItLeftBehind()
        {
            var newScene = Command("scene.create", new { path = Inside, discardChanges = true });
            var commands = new[] { Create("A"), newScene, Create("B"), Failing };
            new Confined(null).Send(Batch.Name, new { commands, atomic = true })["notRestoredCommands"].Is(new[] { 1, 2 });
        }
    }
}
