using System.IO;
using UnityEditor;

namespace Scenegate.Tests
{
    static class AssetTests
    {
        const string Sword = "Assets/Items/Sword.asset";

        [Test]
        static void FindMatchesEveryWordTypeAndFolder()
        {
            Samples.Material("Assets/Ship/Big Red Ship.mat");
            Samples.Prefab("Assets/Ship.prefab");
            Calls.Ok("asset.find", new { query = "SHIP" })["total"].Is(2);
            Calls.Ok("asset.find", new { query = "ship big" })["assets"].Each("name").Is(new[] { "Big Red Ship" });
            Calls.Ok("asset.find", new { query = "t:Material ship" })["total"].Is(1);
            var guid = AssetDatabase.AssetPathToGUID("Assets/Ship.prefab");
            Calls.Ok("asset.find", new { type = "Prefab" })["assets"]
                .Is(new[] { new { path = "Assets/Ship.prefab", name = "Ship", type = "GameObject", guid } });
            Calls.Fails("asset.find", new { folder = "Assets/Boats" }, "no folder");
        }

        [Test]
        static void EveryListIsSortedPagedAndKeptToItsFolder()
        {
            foreach (var stem in new[] { "Assets/In/B", "Assets/In/A", "Assets/Out/C" })
            {
                Samples.Material(stem + ".mat");
                Samples.Asset(new Weapon(), stem + ".asset");
                Calls.Ok("texture.create", new { path = stem, width = 1, height = 1 });
            }

            var lists = new[]
            {
                ("material.list", "materials", 2),
                ("texture.list", "textures", 2),
                ("scriptableobject.list", "assets", 2),
                ("asset.find", "assets", 6),
            };
            foreach (var (tool, key, total) in lists)
            {
                var first = Calls.Ok(tool, new { folder = "Assets/In", maxCount = total / 2 });
                first["total"].Is(total);
                first[key][0]["name"].Is("A");
                var second = Calls.Ok(tool, new { folder = "Assets/In/", limit = total, cursor = first["nextCursor"].Text });
                second[key][0]["name"].Is("B");
                Check.True(!second.Has("nextCursor"), "a last page");
            }

            Calls.Ok("material.list", new { filter = "c" })["materials"]
                .Is(new[] { new { name = "C", path = "Assets/Out/C.mat", shader = "Standard" } });
            Calls.Ok("texture.list", new { filter = "c" })["textures"]
                .Is(new[] { new { path = "Assets/Out/C.png", name = "C", width = 1, height = 1, format = "RGBA32" } });
        }

        [Test]
        static void GetPathPutsTheExactNameFirstAndSearchesPackages()
        {
            Samples.Material("Assets/Lit Stone.mat");
            Samples.UrpShader();
            Calls.Ok("asset.getPath", new { name = "lit" })["allPaths"]
                .Is(new[] { "Packages/com.unity.urp/Lit.shader", "Assets/Lit Stone.mat" });
            Calls.Ok("asset.getPath", new { name = "lit", type = "Material" })["path"].Is("Assets/Lit Stone.mat");
            Calls.Fails("asset.getPath", new { name = "dark" }, "No asset matches");
        }

        [Test]
        static void CopyGivesANewGuidAndMoveKeepsIt()
        {
            Samples.Asset(new Weapon(), Sword);
            var guid = AssetDatabase.AssetPathToGUID(Sword);
            Calls.Ok("asset.copy", new { source = Sword, destination = "Assets/Backup/Old/Sword.asset" });
            Calls.Ok("asset.copy", new { source = Sword, destination = "Assets/Backup" })["destination"].Is("Assets/Backup/Sword.asset");
            Calls.Ok("asset.move", new { source = Sword, destination = "Assets/Gear/Blade.asset" });
            Check.Equal("Assets/Gear/Blade.asset", AssetDatabase.GUIDToAssetPath(guid));
            Check.True(File.Exists("Assets/Backup/Old/Sword.asset") && !File.Exists(Sword), "the copy alone to keep the name");
            Calls.Ok("asset.move", new { source = "Assets/Gear/Blade.asset", destination = "Assets/Gear/blade.asset" });
            Check.Equal("Assets/Gear/blade.asset", AssetDatabase.GUIDToAssetPath(guid));
        }

        [Test]
        static void CopyAndMoveRefuseWhatWouldLoseOrBreakAnAsset()
        {
            Samples.Asset(new Weapon(), Sword);
            File.WriteAllText("Assets/Unimported.asset", "mine");
            foreach (var tool in new[] { "asset.copy", "asset.move" })
            {
                Calls.Fails(tool, new { source = Sword, destination = "Assets/Unimported.asset" }, "already exists");
                Calls.Fails(tool, new { source = Sword, destination = "Assets/Sword.txt" }, "must end in .asset");
                Calls.Fails(tool, new { source = "Assets/Items", destination = "Assets/Items/Inner" }, "inside itself");
                Calls.Fails(tool, new { source = "Assets/Axe.asset", destination = "Assets/B.asset" }, "no asset at");
            }

            Check.Equal("mine", File.ReadAllText("Assets/Unimported.asset"));
        }

        [Test]
        static void DeleteUsesTheTrashUnlessToldNotTo()
        {
            Samples.Asset(new Weapon(), Sword);
            Calls.Ok("asset.delete", new { path = Sword })["movedToTrash"].Is(true);
            Calls.Ok("asset.delete", new { path = "Assets/Items", moveToTrash = false });
            Check.Equal(new[] { Sword }, AssetDatabase.Trash);
            Check.True(!Directory.Exists("Assets/Items"), "no folder");
            Calls.Fails("asset.delete", new { path = Sword }, "no asset at");
            Calls.Fails("asset.delete", new { path = "Assets/" }, "top-level folder");
        }

