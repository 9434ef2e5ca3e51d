using System;
using System.IO;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class TextureTools
    {
        // The importer's size limit is a power of two in this range.
        const int SmallestLimit = 32;
        const int LargestLimit = 16384;

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("texture.create", Create);
            tools.Lasting("texture.setPixels", SetPixels);
            tools.Lasting("texture.resize", Resize);
            tools.Read("texture.getInfo", GetInfo);
            tools.Read("texture.list", List);
        }

        static object Create(ToolCall call)
        {
            var width = call.Args.Int("width", 1, ScratchTexture.MaxSide) ?? 256;
            var height = call.Args.Int("height", 1, ScratchTexture.MaxSide) ?? 256;
            var (color, fill) = FillColor(call);
            var path = AssetPaths.ForNewFile(call.Args.String("path"), call.Args.String("name") ?? "NewTexture", ".png");
            WriteGuard.RequireFile(call, path);
            using var scratch = new ScratchTexture(width, height);
            scratch.Fill(0, 0, width, height, fill);
            AssetPaths.CreateFolderFor(path);
            Write(path, scratch.Texture.EncodeToPNG());
            return new { success = true, path, width, height, color };
        }

        // The source file is edited, since the imported texture may be shrunk, compressed or unreadable.
        static object SetPixels(ToolCall call)
        {
            var path = PathToEdit(call);
            var isPng = AssetPaths.HasExtension(path, ".png");
            var isJpeg = AssetPaths.HasExtension(path, ".jpg") || AssetPaths.HasExtension(path, ".jpeg");
            using var scratch = new ScratchTexture();
            var texture = scratch.Texture;
            if (!(isPng || isJpeg) || !texture.LoadImage(File.ReadAllBytes(FileUtil.GetPhysicalPath(path))))
            {
                throw new ToolException($"{path} is not a PNG or JPEG picture, and no other kind can be rewritten.");
            }

            var x = call.Args.Int("x", 0, texture.width - 1) ?? 0;
            var y = call.Args.Int("y", 0, texture.height - 1) ?? 0;
            var width = Extent(call, "width", texture.width - x);
            var height = Extent(call, "height", texture.height - y);
            var (color, fill) = FillColor(call);
            scratch.Fill(x, y, width, height, fill);
            Write(path, isPng ? texture.EncodeToPNG() : texture.EncodeToJPG(100));
            return new { success = true, path, x, y, width, height, color };
        }

        static object Resize(ToolCall call)
        {
            var path = PathToEdit(call);
            var mostAcross = call.Args.Int("width", min: 1) ?? throw Arguments.Missing("width");
            var mostDown = call.Args.Int("height", min: 1) ?? throw Arguments.Missing("height");
            var importer = AssetImporter.GetAtPath(path) as TextureImporter;
            if (importer == null)
            {
                throw new ToolException($"{path} is not imported from a picture, so it has no size limit to set.");
            }

            importer.GetSourceTextureWidthAndHeight(out var across, out var down);
            var scale = Math.Min(mostAcross / (double)across, mostDown / (double)down);
            var longestSide = Math.Round(Math.Max(across, down) * scale, 3);
            var limit = LargestLimit;
            while (limit > SmallestLimit && (scale < 1 ? limit > longestSide : limit / 2 >= Math.Max(across, down)))
            {
                limit /= 2;
            }

            Undo.RecordObject(importer, "Resize " + path);
            importer.maxTextureSize = limit;
            importer.SaveAndReimport();
            var imported = AssetFinder.Load<Texture2D>(path, "texture");
            if (imported.width > mostAcross || imported.height > mostDown)
            {
                call.Warn(
                    $"The texture is still larger than asked. The smallest limit is {SmallestLimit}, "
                    + "and a platform's override wins over it.");
            }

            var note = $"The importer's maximum size is now {limit}. The source file is unchanged.";
            return new { success = true, path, imported.width, imported.height, maxTextureSize = limit, note };
        }

        static object GetInfo(ToolCall call)
        {
            var texture = AssetFinder.ByPathOrName<Texture2D>(call, "texture", isRead: true);
            var path = AssetDatabase.GetAssetPath(texture);
            var importer = AssetImporter.GetAtPath(path) as TextureImporter;
            return new
            {
                success = true,
                path,
                texture.name,
                texture.width,
                texture.height,
                texture.format,
                texture.mipmapCount,
                texture.filterMode,
                texture.wrapMode,
                texture.isReadable,
                importer?.textureType,
                importer?.maxTextureSize,
            };
        }

        static object List(ToolCall call)
        {
            var paths = AssetFinder.Search(call.Args.String("filter"), nameof(Texture2D), AssetFinder.Folder(call));
            return Page.Of(call, paths).AsObject("textures", path =>
            {
                var texture = AssetDatabase.LoadAssetAtPath<Texture2D>(path);
                return new { path, name = AssetPaths.NameOf(path), texture?.width, texture?.height, texture?.format };
            });
        }

        static string PathToEdit(ToolCall call)
        {
            var texture = AssetFinder.Load<Texture2D>(call.Args.RequiredString("path"), "texture");
            return WriteGuard.RequireFile(call, AssetDatabase.GetAssetPath(texture));
        }

        static (string Text, Color Value) FillColor(ToolCall call)
        {
            var text = call.Args.String("color") ?? "#FFFFFF";
            return (text, new GivenValue(text, "'color'").Color(Color.white));
        }

        /// <summary>A side of the rectangle, cut off at the picture's edge.</summary>
        static int Extent(ToolCall call, string parameter, int room)
        {
            var extent = call.Args.Int(parameter) ?? -1;
            return extent < 0 ? room : Math.Min(extent, room);
        }

        static void Write(string path, byte[] picture)
        {
            File.WriteAllBytes(FileUtil.GetPhysicalPath(path), picture);
            AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceUpdate);
        }
    }
}
