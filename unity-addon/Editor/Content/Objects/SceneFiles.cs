using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Finds a scene's file from its name or path.</summary>
    static class SceneFiles
    {
        public const string Extension = ".unity";

        public static List<string> InBuild()
        {
            return EditorBuildSettings.scenes.Where(scene => scene.enabled).Select(scene => scene.path).ToList();
        }

        /// <summary>A path, with or without its extension; or a name, for which the build settings come first.</summary>
        public static string Resolve(string text)
        {
            var path = AssetPaths.Clean(text);
            if (path.Contains("/"))
            {
                return AssetDatabase.GetMainAssetTypeAtPath(path + Extension) == null ? path : path + Extension;
            }

            var name = AssetPaths.HasExtension(path, Extension) ? Path.GetFileNameWithoutExtension(path) : path;
            var built = InBuild().Where(scene => AssetPaths.NameOf(scene).EqualsIgnoringCase(name)).ToList();
            return built.Count == 1 ? built[0] : AssetFinder.PathNamed(name, "Scene", "scene");
        }
    }
}
