using System;
using System.IO;
using System.Linq;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Where new assets go. Unity replaces an existing asset without asking, so every writer checks here first.</summary>
    static class AssetPaths
    {
        // Windows's set, on every system, so that a project can be checked out anywhere.
        static readonly char[] NotInNames = "/\\:*?\"<>|".ToCharArray();

        public static string Clean(string path) => path.Replace('\\', '/').TrimEnd('/');

        public static string NameOf(string path) => Path.GetFileNameWithoutExtension(path);

        public static bool HasExtension(string path, string extension) => path.EndsWith(extension, StringComparison.OrdinalIgnoreCase);

        public static string WithExtension(string path, string extension) => HasExtension(path, extension) ? path : path + extension;

        /// <summary>Whether Unity skips a file or folder of this name.</summary>
        public static bool IsIgnored(string name) =>
            name.StartsWith(".", StringComparison.Ordinal) || name.EndsWith("~", StringComparison.Ordinal);

        public static bool IsWithin(string path, string folder)
        {
            return (path + "/").StartsWith(folder + "/", StringComparison.OrdinalIgnoreCase);
        }

        /// <summary>Whether a path as given means a folder: one that exists, or any that ends in a slash.</summary>
        public static bool IsFolder(string given) => Clean(given).Length < given.Length || AssetDatabase.IsValidFolder(Clean(given));

        public static bool Exists(string path)
        {
            var physical = FileUtil.GetPhysicalPath(path);
            return File.Exists(physical) || Directory.Exists(physical) || AssetDatabase.GetMainAssetTypeAtPath(path) != null;
        }

        /// <summary>A free path for a new file. The given path is the file, or a folder for a file of that name.</summary>
        public static string ForNewFile(string path, string name, string extension)
        {
            path = string.IsNullOrEmpty(path) ? "Assets" : path;
            return RequireFree(WithExtension(IsFolder(path) ? $"{Clean(path)}/{RequireFileName(name)}" : Clean(path), extension));
        }

        public static string RequireFree(string path)
        {
            return Exists(RequireImportable(path))
                ? throw new ToolException($"{path} already exists. Choose another path, or remove it first with asset.delete.")
                : path;
        }

        public static string RequireImportable(string path)
        {
            var names = path.Split('/');
            if (names.Length < 2 || (names[0] != "Assets" && names[0] != "Packages"))
            {
                throw ToolException.InvalidArguments($"'{path}' is not inside Assets or a package.");
            }

            Array.ForEach(names, name => RequireFileName(name));
            return path;
        }

        public static void CreateFolderFor(string path) => CreateFolder(path.Substring(0, path.LastIndexOf('/')));

        // AssetDatabase.CreateFolder would make "Name 1" beside a folder that is on disk but not yet imported.
        public static void CreateFolder(string path)
        {
            if (AssetDatabase.IsValidFolder(path))
            {
                return;
            }

            var physical = FileUtil.GetPhysicalPath(path);
            if (File.Exists(physical))
            {
                throw new ToolException($"{path} is a file, so it cannot be a folder.");
            }

            if (IsWithin(path, "Packages") && path.Split('/').Length <= 2)
            {
                throw new ToolException($"{path} is not an installed package.");
            }

            CreateFolderFor(path);
            Directory.CreateDirectory(physical);
            AssetDatabase.ImportAsset(path);
        }

        /// <summary>Saves a new object as an asset, at a path from <see cref="ForNewFile"/>.</summary>
        public static void Create(UnityEngine.Object asset, string path)
        {
            CreateFolderFor(path);
            AssetDatabase.CreateAsset(asset, path);
            if (!EditorUtility.IsPersistent(asset))
            {
                throw new ToolException($"Unity could not create {path}. console.getErrors may say why.");
            }
        }

        /// <summary>Writes this asset alone, and leaves the user's other unsaved assets as they are.</summary>
        public static void Save(ToolCall call, UnityEngine.Object asset)
        {
            var path = AssetDatabase.GetAssetPath(asset);
            Undo.FlushUndoRecordObjects();
            EditorUtility.SetDirty(asset);
            AssetDatabase.SaveAssetIfDirty(asset);
            if (EditorUtility.IsDirty(asset))
            {
                throw new ToolException($"Unity could not save {path}. It may be read-only, or part of a package that cannot be edited.");
            }

            call.CannotUndo("wrote " + path);
        }

        static string RequireFileName(string name)
        {
            if (name.Trim() != name || name.Length == 0 || IsIgnored(name) || name.IndexOfAny(NotInNames) >= 0 || name.Any(char.IsControl))
            {
                throw ToolException.InvalidArguments(
                    $"'{name}' cannot name an asset. A name holds none of {new string(NotInNames)}, "
                    + "does not start with a dot or end with ~, and has no space at either end.");
            }

            return name;
        }
    }
}
