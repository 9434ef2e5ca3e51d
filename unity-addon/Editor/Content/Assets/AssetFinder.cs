using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Finds assets by path, name or search.</summary>
    static class AssetFinder
    {
        const string StockConfig = "OpenClawConfig";

        /// <summary>Sorted paths of the assets whose names hold every word. Filters such as l:Label are left to Unity.</summary>
        /// <param name="folder">Null searches the whole project, packages included.</param>
        public static List<string> Search(string query, string type, string folder)
        {
            var words = (query ?? "").Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries).ToLookup(word => word.Contains(":"));
            var filters = string.IsNullOrEmpty(type) ? words[true] : words[true].Append("t:" + type);
            var filter = string.Join(" ", filters.DefaultIfEmpty("t:Object"));
            return AssetDatabase.FindAssets(filter, folder == null ? null : new[] { folder })
                .Distinct()
                .Select(guid => AssetDatabase.GUIDToAssetPath(guid))
                .Where(path => words[false].All(AssetPaths.NameOf(path).ContainsIgnoringCase))
                .OrderBy(path => path, StringComparer.Ordinal)
                .ToList();
        }

        /// <summary>The call's folder parameter.</summary>
        public static string Folder(ToolCall call)
        {
            var folder = AssetPaths.Clean(call.Args.String("folder") ?? "");
            return folder.Length == 0 ? "Assets"
                : folder == "Packages" || AssetDatabase.IsValidFolder(folder) ? folder
                : throw new ToolException($"The project has no folder {folder}.");
        }

        /// <summary>The path of the one asset with this name.</summary>
        /// <param name="warn">Makes several matches a warning rather than an error, for a read.</param>
        public static string PathNamed(string name, string type, string noun, Action<string> warn = null)
        {
            var similar = Search(name, type, null);
            var exact = similar.Where(path => AssetPaths.NameOf(path).EqualsIgnoringCase(name)).ToList();
            if (exact.Count == 0)
            {
                var advice = similar.Count > 0 ? $"Similar: {string.Join(", ", similar.Take(5))}." : "asset.find searches the project.";
                throw new ToolException($"No {noun} is named '{name}'. {advice}");
            }

            var several = $"{exact.Count} assets are named '{name}': {string.Join(", ", exact.Take(5))}.";
            if (exact.Count > 1 && warn == null)
            {
                throw ToolException.InvalidArguments(several + " Give one's path.", new { candidates = exact.Take(20).ToList() });
            }

            if (exact.Count > 1)
            {
                warn(several + " The first was read.");
            }

            return exact[0];
        }

        /// <summary>The asset at a path or, without one, the asset that the call's name parameter names.</summary>
        public static T ByPathOrName<T>(ToolCall call, string noun, bool isRead, string pathKey = "path", string nameKey = "name")
            where T : Object
        {
            var path = call.Args.String(pathKey);
            if (string.IsNullOrEmpty(path))
            {
                var name = call.Args.String(nameKey) ?? throw ToolException.InvalidArguments($"Give '{pathKey}' or '{nameKey}'.");
                path = PathNamed(name, typeof(T).Name, noun, isRead ? call.Warn : (Action<string>)null);
            }

            return Load<T>(path, noun);
        }

        public static T Load<T>(string path, string noun) where T : Object
        {
            path = AssetPaths.Clean(path);
            RefuseStockConfig(path);
            var asset = AssetDatabase.LoadAssetAtPath<T>(path);
            if (asset == null)
            {
                var actual = AssetDatabase.GetMainAssetTypeAtPath(path);
                throw new ToolException(actual != null ? $"{path} is a {actual.Name}, not a {noun}."
                    : AssetPaths.Exists(path) ? $"Unity cannot load {path}. Call asset.import, and check that its script compiles."
                    : $"There is no {noun} at {path}. asset.find searches the project.");
            }

            return asset;
        }

        /// <summary>The stock add-on's settings hold its API token. The type counts as well as the name, which can be changed.</summary>
        public static void RefuseStockConfig(string path)
        {
            var isNamedSo = AssetPaths.HasExtension(path, ".asset") && AssetPaths.NameOf(path).ContainsIgnoringCase(StockConfig);
            if (isNamedSo || TypeFinder.Lineage(AssetDatabase.GetMainAssetTypeAtPath(path)).Any(type => type.Name == StockConfig))
            {
                throw new ToolException($"{path} holds the OpenClaw add-on's token, so tools do not read, edit, copy or move it.");
            }
        }
    }
}
