using System;
using System.Collections.Generic;
using System.IO;
using UnityEngine;

namespace UnityEditor
{
    public enum TextureImporterType { Default, Sprite }

    public enum ModelImporterMaterialLocation { External, InPrefab }

    public class AssetImporter : UnityEngine.Object
    {
        internal static readonly Dictionary<string, AssetImporter> ByPath = new Dictionary<string, AssetImporter>();

        public string assetPath { get; private set; }

        public string userData { get; set; }

        public static AssetImporter GetAtPath(string path)
        {
            if (!ByPath.ContainsKey(path))
            {
                ByPath[path] = Path.GetExtension(path).ToLowerInvariant() switch
                {
                    ".png" or ".jpg" => new TextureImporter(),
                    ".wav" => new AudioImporter(),
                    ".fbx" => new ModelImporter(),
                    ".dll" => new PluginImporter(),
                    _ => new AssetImporter(),
                };
                ByPath[path].assetPath = path;
            }

            return ByPath[path];
        }

        public void SaveAndReimport() => AssetDatabase.ImportAsset(assetPath);
    }

    public sealed class PluginImporter : AssetImporter
    {
    }

    public sealed class ModelImporter : AssetImporter
    {
        public float globalScale { get; set; } = 1;

        public ModelImporterMaterialLocation materialLocation { get; set; } = ModelImporterMaterialLocation.InPrefab;
    }

    public sealed class TextureImporterPlatformSettings
    {
        public string name { get; set; }

        public bool overridden { get; set; }

        public int maxTextureSize { get; set; } = 2048;

        public int compressionQuality { get; set; } = 50;

        internal TextureImporterPlatformSettings Copy() => (TextureImporterPlatformSettings)MemberwiseClone();
    }

    /// <summary>As in Unity, a platform's settings are handed out as copies, and those of iOS are named iPhone.</summary>
    public sealed class TextureImporter : AssetImporter
    {
        const string DefaultPlatform = "DefaultTexturePlatform";

        readonly Dictionary<string, TextureImporterPlatformSettings> platforms = new Dictionary<string, TextureImporterPlatformSettings>
        {
            [DefaultPlatform] = new TextureImporterPlatformSettings { name = DefaultPlatform },
        };

        int aniso = 1;

        public int maxTextureSize
        {
            get => platforms[DefaultPlatform].maxTextureSize;
            set => platforms[DefaultPlatform].maxTextureSize = value;
        }

        public TextureImporterType textureType { get; set; }

        public bool isReadable { get; set; }

        public int anisoLevel { get => aniso; set => aniso = Math.Min(value, 16); }

        public TextureImporterPlatformSettings GetDefaultPlatformTextureSettings() => GetPlatformTextureSettings(DefaultPlatform);

        public TextureImporterPlatformSettings GetPlatformTextureSettings(string platform)
        {
            var name = SavedName(platform);
            return platforms.TryGetValue(name, out var own) ? own.Copy() : new TextureImporterPlatformSettings { name = name };
        }

        public void SetPlatformTextureSettings(TextureImporterPlatformSettings settings) => platforms[settings.name] = settings.Copy();

        public void ClearPlatformTextureSettings(string platform) => platforms.Remove(SavedName(platform));

        public void GetSourceTextureWidthAndHeight(out int width, out int height)
        {
            var source = new Texture2D(1, 1, TextureFormat.RGBA32, false);
            source.LoadImage(File.ReadAllBytes(FileUtil.GetPhysicalPath(assetPath)));
            (width, height) = (source.width, source.height);
        }

        internal Texture2D Import()
        {
            GetSourceTextureWidthAndHeight(out var width, out var height);
            var scale = Math.Min(1, maxTextureSize / (double)Math.Max(width, height));
            return new Texture2D((int)(width * scale), (int)(height * scale), TextureFormat.RGBA32, false);
        }

        static string SavedName(string platform) => platform == "iOS" ? "iPhone" : platform;
    }

    public struct AudioImporterSampleSettings
    {
        public float quality;
        public uint sampleRateOverride;
    }

    public sealed class AudioImporter : AssetImporter
    {
        readonly Dictionary<string, AudioImporterSampleSettings> platforms = new Dictionary<string, AudioImporterSampleSettings>();

        public AudioImporterSampleSettings defaultSampleSettings { get; set; }

        public bool ContainsSampleSettingsOverride(string platform) => platforms.ContainsKey(platform);

        public AudioImporterSampleSettings GetOverrideSampleSettings(string platform) => platforms[platform];

        public bool ClearSampleSettingOverride(string platform) => platforms.Remove(platform);

        public bool SetOverrideSampleSettings(string platform, AudioImporterSampleSettings settings)
        {
            platforms[platform] = settings;
            return true;
        }
    }
}
