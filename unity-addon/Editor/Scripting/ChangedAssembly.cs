using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace Scenegate
{
    /// <summary>An assembly of the project's own scripts that the next refresh would compile, as it now is on disk.</summary>
    sealed class ChangedAssembly
    {
        ChangedAssembly(string name, Assembly known, IEnumerable<string> scripts)
        {
            Name = name;
            Known = known;
            Scripts = scripts.Select(path => (path, File: new FileInfo(Project.FullPathOf(path))))
                .Where(script => script.File.Exists)
                .ToList();
        }

        public string Name { get; }

        /// <summary>Null if Unity has imported none of its scripts yet.</summary>
        public Assembly Known { get; }

        public List<(string AssetPath, FileInfo File)> Scripts { get; }

        /// <summary>Different whenever a script is.</summary>
        public string Stamp =>
            string.Concat(Scripts.Select(script => $"{script.AssetPath} {script.File.LastWriteTimeUtc.Ticks} {script.File.Length}\n"));

        /// <summary>Each comes after those that it references.</summary>
        public static List<ChangedAssembly> FindAll(Assembly[] assemblies)
        {
            var added = ScriptsNotImported(assemblies)
                .ToLookup(path => Path.GetFileNameWithoutExtension(CompilationPipeline.GetAssemblyNameFromScriptPath(path) ?? "Other"));
            var edited = InBuildOrder(assemblies)
                .Where(known => known.sourceFiles.Length > 0 && !IsCached(known.sourceFiles[0]))
                .Select(known => new ChangedAssembly(known.name, known, known.sourceFiles.Concat(added[known.name])))
                .Where(assembly => added.Contains(assembly.Name) || assembly.IsNewerThanItsBuild());
            var unknown = added.Where(scripts => assemblies.All(known => known.name != scripts.Key))
                .OrderBy(scripts => scripts.Key, StringComparer.Ordinal)
                .Select(scripts => new ChangedAssembly(scripts.Key, null, scripts));
            return edited.Concat(unknown).ToList();
        }

        // Unity rewrites the scripts of a cached package without asking.
        static bool IsCached(string path) => AssetPaths.IsWithin(Project.FullPathOf(path), Project.Folder + "/Library");

        static List<Assembly> InBuildOrder(Assembly[] assemblies)
        {
            var waiting = assemblies.ToDictionary(assembly => assembly.name + ".dll");
            var ordered = new List<Assembly>();
            void Visit(string file)
            {
                if (waiting.TryGetValue(file, out var assembly) && waiting.Remove(file))
                {
                    Array.ForEach(assembly.allReferences, reference => Visit(Path.GetFileName(reference)));
                    ordered.Add(assembly);
                }
            }

            waiting.Keys.ToList().ForEach(Visit);
            return ordered;
        }

        // One that is imported and in no assembly is for another platform.
        static IEnumerable<string> ScriptsNotImported(Assembly[] assemblies)
        {
            var listed = new HashSet<string>(assemblies.SelectMany(assembly => assembly.sourceFiles));
            return PackageInfo.GetAllRegisteredPackages()
                .Where(package => package.source == PackageSource.Embedded || package.source == PackageSource.Local)
                .Select(package => package.assetPath)
                .Prepend("Assets")
                .SelectMany(root => ScriptsUnder(root, new DirectoryInfo(Project.FullPathOf(root))))
                .Where(path => !listed.Contains(path) && AssetDatabase.GetMainAssetTypeAtPath(path) == null);
        }

        // A link can lead back into itself, so it is followed only if Unity has accepted it.
        static IEnumerable<string> ScriptsUnder(string path, DirectoryInfo folder)
        {
            if (!folder.Exists || (folder.Attributes.HasFlag(FileAttributes.ReparsePoint) && !AssetDatabase.IsValidFolder(path)))
            {
                return Enumerable.Empty<string>();
            }

            var scripts = folder.GetFiles("*.cs").Where(file => !AssetPaths.IsIgnored(file.Name)).Select(file => $"{path}/{file.Name}");
            var below = folder.GetDirectories().Where(child => !AssetPaths.IsIgnored(child.Name));
            return scripts.Concat(below.SelectMany(child => ScriptsUnder($"{path}/{child.Name}", child)));
        }

        // A file that does not exist has a date in 1601.
        bool IsNewerThanItsBuild()
        {
            var built = File.GetLastWriteTimeUtc(Project.FullPathOf(Known.outputPath));
            return Scripts.Any(script => script.File.LastWriteTimeUtc >= built);
        }
    }
}
