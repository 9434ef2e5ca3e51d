using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Net;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace UnityEngine
{
    public enum TextureFormat { RGB24, RGBA32 }

    public enum FilterMode { Point, Bilinear }

    public enum TextureWrapMode { Repeat, Clamp }

    public class Texture : Object
    {
        public int width { get; protected set; }

        public int height { get; protected set; }

        public int mipmapCount => 1;

        public bool isReadable => AssetPath == null;

        public FilterMode filterMode => FilterMode.Bilinear;

        public TextureWrapMode wrapMode => TextureWrapMode.Repeat;
    }

    public sealed class Sprite : Object
    {
    }

    /// <summary>Its files have a PNG's header and trailer around raw pixels.</summary>
    public sealed class Texture2D : Texture
    {
        static readonly byte[] Header = { 137, 80, 78, 71, 13, 10, 26, 10, 0, 0, 0, 13, 73, 72, 68, 82 };
        static readonly byte[] Trailer = { 0, 0, 0, 0, 73, 69, 78, 68, 174, 66, 96, 130 };

        Color32[] pixels;

        public Texture2D(int width, int height, TextureFormat format, bool mipChain)
        {
            (this.width, this.height, this.format) = (width, height, format);
            pixels = new Color32[width * height];
        }

        public TextureFormat format { get; }

        public Color GetPixel(int x, int y) => pixels[y * width + x];

        public Color32[] GetPixels32() => pixels.ToArray();

        public void SetPixels32(Color32[] colors) => Array.Copy(colors, pixels, pixels.Length);

        public void ReadPixels(Rect source, int x, int y) => Fill(RenderTexture.active.Shown);

        public byte[] EncodeToPNG()
        {
            var size = new[] { width, height }.SelectMany(side => BitConverter.GetBytes(IPAddress.HostToNetworkOrder(side)));
            return Header.Concat(size)
                .Concat(pixels.SelectMany(pixel => new[] { pixel.r, pixel.g, pixel.b, pixel.a }))
                .Concat(Trailer)
                .ToArray();
        }

        public byte[] EncodeToJPG(int quality) => EncodeToPNG().Concat(new byte[] { 0xFF, 0xD9 }).ToArray();

        public bool LoadImage(byte[] file)
        {
            if (!file.Take(Header.Length).SequenceEqual(Header))
            {
                return false;
            }

            width = IPAddress.NetworkToHostOrder(BitConverter.ToInt32(file, 16));
            height = IPAddress.NetworkToHostOrder(BitConverter.ToInt32(file, 20));
            pixels = Enumerable.Range(6, width * height)
                .Select(at => new Color32(file[at * 4], file[at * 4 + 1], file[at * 4 + 2], file[at * 4 + 3]))
                .ToArray();
            return true;
        }

        internal void Fill(Color32 color) => pixels = pixels.Select(_ => color).ToArray();
    }

    public sealed class RenderTexture : Texture
    {
        public static RenderTexture active { get; set; }

        internal Color Shown { get; set; }

        public static RenderTexture GetTemporary(int width, int height, int depth) => new RenderTexture { width = width, height = height };

        public static void ReleaseTemporary(RenderTexture texture) => DestroyImmediate(texture);
    }

    public static class ScreenCapture
    {
        /// <summary>As in Unity, the file is written on a later frame, and only while the Game view draws.</summary>
        public static void CaptureScreenshot(string path, int superSize)
        {
            void Write()
            {
                EditorDouble.Frame -= Write;
                var size = Handles.GetMainGameViewSize();
                var picture = new Texture2D((int)size.x * superSize, (int)size.y * superSize, TextureFormat.RGB24, false);
                picture.Fill(Color.white);
                File.WriteAllBytes(FileUtil.GetPhysicalPath(path), picture.EncodeToPNG());
            }

            if (EditorDouble.GameViewIsShown)
            {
                EditorDouble.Frame += Write;
            }
        }
    }
}

namespace UnityEditor
{
    public static partial class Handles
    {
        public static Vector2 GetMainGameViewSize() => new Vector2(200, 100);
    }
}
