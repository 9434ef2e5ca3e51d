using System.Linq;
using UnityEditor;

namespace Scenegate.Tests
{
    static class ImporterTests
    {
        const string Tool = "asset.setImporter";
        const string Tile = "Assets/Tile.png";

        static TextureImporter Picture()
        {
            Calls.Ok("texture.create", new { path = Tile, width = 64, height = 64 });
            return (TextureImporter)AssetImporter.GetAtPath(Tile);
        }

        static string Imported(string path) => AssetDatabase.GetAssetPath(Samples.Asset(new DefaultAsset(), path));

        [Test]
        static void SettingsAreSetAndTheAssetIsImportedAgain()
        {
            Picture();
            var set = Calls.Ok(Tool, new { path = Tile, settings = new { texturetype = "sprite", maxTextureSize = 32, anisoLevel = 99 } });
            set["settings"].Is(new { textureType = "Sprite", maxTextureSize = 32, anisoLevel = 16 });
            Check.Contains(set.Warnings.Single(), "anisoLevel");
            Calls.Ok("texture.getInfo", new { path = Tile })["width"].Is(32);
        }

        [Test]
        static void OneWrongSettingChangesNone()
        {
            var importer = Picture();
            Calls.Fails(Tool, new { path = Tile, settings = new { anisoLevel = 2, textureType = "Hologram" } }, "Default, Sprite");
            Calls.Fails(Tool, new { path = Tile, settings = new { anisoLevel = 2, userData = "" } }, "It has: anisoLevel, isReadable, maxTextureSize");
            Calls.Fails(Tool, new { path = Tile, settings = new { anisoLevel = 2 }, platform = "Toaster" }, "Android");
            Calls.Fails(Tool, new { path = Tile, clearOverride = true }, "'platform'");
            Calls.Fails(Tool, new { path = "Assets/Gone.png", settings = new { anisoLevel = 2 } }, "no asset");
            Check.Equal(1, importer.anisoLevel);
        }

        [Test]
        static void AnOverrideStartsFromTheDefaultsAndCanBeCleared()
        {
            var importer = Picture();
            Calls.Ok(Tool, new { path = Tile, platform = "default", settings = new { compressionQuality = 80 } });
            Calls.Ok(Tool, new { path = Tile, platform = "ios", settings = new { maxTextureSize = 32 } })["platform"].Is("iOS");
            Check.Equal(
                new { name = "iPhone", overridden = true, maxTextureSize = 32, compressionQuality = 80 },
                JsonTree.From(importer.GetPlatformTextureSettings("iOS")));
            Check.Equal(2048, importer.maxTextureSize);
            Calls.Ok(Tool, new { path = Tile, platform = "iOS", clearOverride = true });
            Check.True(!importer.GetPlatformTextureSettings("iOS").overridden, "no override");
        }

        [Test]
        static void AClipHasSampleSettingsForEachPlatform()
        {
            var path = Imported("Assets/Bang.wav");
            var importer = (AudioImporter)AssetImporter.GetAtPath(path);
            Calls.Ok(Tool, new { path, platform = "Default", settings = new { quality = 0.5 } });
            Calls.Ok(Tool, new { path, platform = "Android", settings = new { sampleRateOverride = 22050 } });
            Check.Equal(new { quality = 0.5, sampleRateOverride = 22050 }, JsonTree.From(importer.GetOverrideSampleSettings("Android")));
            Calls.Ok(Tool, new { path, platform = "Android", clearOverride = true });
            Check.True(!importer.ContainsSampleSettingsOverride("Android"), "no override");
        }

        [Test]
        static void CodeAndSettingsThatWriteOtherFilesAreRefused()
        {
            Calls.Fails(Tool, new { path = Imported("Assets/Lib.dll"), settings = new { isPreloaded = true } }, "is code");
            var path = Imported("Assets/Sandbox/Tree.fbx");
            Calls.Fails(Tool, new { path, platform = "iOS", settings = new { globalScale = 2 } }, "Only pictures and audio");
            Confined.Sandbox.Ok(Tool, new { path, settings = new { globalScale = 2 } });
            Confined.Sandbox.Refuses(Tool, new { path, settings = new { materialLocation = "External" } }, "");
        }
    }
}
