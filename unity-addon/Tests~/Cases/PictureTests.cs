using System;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEngine;

namespace Scenegate.Tests
{
    static class PictureTests
    {
        const string Tile = "Assets/Art/Tile.png";

        [Test]
        static void CreateWritesAPngOfOneColour()
        {
            Calls.Ok("texture.create", new { path = "Assets/Art/Tile", width = 4, height = 2, color = "red" })
                .Is(new { success = true, path = Tile, width = 4, height = 2, color = "red" });
            Check.Equal("rrrr/rrrr", Sketch(Tile));
            Calls.Ok("texture.create", new { name = "Blank" })["path"].Is("Assets/Blank.png");
            Calls.Ok("texture.getInfo", new { name = "Blank" })["width"].Is(256);
            Calls.Fails("texture.create", new { path = Tile }, "already exists");
            Calls.Fails("texture.create", new { width = 100000 }, "1 to 8192");
        }

        [Test]
        static void SetPixelsFillsARectangleOfAnUnreadableTexture()
        {
            Calls.Ok("texture.create", new { path = Tile, width = 4, height = 3, color = "red" });
            Calls.Ok("texture.getInfo", new { path = Tile })["isReadable"].Is(false);
            Calls.Ok("texture.setPixels", new { path = Tile, color = "blue", x = 1, y = 1, width = 2, height = 1 });
            Calls.Ok("texture.setPixels", new { path = Tile, x = 3, height = 99 })["height"].Is(3);
            Check.Equal("rrrw/rbbw/rrrw", Sketch(Tile));
            Calls.Fails("texture.setPixels", new { path = Tile, x = 4 }, "0 to 3");
        }

        [Test]
        static void SetPixelsKeepsAFileInItsOwnFormat()
        {
            Calls.Ok("texture.create", new { path = Tile, width = 1, height = 1 });
            File.Copy(Tile, "Assets/Photo.jpg");
            Calls.Ok("asset.import", new { path = "Assets/Photo.jpg" });
            Calls.Ok("texture.setPixels", new { path = "Assets/Photo.jpg", color = "blue" });
            Check.Equal(0xD9, File.ReadAllBytes("Assets/Photo.jpg").Last());

            Samples.Asset(new Texture2D(1, 1, TextureFormat.RGBA32, false), "Assets/Layers.psd");
            Calls.Fails("texture.setPixels", new { path = "Assets/Layers.psd" }, "not a PNG or JPEG");
        }

        [Test]
        static void ResizeReportsTheSizeThatTheImporterGives()
        {
            Calls.Ok("texture.create", new { path = Tile, width = 256, height = 64 });
            var source = File.ReadAllBytes(Tile);
            Check.Equal(new[] { 64, 16 }, Resize(100, 100));
            Check.Equal(new[] { 128, 32 }, Resize(1000, 32));
            Check.Equal(new[] { 256, 64 }, Resize(300, 300));
            Check.Contains(Calls.Ok("texture.resize", new { path = Tile, width = 8, height = 8 }).Warnings[0], "still larger");
            Calls.Ok("texture.getInfo", new { path = Tile })["maxTextureSize"].Is(32);
            Check.True(source.SequenceEqual(File.ReadAllBytes(Tile)), "an unchanged source");
        }

        [Test]
        static void ACameraPictureComesBackAsAnImageAndLeavesTheCameraAsItWas()
        {
            Calls.Fails("debug.screenshot", null, "no enabled camera");
            var camera = Samples.With<Camera>("Eye");
            var target = camera.targetTexture = RenderTexture.GetTemporary(8, 8, 0);
            var shot = Calls.Ok("debug.screenshot", new { filename = "look.png", width = 2, height = 1, superSize = 2 });
            shot["mode"].Is("camera");
            shot["image"]["mimeType"].Is("image/png");
            Check.Equal("bbbb/bbbb", Sketch(shot["path"].Text));
            Check.Equal("look.png", Path.GetFileName(shot["path"].Text));
            Check.Equal(Convert.ToBase64String(File.ReadAllBytes(shot["path"].Text)), shot["image"]["data"].Text);
            Check.True(camera.targetTexture == target && RenderTexture.active == null, "the render targets back");
            Check.Equal(1, Resources.FindObjectsOfTypeAll<Texture>().Length);
        }

        [Test]
        static void AMissingSideFollowsTheGameView()
        {
            Samples.With<Camera>("Eye");
            Calls.Ok("debug.screenshot", new { width = 50 })["height"].Is(25);
            Calls.Ok("debug.screenshot", new { height = 50 })["width"].Is(100);
            Calls.Fails("debug.screenshot", new { width = 8000, superSize = 2 }, "8192");
            Calls.Fails("debug.screenshot", new { method = "screencapture" }, "needs Play mode");
        }

        [Test]
        static void InPlayModeTheGameViewIsCaptured()
        {
            Samples.With<Camera>("Eye");
            EditorDouble.SetPlaying(true);
            var shot = Calls.Ok("debug.screenshot", new { superSize = 2 });
            Check.Equal(new object[] { "screencapture", 400, 200 }, new[] { shot["mode"].Raw, shot["width"].Raw, shot["height"].Raw });
            Calls.Ok("debug.screenshot", new { method = "camera" })["mode"].Is("camera");
        }

        [Test]
        static void AHiddenGameViewFallsBackToTheCamera()
        {
            Samples.With<Camera>("Eye");
            EditorDouble.SetPlaying(true);
            EditorDouble.GameViewIsShown = false;
            var shot = Calls.Ok("debug.screenshot");
            shot["mode"].Is("camera");
            Check.Contains(shot.Warnings[0], "drew no frame");
        }

        static object Resize(int width, int height)
        {
            var resized = Calls.Ok("texture.resize", new { path = Tile, width, height });
            return new[] { resized["width"].Raw, resized["height"].Raw };
        }

        /// <summary>A picture's rows from the bottom, as r, b and w for red, blue and white.</summary>
        static string Sketch(string path)
        {
            using var scratch = new ScratchTexture();
            var picture = scratch.Texture;
            picture.LoadImage(File.ReadAllBytes(path));
            char Letter(Color color) => color.g > 0 ? 'w' : color.b > 0 ? 'b' : color.r > 0 ? 'r' : '?';
            string Row(int y) => string.Concat(Enumerable.Range(0, picture.width).Select(x => Letter(picture.GetPixel(x, y))));
            return string.Join("/", Enumerable.Range(0, picture.height).Select(Row));
        }
    }
}
