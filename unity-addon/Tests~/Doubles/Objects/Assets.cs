using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityDouble;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityEditor
{
    [Flags]
    public enum ImportAssetOptions { Default = 0, ForceUpdate = 1, ForceSynchronousImport = 8, ImportRecursive = 256 }

    public sealed class DefaultAsset : Object
    {
    }

    public sealed class MonoScript : Object
    {
    }

    public static class FileUtil
    {
        public static string GetPhysicalPath(string path) => Path.Combine(EditorDouble.ProjectPath, path);
    }

    /// <summary>Assets are objects in memory, each with a real file. As in Unity, creating one replaces what was there.</summary>
    public static partial class AssetDatabase
    {
        static readonly Dictionary<string, Entry> Entries = new Dictionary<string, Entry>(StringComparer.OrdinalIgnoreCase);

        public static List<(string Path, ImportAssetOptions Options)> Imports { get; } = new List<(string, ImportAssetOptions)>();

        public static List<string> Trash { get; } = new List<string>();

        public static void CreateAsset(Object asset, string path)
        {
            if (!IsValidFolder(Parent(path)))
            {
                throw new InvalidOperationException("Parent directory must exist before creating asset at " + path);
            }

            File.WriteAllText(FileUtil.GetPhysicalPath(path), asset.GetType().Name);
            Register(asset, path);
            Entries[path].ImportedText = asset.GetType().Name;
            AssetPostprocessor.Raise(imported: path);
        }

        public static void AddObjectToAsset(Object part, string path)
        {
            part.AssetPath = path;
            Entries[path].Objects.Add(part);
        }

        public static void SaveAssets()
        {
            var unsaved = Entries.Where(pair => pair.Value.Objects[0].Dirty).Select(pair => pair.Key).ToArray();
            Array.ForEach(AssetModificationProcessor.Filter(unsaved), path => Entries[path].Objects[0].Dirty = false);
        }

        public static void SaveAssetIfDirty(Object asset) => asset.Dirty = false;

        public static void Refresh(ImportAssetOptions options = ImportAssetOptions.Default)
        {
            foreach (var file in Directory.GetFileSystemEntries(Application.dataPath, "*", SearchOption.AllDirectories))
            {
                Import("Assets" + file.Substring(Application.dataPath.Length));
            }

            EditorDouble.NoticeScripts();
        }

        public static void ImportAsset(string path, ImportAssetOptions options = ImportAssetOptions.Default)
        {
            Imports.Add((path, options));
            Import(path);
            EditorDouble.NoticeScripts();
        }

        public static bool IsValidFolder(string path)
        {
            return path == "Assets" || (Entries.ContainsKey(path) && Directory.Exists(FileUtil.GetPhysicalPath(path)));
        }

        public static Object[] LoadAllAssetsAtPath(string path)
        {
            return Entries.TryGetValue(path, out var entry) ? entry.Objects.SelectMany(asset => asset.Parts).ToArray() : new Object[0];
        }

        public static Object LoadMainAssetAtPath(string path) => LoadAllAssetsAtPath(path).FirstOrDefault();

        public static T LoadAssetAtPath<T>(string path) where T : Object => LoadAllAssetsAtPath(path).OfType<T>().FirstOrDefault();

        public static Type GetMainAssetTypeAtPath(string path) => LoadMainAssetAtPath(path)?.GetType();

        public static string GetAssetPath(Object asset) => asset.AssetPath ?? "";

        public static string AssetPathToGUID(string path) => Entries.TryGetValue(path, out var entry) ? entry.Guid : "";

        public static string GUIDToAssetPath(string guid) => Entries.FirstOrDefault(pair => pair.Value.Guid == guid).Key ?? "";

        public static string[] FindAssets(string filter, string[] folders)
        {
            var types = filter.Split(' ')
                .Where(word => word.StartsWith("t:", StringComparison.Ordinal))
                .Select(word => word.Substring(2))
                .ToList();
            return Entries
                .Where(pair => folders == null || folders.Any(folder => IsInside(pair.Key, folder)))
                .SelectMany(pair => pair.Value.Objects
                    .Where(asset => types.Count == 0 || types.Any(type => Is(asset, type)))
                    .Select(_ => pair.Value.Guid))
                .Reverse()
                .ToArray();
        }

        public static bool CopyAsset(string source, string destination)
        {
            if (!IsValidFolder(Parent(destination)))
            {
                return false;
            }

            File.Copy(FileUtil.GetPhysicalPath(source), FileUtil.GetPhysicalPath(destination), true);
            Register(LoadMainAssetAtPath(source).Copy(), destination);
            return true;
        }

        public static string MoveAsset(string source, string destination)
        {
            if (!IsValidFolder(Parent(destination)))
            {
                return "Parent directory is not in asset database";
            }

            Directory.Move(FileUtil.GetPhysicalPath(source), FileUtil.GetPhysicalPath(destination));
            foreach (var path in Within(source))
            {
                var entry = Entries[path];
                Entries.Remove(path);
                Register(entry, destination + path.Substring(source.Length));
            }

            return "";
        }

        public static bool MoveAssetToTrash(string path)
        {
            Trash.Add(path);
            return DeleteAsset(path);
        }

        public static bool DeleteAsset(string path)
        {
            if (IsValidFolder(path))
            {
                Directory.Delete(FileUtil.GetPhysicalPath(path), true);
            }
            else
            {
                File.Delete(FileUtil.GetPhysicalPath(path));
            }

            var gone = Within(path);
            gone.ForEach(each => Entries.Remove(each));
            gone.ForEach(each => AssetPostprocessor.Raise(deleted: each));
            return gone.Count > 0;
        }

        /// <summary>Adds an asset that has no file here, such as one in a package.</summary>
        public static void Register(Object asset, string path)
        {
            var entry = Entries.TryGetValue(path, out var known) ? known : new Entry();
            entry.Objects = new List<Object> { asset };
            Register(entry, path);
        }

        internal static void Clear()
        {
            Entries.Clear();
            Imports.Clear();
            Trash.Clear();
        }

        static void Register(Entry entry, string path)
        {
            Entries[path] = entry;
            if (!(entry.Objects[0] is Shader))
            {
                entry.Objects[0].name = Path.GetFileNameWithoutExtension(path);
            }

            foreach (var part in LoadAllAssetsAtPath(path))
            {
                (part.AssetPath, part.Dirty) = (path, false);
            }
        }

        static void Import(string path)
        {
            var extension = Path.GetExtension(path).ToLowerInvariant();
            if (extension == ".png" || extension == ".jpg")
            {
                Register(((TextureImporter)AssetImporter.GetAtPath(path)).Import(), path);
            }
            else if (extension != ".meta" && !Entries.ContainsKey(path))
            {
                Register(extension == ".cs" ? new MonoScript() : (Object)new DefaultAsset(), path);
            }
            else if (extension == ".unity" || extension == ".prefab")
            {
                ImportIfEdited(path);
            }
        }

        // A scene that a test has written by hand has the name of one root on each line.
        static void ImportIfEdited(string path)
        {
            var text = File.ReadAllText(FileUtil.GetPhysicalPath(path));
            var entry = Entries[path];
            if (text == (entry.ImportedText ?? text))
            {
                return;
            }

            entry.ImportedText = text;
            if (entry.Objects[0] is SceneAsset scene)
            {
                scene.Roots = text.Split('\n').Select(name => new GameObject(name)).ToList();
                scene.Roots.ForEach(root => root.transform.Place(null, null));
            }

            EditorDouble.NoticeEdit(path);
            AssetPostprocessor.Raise(imported: path);
        }

        static string Parent(string path) => Path.GetDirectoryName(path);

        static bool IsInside(string path, string folder) => path.StartsWith(folder + "/", StringComparison.OrdinalIgnoreCase);

        static List<string> Within(string path) => Entries.Keys.Where(other => other == path || IsInside(other, path)).ToList();

        static bool Is(Object asset, string type)
        {
            var names = new List<string>
            {
                asset is GameObject ? "Prefab" : asset is SceneAsset ? "Scene" : asset is MonoScript ? "Script" : "",
            };
            for (var own = asset.GetType(); own != null; own = own.BaseType)
            {
                names.Add(own.Name);
            }

            return names.Contains(type, StringComparer.OrdinalIgnoreCase);
        }

        sealed class Entry
        {
            public string Guid { get; } = System.Guid.NewGuid().ToString("N");

            public List<Object> Objects { get; set; }

            public string ImportedText { get; set; }
        }
    }

    public class AssetModificationProcessor
    {
        /// <summary>As in Unity, a file is saved only if each processor gives its path back.</summary>
        internal static string[] Filter(string[] paths)
        {
            return TypeCache.GetTypesDerivedFrom(typeof(AssetModificationProcessor))
                .Select(type => type.GetMethod("OnWillSaveAssets", BindingFlags.Static | BindingFlags.NonPublic))
                .Aggregate(paths, (left, method) => (string[])method.Invoke(null, new object[] { left }));
        }
    }

    public class AssetPostprocessor
    {
        static IList<Type> subclasses;

        internal static void Raise(string imported = null, string deleted = null)
        {
            var lists = new[] { imported, deleted, null, null }.Select(path => path == null ? new string[0] : new[] { path });
            foreach (var type in subclasses ??= TypeCache.GetTypesDerivedFrom(typeof(AssetPostprocessor)))
            {
                type.GetMethod("OnPostprocessAllAssets", BindingFlags.Static | BindingFlags.NonPublic)
                    ?.Invoke(null, lists.ToArray<object>());
            }
        }
    }

    public static partial class EditorUtility
    {
        public static void SetDirty(Object target) => target.Dirty = true;

        public static bool IsDirty(Object target) => target.Dirty;

        public static bool IsPersistent(Object target) => target.AssetPath != null;

#if UNITY_6000_4_OR_NEWER
        public static Object EntityIdToObject(EntityId id) => Numbered((long)(EntityId.ToULong(id) - EntityId.First));
#else
        public static Object InstanceIDToObject(int id) => Numbered(-id);
#endif

        static Object Numbered(long number) => Object.All.TryGetValue(number, out var found) && found ? found : null;
    }

    public static class TypeCache
    {
        public static IEnumerable<MethodInfo> GetMethodsWithAttribute<T>() where T : Attribute
        {
            return GetTypesDerivedFrom(typeof(object))
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public))
                .Where(method => method.IsDefined(typeof(T)));
        }

        public static IList<Type> GetTypesDerivedFrom(Type parent)
        {
            var own = typeof(TypeCache).Assembly;
            return AppDomain.CurrentDomain.GetAssemblies()
                .Where(assembly => assembly == own || assembly.GetReferencedAssemblies().Any(used => used.Name == own.GetName().Name))
                .SelectMany(assembly => assembly.GetTypes())
                .Where(type => type != parent && parent.IsAssignableFrom(type))
                .ToList();
        }
    }
}
