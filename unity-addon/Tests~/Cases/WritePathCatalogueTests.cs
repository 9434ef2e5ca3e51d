using System;
using System.Collections.Generic;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    /// <summary>Every tool of the catalogue under write paths: it checks its files, touches none, or is refused.</summary>
    static class WritePathCatalogueTests
    {
        const string Scene = "Assets/Game/Town.unity";
        const string Prefab = "Assets/Game/Car.prefab";
        const string Material = "Assets/Game/Red.mat";
        const string Sword = "Assets/Game/Sword.asset";
        const string Picture = "Assets/Game/Dot.png";

        static readonly string[] TouchNoFile =
        {
            "console.clear", "app.pause", "app.stop", "editor.pause", "editor.unpause", "editor.stop", "editor.setSelection",
            "scene.setActive",
        };

        /// <summary>For each tool that checks: a call, the file that it changes, and what must come first.</summary>
        static readonly Dictionary<string, (object Arguments, string File, Action Prepare)> Changes =
            new Dictionary<string, (object, string, Action)>
            {
                ["asset.copy"] = (new { source = Material, destination = "Assets/Game/New/A.mat" }, "Assets/Game/New/A.mat", null),
                ["asset.createFolder"] = (new { path = "Assets/Game/New" }, "Assets/Game/New", null),
                ["asset.delete"] = (new { path = Material }, Material, null),
                ["asset.import"] = (new { path = Picture }, Picture, null),
                ["asset.move"] = (new { source = Material, destination = "Assets/Game/New/A.mat" }, Material, null),
                ["asset.setImporter"] = (new { path = Picture, settings = new { anisoLevel = 2 } }, Picture, null),
                ["component.add"] = (new { gameObject = "Crate", type = "Light" }, Scene, null),
                ["component.remove"] = (new { gameObject = "Crate", type = "MeshRenderer" }, Scene, null),
                ["component.set"] = (new { gameObject = "Crate", type = "Transform", field = "localScale.x", value = 1 }, Scene, null),
                ["gameobject.create"] = (null, Scene, null),
                ["gameobject.delete"] = (new { name = "Crate" }, Scene, null),
                ["gameobject.destroy"] = (new { name = "Crate" }, Scene, null),
                ["gameobject.duplicate"] = (new { name = "Crate" }, Scene, null),
                ["gameobject.modify"] = (new { name = "Crate", newName = "Box" }, Scene, null),
                ["gameobject.setActive"] = (new { name = "Crate", active = false }, Scene, null),
                ["gameobject.setParent"] = (new { child = "Crate" }, Scene, null),
                ["material.assign"] = (new { target = "Crate", materialName = "Red" }, Scene, null),
                ["material.create"] = (new { name = "Blue" }, "Assets/Materials/Blue.mat", null),
                ["material.modify"] = (new { name = "Red", color = "#FF0000" }, Material, null),
                ["prefab.apply"] = (new { name = "Car" }, Prefab, InstantiateInSandbox),
                ["prefab.close"] = (null, Prefab, EditPrefab),
                ["prefab.create"] = (new { source = "Crate" }, "Assets/Crate.prefab", null),
                ["prefab.instantiate"] = (new { name = "Car" }, Scene, null),
                ["prefab.revert"] = (new { name = "Car" }, Scene, Instantiate),
                ["prefab.save"] = (null, Prefab, EditPrefab),
                ["scene.create"] = (new { path = "Assets/Game/New/Cave" }, "Assets/Game/New/Cave.unity", null),
                ["scene.load"] = (new { name = "Town" }, Scene, PlayEditedScene),
                ["scene.open"] = (new { name = "Town", discardChanges = true }, Scene, EditScene),
                ["scene.save"] = (null, Scene, EditScene),
                ["scene.saveAll"] = (null, Scene, EditScene),
                ["scene.setBuildList"] = (new { scenes = new[] { Scene } }, "ProjectSettings/EditorBuildSettings.asset", null),
                ["scene.unload"] = (new { name = "Town", discardChanges = true }, Scene, EditSceneAndAddAnother),
                ["asset.writeText"] = (new { path = "Assets/Game/New/Text.txt", content = "" }, "Assets/Game/New/Text.txt", null),
                ["script.write"] = (new { path = "Assets/Game/New/Notes.txt", content = "" }, "Assets/Game/New/Notes.txt", null),
                ["scriptableobject.create"] = (new { type = "Weapon", name = "Axe" }, "Assets/Axe.asset", null),
                ["scriptableobject.save"] = (new { path = Sword }, Sword, null),
                ["scriptableobject.setField"] = (new { path = Sword, field = "damage", value = 1, save = false }, Sword, null),
                ["texture.create"] = (new { width = 1, height = 1 }, "Assets/NewTexture.png", null),
                ["texture.resize"] = (new { path = Picture, width = 32, height = 32 }, Picture, null),
                ["texture.setPixels"] = (new { path = Picture }, Picture, null),
                ["transform.setPosition"] = (new { name = "Crate", x = 1 }, Scene, null),
                ["transform.setRotation"] = (new { name = "Crate", x = 1 }, Scene, null),
                ["transform.setScale"] = (new { name = "Crate", x = 2 }, Scene, null),
            };

        [Test]
        static void EachToolThatChecksIsRefusedOutsideItsPathsAndWorksInside()
        {
            foreach (var change in Changes)
            {
                Furnish();
                change.Value.Prepare?.Invoke();
                var refusal = Confined.Sandbox.Refuses(change.Key, change.Value.Arguments, change.Value.File);
                Check.Contains(refusal.Error, "assets/sandbox/**");
                var widened = Confined.To("assets/sandbox/**", "assets/game/new/**", change.Value.File.ToLowerInvariant() + "/**");
                widened.Ok(change.Key, change.Value.Arguments);
            }
        }

        [Test]
        static void EveryOtherChangeIsRefusedUnlessItTouchesNoFile()
        {
            // A batch leaves it to its commands, and prefab.open never leaves unsaved work.
            var known = Changes.Keys.Append(Batch.Name).Append("prefab.open").ToList();
#if !SCENEGATE_TEST_FRAMEWORK
            // Without its package it can only say so.
            known.Add("test.run");
#endif
            foreach (var tool in Coverage.Catalogue.Where(tool => !known.Contains(tool.Text("name"))))
            {
                var name = tool.Text("name");
                if (tool.Text("risk") == "read-only" || TouchNoFile.Contains(name))
                {
                    WriteGuard.Admit(new EditorToolHost().Find(name), Confined.To().Start(name).Call);
                }
                else
                {
                    Confined.To("**").Refuses(name, tool["example"], "");
                }
            }

            Confined.To("**").Refuses("game.ping", null, "");
        }

        static void Furnish()
        {
            EditorDouble.Reset();
            Samples.Prefab(Prefab);
            Samples.Material(Material);
            Samples.Asset(ScriptableObject.CreateInstance<Weapon>(), Sword);
            Calls.Ok("texture.create", new { path = Picture, width = 2, height = 2 });
            Calls.Ok("scene.create", new { path = Scene, empty = true });
            Samples.With<MeshRenderer>("Crate");
        }

        static void EditScene() => Calls.Ok("gameobject.create");

        static void Instantiate() => Calls.Ok("prefab.instantiate", new { path = Prefab });

        static void InstantiateInSandbox()
        {
            Samples.Scene("Assets/Sandbox/Yard.unity");
            Instantiate();
        }

        static void EditSceneAndAddAnother()
        {
            EditScene();
            Calls.Ok("scene.create", new { path = "Assets/Sandbox/Yard.unity", mode = "Additive" });
        }

        static void EditPrefab()
        {
            Confined.Sandbox.Ok("prefab.open", new { path = Prefab });
            EditScene();
        }

        static void PlayEditedScene()
        {
            EditScene();
            EditorBuildSettings.scenes = new[] { new EditorBuildSettingsScene(Scene, true) };
            EditorDouble.SetPlaying(true);
        }
    }
}
