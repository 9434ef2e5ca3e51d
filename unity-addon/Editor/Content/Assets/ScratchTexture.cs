using System;
using UnityEngine;

namespace Scenegate
{
    /// <summary>A readable texture that lasts for one call. Unity never collects these by itself.</summary>
    sealed class ScratchTexture : IDisposable
    {
        /// <summary>The longest side that tools make, which comes to 256 MiB of pixels.</summary>
        public const int MaxSide = 8192;

        public ScratchTexture(int width = 1, int height = 1, TextureFormat format = TextureFormat.RGBA32)
        {
            Texture = new Texture2D(width, height, format, false);
        }

        public Texture2D Texture { get; }

        public void Fill(int left, int bottom, int width, int height, Color32 color)
        {
            var pixels = Texture.GetPixels32();
            var stride = Texture.width;
            for (var y = bottom; y < bottom + height; y++)
            {
                for (var x = left; x < left + width; x++)
                {
                    pixels[y * stride + x] = color;
                }
            }

            Texture.SetPixels32(pixels);
        }

        public void Dispose() => UnityEngine.Object.DestroyImmediate(Texture);
    }
}
