using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;

namespace Scenegate
{
    static class ScreenshotTool
    {
        // Unity empties Temp when it closes, and nothing of the user's is there to overwrite.
        const string Folder = "Temp/Screenshots";
        const double CaptureSeconds = 5;

        // As base64 this stays inside the 32 MiB that a result may be.
        const int MaxBytes = 20 << 20;

        static readonly byte[] PngEnding = { 0x49, 0x45, 0x4E, 0x44, 0xAE, 0x42, 0x60, 0x82 };

        public static void Register(ToolRegistry tools) => tools.Read("debug.screenshot", call => new Later(Take(call)));

        static IEnumerable<object> Take(ToolCall call)
        {
            var name = FileName(call);
            var method = call.Args.Choice("method", "auto", "camera", "screencapture") ?? "auto";
            var width = call.Args.Int("width", 0, ScratchTexture.MaxSide) ?? 0;
            var height = call.Args.Int("height", 0, ScratchTexture.MaxSide) ?? 0;
            var superSize = call.Args.Int("superSize", 1, 8) ?? 1;
            var isSized = width > 0 || height > 0;
            if (method == "screencapture" && (!Application.isPlaying || isSized))
            {
                throw ToolException.InvalidArguments("screencapture needs Play mode, and takes no width or height. Use the camera method.");
            }

            var view = new CameraView(call);
            if (method == "screencapture" && !view.IsGames)
            {
                throw ToolException.InvalidArguments("screencapture takes only the Game view. Leave 'method' out.");
            }

            var size = Size(view.Size, width, height, superSize);
            Directory.CreateDirectory(Folder);
            if (method != "camera" && Application.isPlaying && !isSized && view.IsGames)
            {
                // The path is relative, since Unity is reported to ignore an absolute one.
                var capture = $"{Folder}/{Guid.NewGuid():N}.png";
                ScreenCapture.CaptureScreenshot(capture, superSize);
                InternalEditorUtility.RepaintAllViews();
                var deadline = EditorApplication.timeSinceStartup + CaptureSeconds;
                while (EditorApplication.timeSinceStartup < deadline)
                {
                    yield return null;
                    if (ReadIfComplete(capture) is byte[] captured)
                    {
                        File.Delete(capture);
                        yield return Deliver(captured, name, "screencapture");
                        yield break;
                    }
                }

                const string problem = "The Game view drew no frame; it may be hidden. editor.focusWindow shows it.";
                if (method == "screencapture")
                {
                    throw new ToolException(problem);
                }

                call.Warn(problem + " This is the camera's picture, without overlay UI.");
            }

            yield return Deliver(view.Render(size.Width, size.Height), name, "camera");
        }

        static string FileName(ToolCall call)
        {
            var name = call.Args.String("filename") ?? FormattableString.Invariant($"screenshot_{DateTime.Now:yyyyMMdd_HHmmss_fff}.png");
            return AssetPaths.HasExtension(name, ".png") && name.IndexOfAny(new[] { '/', '\\', ':' }) < 0
                ? name
                : throw ToolException.InvalidArguments("'filename' must be a bare name that ends in .png.");
        }

        /// <summary>A side that is left out follows from the view's shape.</summary>
        static (int Width, int Height) Size(Vector2 view, int width, int height, int superSize)
        {
            var across = superSize * (width > 0 ? width : height > 0 ? height * view.x / view.y : view.x);
            var down = superSize * (height > 0 ? height : width > 0 ? width * view.y / view.x : view.y);
            return Math.Max(across, down) <= ScratchTexture.MaxSide
                ? (Math.Max(1, Mathf.RoundToInt(across)), Math.Max(1, Mathf.RoundToInt(down)))
                : throw ToolException.InvalidArguments(
                    $"A picture can be {ScratchTexture.MaxSide} pixels a side at most. Lower 'superSize' or the size.");
        }

        // Unity writes the file at the end of a later frame, and gives no signal.
        static byte[] ReadIfComplete(string path)
        {
            try
            {
                var bytes = File.Exists(path) ? File.ReadAllBytes(path) : new byte[0];
                return bytes.Skip(bytes.Length - PngEnding.Length).SequenceEqual(PngEnding) ? bytes : null;
            }
            catch (IOException)
            {
                return null;
            }
        }

        static object Deliver(byte[] png, string name, string mode)
        {
            var path = Path.GetFullPath(Path.Combine(Folder, name));
            File.WriteAllBytes(path, png);
            if (png.Length > MaxBytes)
            {
                throw new ToolException($"The picture is too large to send; it is saved as {path}. Ask for a smaller one.");
            }

            using var scratch = new ScratchTexture();
            scratch.Texture.LoadImage(png);
            var image = new { mimeType = "image/png", data = Convert.ToBase64String(png) };
            return new { success = true, path, mode, scratch.Texture.width, scratch.Texture.height, image };
        }
    }
}
