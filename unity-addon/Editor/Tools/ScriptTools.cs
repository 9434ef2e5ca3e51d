using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;

namespace Scenegate
{
    static class ScriptTools
    {
        const int MaxReadBytes = 8 << 20;

        static readonly Regex CompiledFile = new Regex(
            @"(\.(cs|asmdef|asmref|rsp)|^Packages/(.*/)?(manifest|package)\.json)$", RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("script.execute", Execute);
            tools.Read("script.read", Read);
            tools.Read("script.list", List);
            tools.Job("script.write", Write, Compile);
            tools.Lasting("asset.writeText", WriteText);
        }

        static string PathOf(ToolCall call) => AssetPaths.Clean(call.Args.RequiredString("path"));

        static object Execute(ToolCall call)
        {
            return string.IsNullOrEmpty(call.Args.String("method"))
                ? new Later(SnippetRunner.Run(call, call.Args.RequiredString("code")))
                : MethodCaller.Call(call);
        }

        static object Read(ToolCall call)
        {
            var path = PathOf(call);
            var file = new FileInfo(Project.PhysicalPathOf(path));
            if (!file.Exists)
            {
                throw new ToolException($"There is no file {path}. script.list and asset.find show what there is.");
            }

            if (file.Length > MaxReadBytes)
            {
                throw new ToolException($"{path} is larger than the limit of 8 MiB.");
            }

            var content = File.ReadAllText(file.FullName);
            return content.IndexOf('\0') < 0 ? new { success = true, content } : throw new ToolException($"{path} is not a text file.");
        }

        static object List(ToolCall call)
        {
            var folder = AssetPaths.Clean(call.Args.String("folder") ?? "Assets/Scripts");
            var pattern = NamePattern(call.Args.String("pattern") ?? "");
            if (!Directory.Exists(Project.PhysicalPathOf(folder)))
            {
                call.Warn($"There is no folder {folder}. To search the whole project, give the folder Assets.");
            }

            var paths = ScriptsUnder(call, folder).Where(path => pattern.IsMatch(Path.GetFileName(path)));
            return Page.Of(call, paths.OrderBy(path => path, StringComparer.Ordinal)).AsArray(path => path);
        }

        static List<string> ScriptsUnder(ToolCall call, string folder)
        {
            var directory = new DirectoryInfo(Project.PhysicalPathOf(folder));
            var scripts = new List<string>();
            foreach (var entry in directory.Exists ? directory.GetFileSystemInfos() : new FileSystemInfo[0])
            {
                var path = $"{folder}/{entry.Name}";
                if (entry is FileInfo)
                {
                    scripts.Add(path);
                }
                else if (entry.Attributes.HasFlag(FileAttributes.ReparsePoint))
                {
                    // A link can lead out of the project, or back into itself.
                    call.Warn($"{path} is a link, and was not searched.");
                }
                else
                {
                    scripts.AddRange(ScriptsUnder(call, path));
                }
            }

            return scripts.FindAll(path => AssetPaths.HasExtension(path, ".cs"));
        }

        static Regex NamePattern(string pattern)
        {
            var wildcards = pattern.IndexOfAny(new[] { '*', '?' }) >= 0 ? pattern : $"*{pattern}*";

            // Each piece takes its first match and keeps it, so that many stars cannot make the search slow.
            var pieces = wildcards.Split('*').Select(piece => Regex.Escape(piece).Replace(@"\?", ".")).ToList();
            pieces[pieces.Count - 1] += "$";
            var expression = "^" + pieces[0] + string.Concat(pieces.Skip(1).Select(piece => $"(?>.*?{piece})"));
            return new Regex(expression, RegexOptions.IgnoreCase | RegexOptions.CultureInvariant);
        }

        static object Write(ToolCall call)
        {
            var refreshes = call.Args.Bool("refresh") ?? true;
            WriteFile(call, mayReplace: call.Args.Bool("overwrite") ?? false);
            return refreshes ? Compile(call) : Written(call);
        }

        // A generator's scripts may compile only once all are there, so it is the caller who refreshes.
        static object WriteText(ToolCall call)
        {
            var path = PathOf(call);
            if (IsUnityYaml(Project.PhysicalPathOf(path)))
            {
                throw ToolException.InvalidArguments(
                    $"{path} is one of Unity's own files. Change it with the tools for scenes, objects and assets.");
            }

            WriteFile(call, mayReplace: true);
            if (CompiledFile.IsMatch(path))
            {
                call.Warn("Code is not compiled until the next refresh (editor.refresh).");
            }
            else
            {
                ImportAlone(path);
            }

            return Written(call);
        }

        static bool IsUnityYaml(string file)
        {
            var head = File.Exists(file) ? string.Concat(File.ReadLines(file).Take(2)) : "";
            return head.StartsWith("%YAML", StringComparison.Ordinal) && head.Contains("tag:unity3d.com");
        }

        static void WriteFile(ToolCall call, bool mayReplace)
        {
            var path = PathOf(call);
            var content = call.Args.String("content") ?? throw Arguments.Missing("content");
            var file = new FileInfo(Project.PhysicalPathOf(path));
            if (AssetPaths.IsWithin(AssetPaths.Clean(file.FullName), Project.Folder + "/Library"))
            {
                throw ToolException.InvalidArguments(
                    $"{path} belongs to a cached package, which Unity may replace at any time. Embed the package first.");
            }

            if (Directory.Exists(file.FullName))
            {
                throw ToolException.InvalidArguments($"{path} is a folder. Give the path of a file.");
            }

            if (file.Exists && !mayReplace)
            {
                throw ToolException.InvalidArguments($"{path} already exists. To replace it, pass overwrite: true.");
            }

            WriteGuard.RequireFile(call, path);
            file.Directory.Create();
            File.WriteAllText(file.FullName, content);
            call.CannotUndo("wrote " + path);
        }

        static object Compile(ToolCall call)
        {
            var consequence = $"{PathOf(call)} was written, but not compiled";
            return RefreshGuard.RunOnce(call, consequence, () => Import(call))
                ? CompileWatcher.Await(call, consequence, Written(call))
                : null;
        }

        // A refresh would also write .meta files for whatever else is new in the project.
        static void Import(ToolCall call)
        {
            if (call.Confinement.Binds)
            {
                ImportAlone(PathOf(call));
            }
            else
            {
                AssetDatabase.Refresh();
            }
        }

        static void ImportAlone(string path)
        {
            var names = path.Split('/');
            if ((names[0] == "Assets" || (names[0] == "Packages" && names.Length > 2)) && !names.Any(AssetPaths.IsIgnored))
            {
                AssetPaths.CreateFolderFor(path);
                AssetDatabase.ImportAsset(path, ImportAssetOptions.ForceSynchronousImport);
            }
        }

        static object Written(ToolCall call) => new { success = true, path = PathOf(call) };
    }
}
