using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class Project
    {
        public static string Folder => AssetPaths.Clean(Path.GetDirectoryName(Application.dataPath));

        public static string PathOf(string relative) => Path.Combine(Folder, relative);

        /// <summary>Where a path that Unity gave is on disk: a package's files may be in the cache, or outside the project.</summary>
        public static string FullPathOf(string path) => AssetPaths.Clean(Path.GetFullPath(PathOf(FileUtil.GetPhysicalPath(path))));

        /// <summary>Where a caller's asset path is on disk. Nothing outside the project is given.</summary>
        public static string PhysicalPathOf(string assetPath)
        {
            var path = FullPathOf(assetPath);
            return AssetPaths.IsWithin(path, Folder)
                ? path
                : throw ToolException.InvalidArguments($"{assetPath} lies outside the project's folder.");
        }

        /// <summary>Unity would ask about unsaved scenes in a dialog, which no caller can answer.</summary>
        public static void RequireSavedScenes()
        {
            var unsaved = SceneScope.OpenScenes()
                .Where(scene => scene.isDirty)
                .Select(scene => string.IsNullOrEmpty(scene.path) ? "an untitled scene" : scene.path)
                .ToList();
            if (unsaved.Count > 0)
            {
                throw new ToolException($"There are unsaved changes in {string.Join(", ", unsaved)}. Save them first.", new { unsaved });
            }
        }
    }
}
