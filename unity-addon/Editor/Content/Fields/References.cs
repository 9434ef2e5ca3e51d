using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Turns an asset path, an object's name, path or id, or a handle from a read into a field's reference.</summary>
    static class References
    {
        /// <param name="typeName">The short name of the type that the field holds.</param>
        public static Object Resolve(GivenValue given, string typeName, Object holder)
        {
            if (given.Raw == null || given.Raw is "" || given.Raw is "null")
            {
                return null;
            }

            var text = given.Parsed is JsonObject handle ? Address(handle) : given.Raw as string;
            if (text == null)
            {
                throw given.Wrong("an asset's path, or an object's name, path or id, as a string");
            }

            var fitting = Named(text, typeName).Where(found => found != null && Fits(found, typeName)).ToList();
            if (fitting.Count == 0)
            {
                throw ToolException.InvalidArguments($"'{text}' is not a {typeName}, and holds none.");
            }

            // Components have an order. The sprites of a sheet, or the meshes of a model, have none to go by.
            if (fitting.Count > 1 && Hierarchy.OwnerOf(fitting[0]) == null)
            {
                throw ToolException.InvalidArguments(
                    $"{text} holds {fitting.Count} of type {typeName}. Give one's id.",
                    new { candidates = fitting.Take(100).Select(ObjectRows.Handle).ToList() });
            }

            RequireSavable(holder, fitting[0], text);
            return fitting[0];
        }

        static string Address(JsonObject handle)
        {
            var id = handle.Text("id");
            return id != null && ObjectIds.Find(id) != null ? id : handle.Text("assetPath") ?? handle.Text("path") ?? id;
        }

        static bool Fits(Object found, string typeName) => TypeFinder.Lineage(found.GetType()).Any(type => type.Name == typeName);

        static IEnumerable<Object> Named(string text, string typeName)
        {
            var path = AssetPaths.Clean(text);
            var isAssetPath = path.Contains("/") && (AssetPaths.IsWithin(path, "Assets") || AssetPaths.IsWithin(path, "Packages"));
            var asset = isAssetPath ? AssetDatabase.LoadMainAssetAtPath(path) : null;
            if (isAssetPath && asset == null && System.IO.Path.HasExtension(path))
            {
                throw ToolException.InvalidArguments($"There is no asset at {path}. asset.find searches the project.");
            }

            var found = asset != null ? asset : ObjectIds.Find(text);
            found = found != null ? found : ObjectFinder.ForChange(text);
            if (Fits(found, typeName))
            {
                return new[] { found };
            }

            var owner = Hierarchy.OwnerOf(found);
            var parts = owner == null ? new Object[0] : owner.GetComponents<Component>().Prepend<Object>(owner);
            var hasSubAssets = asset != null && !(asset is SceneAsset);
            return hasSubAssets ? parts.Union(AssetDatabase.LoadAllAssetsAtPath(path)) : parts;
        }

        // Unity accepts these references, and then drops them when it saves.
        static void RequireSavable(Object holder, Object target, string text)
        {
            var targetOwner = Hierarchy.OwnerOf(target);
            if (targetOwner == null || EditorUtility.IsPersistent(target))
            {
                return;
            }

            var holderOwner = Hierarchy.OwnerOf(holder);
            if (holderOwner == null || (!Application.isPlaying && holderOwner.scene != targetOwner.scene))
            {
                throw ToolException.InvalidArguments(
                    $"'{text}' is in a scene, and Unity cannot save a reference to it from an asset or another scene.");
            }
        }
    }
}