        [Test]
        static void ImportNeedsAFile()
        {
            Calls.Fails("asset.import", new { path = "Assets/Notes.txt" }, "no asset at");
            File.WriteAllText("Assets/Notes.txt", "hello");
            Calls.Ok("asset.import", new { path = "Assets/Notes.txt" });
            Calls.Ok("asset.import", new { path = "Assets/Notes.txt", forceUpdate = true });
            Check.Equal(
                new[] { false, true }, AssetDatabase.Imports.ConvertAll(import => import.Options.HasFlag(ImportAssetOptions.ForceUpdate)));
            Calls.Ok("asset.getPath", new { name = "Notes" })["path"].Is("Assets/Notes.txt");
        }

        [Test]
        static void ImportingAScriptWaitsForItsCompile()
        {
            File.WriteAllText("Assets/Broken.cs", "#error unfinished");
            Calls.Fails("asset.import", new { path = "Assets/Broken.cs" }, "not compiled")["errors"][0]["code"].Is("CS1029");
            File.WriteAllText("Assets/Notes.txt", "hello");
            Calls.Ok("asset.import", new { path = "Assets/Notes.txt" })["path"].Is("Assets/Notes.txt");
        }

        [Test]
        static void CreateFolderMakesItsParentsOnce()
        {
            Calls.Ok("asset.createFolder", new { path = "Assets/Art/地図 1" })["created"].Is(true);
            Calls.Ok("asset.createFolder", new { path = "Assets/Art/地図 1/" })["created"].Is(false);
            Check.True(AssetDatabase.IsValidFolder("Assets/Art") && Directory.Exists("Assets/Art/地図 1"), "both folders");
            Calls.Fails("asset.createFolder", new { path = "Assets/Samples~" }, "cannot name an asset");
            Samples.Asset(new Weapon(), Sword);
            Calls.Fails("asset.createFolder", new { path = Sword }, "is a file");
        }

        [Test]
        static void AScriptableObjectIsCreatedSetAndRead()
        {
            Calls.Ok("scriptableobject.create", new { type = "Weapon", name = "Axe" })["path"].Is("Assets/Axe.asset");
            Calls.Ok("scriptableobject.create", new { type = "Weapon", path = "Assets/Items/Sword" })
                .Is(new { success = true, path = Sword, type = "Weapon", name = "Sword" });
            Calls.Fails("scriptableobject.create", new { type = "Weapon", path = Sword }, "already exists");
            Calls.Fails("scriptableobject.create", new { type = "Monster" }, "No ScriptableObject type");

            Calls.Ok(
                "scriptableobject.setField", new { path = Sword, field = "drops", value = new[] { new { item = "Rust", count = 2 } } });
            Calls.Ok("scriptableobject.getField", new { path = Sword, field = "drops[0].count" })["value"].Is(2);
            Calls.Ok("scriptableobject.load", new { name = "Sword" })["fields"]
                .Is(new { damage = 5, drops = new[] { new { item = "Rust", count = 2 } }, model = (string)null });
            Calls.Fails("scriptableobject.getField", new { path = Sword, field = "Secret" }, "no serialized field");
            Undo.PerformUndo();
            Check.Equal(0, Calls.Ok("scriptableobject.load", new { path = Sword })["fields"]["drops"].Count);
        }

        [Test]
        static void SavingWritesOnlyTheAssetAskedFor()
        {
            var (sword, axe) = (Samples.Asset(new Weapon(), Sword), Samples.Asset(new Weapon(), "Assets/Axe.asset"));
            Calls.Ok("scriptableobject.setField", new { path = Sword, field = "damage", value = 9, save = false })["saved"].Is(false);
            Calls.Ok("scriptableobject.setField", new { path = "Assets/Axe.asset", field = "damage", value = 9 });
            Check.True(EditorUtility.IsDirty(sword) && !EditorUtility.IsDirty(axe), "only the axe to be saved");
            Calls.Ok("scriptableobject.save", new { path = Sword });
            Check.True(!EditorUtility.IsDirty(sword), "the sword to be saved");
        }

        [Test]
        static void AnAssetMayReferToAPrefabButNotToASceneObject()
        {
            var sword = Samples.Asset(new Weapon(), Sword);
            var prefab = Samples.Prefab("Assets/Blade.prefab");
            Samples.Object("Prop");
            Calls.Ok("scriptableobject.setField", new { path = Sword, field = "model", value = "Assets/Blade.prefab" });
            Calls.Fails("scriptableobject.setField", new { path = Sword, field = "model", value = "Prop" }, "cannot save a reference");
            Check.True(sword.model == prefab, "the prefab");
        }

        [Test]
        static void TheStockTokenIsNotReadEvenUnderAnotherName()
        {
            const string path = "Assets/Settings.asset";
            Samples.Asset(new OpenClawConfig(), path);
            Samples.Asset(new Weapon(), Sword);
            Calls.Fails("scriptableobject.load", new { path }, "token");
            Calls.Fails("scriptableobject.load", new { name = "Settings" }, "token");
            Calls.Fails("scriptableobject.getField", new { path, field = "apiToken" }, "token");
            Calls.Fails("asset.copy", new { source = path, destination = "Assets/Copy.asset" }, "token");
            Calls.Ok("scriptableobject.list", new { type = "Weapon" })["assets"]
                .Is(new[] { new { path = Sword, name = "Sword", type = "Weapon" } });
        }
    }
}
