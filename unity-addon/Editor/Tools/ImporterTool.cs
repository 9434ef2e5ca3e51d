using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Sets how an asset is imported, for every platform or for one.</summary>
    static class ImporterTool
    {
        const string DefaultPlatform = "Default";
        const string Overridden = "overridden";

        public static void Register(ToolRegistry tools) => tools.Lasting("asset.setImporter", Set);

        static object Set(ToolCall call)
        {
            var path = AssetPaths.Clean(call.Args.RequiredString("path"));
            var importer = ImporterOf(path);
            WriteGuard.RequireFile(call, path);
            var given = new GivenValue(call.Args.Object("settings") ?? new JsonObject(), "settings");
            var platforms = Enum.GetNames(typeof(BuildTargetGroup)).Where(name => name != nameof(BuildTargetGroup.Unknown));
            var platform = call.Args.Choice("platform", platforms.Prepend(DefaultPlatform).ToArray());
            var clears = call.Args.Bool("clearOverride") ?? false;
            if (clears == given.Members().Count > 0 || (clears && (platform ?? DefaultPlatform) == DefaultPlatform))
            {
                throw ToolException.InvalidArguments("Give either 'settings', or clearOverride: true with the 'platform' that it is for.");
            }

            // Everything is converted before anything is set, so that a wrong value changes nothing.
            var settings = SettingsOf(importer, platform);
            var changes = given.Members().Keys.Select(key => Prepare(call, settings, key, given.Member(key))).ToList();
            changes.ForEach(change => change.Setting.Value = change.Value);
            if (platform != null)
            {
                Store(importer, platform, clears ? null : settings);
            }

            EditorUtility.SetDirty(importer);
            importer.SaveAndReimport();
            var kept = Kept(call, SettingsOf(ImporterOf(path), platform), changes);
            return new { success = true, path, importer = importer.GetType().Name, platform, settings = kept };
        }

        static AssetImporter ImporterOf(string path)
        {
            var importer = AssetDatabase.GetMainAssetTypeAtPath(path) == null ? null : AssetImporter.GetAtPath(path);
            if (importer == null)
            {
                throw ToolException.InvalidArguments($"Unity has imported no asset at {path}. asset.find searches the project.");
            }

            // No profile could tell this from a change to a picture.
            return importer is PluginImporter
                ? throw ToolException.InvalidArguments($"{path} is code, and its settings decide where it runs. Set them in the Inspector.")
                : importer;
        }

        static (ImportSetting Setting, object Value) Prepare(ToolCall call, object settings, string name, GivenValue given)
        {
            var setting = ImportSetting.Find(settings, name);
            if (setting.Name == Overridden)
            {
                throw ToolException.InvalidArguments("Any setting for a platform overrides, and clearOverride: true ends that.");
            }

            if (!setting.StaysInItsMeta)
            {
                WriteGuard.RefuseUnbounded(call, $"the setting {setting.Name}");
            }

            return (setting, PlainValues.Convert(given, setting.Type, () => setting.Value));
        }

        /// <summary>The importer itself, or a copy of its settings for a platform.</summary>
        static object SettingsOf(AssetImporter importer, string platform) => importer switch
        {
            _ when platform == null => importer,
            TextureImporter texture when platform == DefaultPlatform => texture.GetDefaultPlatformTextureSettings(),
            TextureImporter texture => StartingPoint(texture, platform),
            AudioImporter audio when platform != DefaultPlatform && audio.ContainsSampleSettingsOverride(platform) =>
                audio.GetOverrideSampleSettings(platform),
            AudioImporter audio => (object)audio.defaultSampleSettings,
            _ => throw ToolException.InvalidArguments("Only pictures and audio clips have settings for a platform. Leave 'platform' out."),
        };

        // As in the Inspector, a new override starts from the default settings.
        static TextureImporterPlatformSettings StartingPoint(TextureImporter texture, string platform)
        {
            var own = texture.GetPlatformTextureSettings(platform);
            var settings = own.overridden ? own : texture.GetDefaultPlatformTextureSettings();
            (settings.name, settings.overridden) = (own.name, true);
            return settings;
        }

        /// <param name="settings">Null clears the platform's override.</param>
        static void Store(AssetImporter importer, string platform, object settings)
        {
            var isStored = true;
            switch (importer, settings)
            {
                case (TextureImporter texture, TextureImporterPlatformSettings values):
                    texture.SetPlatformTextureSettings(values);
                    break;
                case (TextureImporter texture, null):
                    texture.ClearPlatformTextureSettings(platform);
                    break;
                case (AudioImporter audio, AudioImporterSampleSettings values) when platform == DefaultPlatform:
                    audio.defaultSampleSettings = values;
                    break;
                case (AudioImporter audio, AudioImporterSampleSettings values):
                    isStored = audio.SetOverrideSampleSettings(platform, values);
                    break;
                case (AudioImporter audio, null):
                    isStored = !audio.ContainsSampleSettingsOverride(platform) || audio.ClearSampleSettingOverride(platform);
                    break;
            }

            if (!isStored)
            {
                throw new ToolException($"Unity did not take the settings for {platform}. console.getErrors may say why.");
            }
        }

        // An importer corrects values that do not go together, and a project's postprocessor may set its own.
        static JsonObject Kept(ToolCall call, object settings, List<(ImportSetting Setting, object Value)> changes)
        {
            var kept = new JsonObject();
            foreach (var (setting, wanted) in changes)
            {
                kept[setting.Name] = ImportSetting.Find(settings, setting.Name).Value;
                if (!Equals(kept[setting.Name], wanted))
                {
                    call.Warn($"After the import, {setting.Name} is not what was given. 'settings' has its value.");
                }
            }

            return kept;
        }
    }
}
