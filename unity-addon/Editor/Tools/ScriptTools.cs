using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;

namespace Scenegate
{
    static class ScriptTools
    {
        const int MaxReadBytes = 8 << 20;

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("script.execute", Execute);
            tools.Read("script.read", Read);
            tools.Read("script.list", List);
            tools.Job("script.write", Write, call => CompileWatcher.Await(call, $"{PathOf(call)} was written, but not compiled", Written(call)));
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

            var paths = ScriptsUnder(folder).Where(path => pattern.IsMatch(Path.GetFileName(path)));
            return Page.Of(call, paths.OrderBy(path => path, StringComparer.Ordinal)).AsArray(path => path);
        }

        // A linked folder can lead out of the project, or back into itself.
        static string[] ScriptsUnder(string folder)
        {
            var directory = new DirectoryInfo(Project.PhysicalPathOf(folder));
            if (!directory.Exists)
            {
                return new string[0];
            }

            var nested = directory.GetDirectories()
                .Where(child => !child.Attributes.HasFlag(FileAttributes.ReparsePoint))
                .SelectMany(child => ScriptsUnder($"{folder}/{child.Name}"));
            var own = directory.GetFiles().Where(file => AssetPaths.HasExtension(file.Name, ".cs")).Select(file => $"{folder}/{file.Name}");
            return own.Concat(nested).ToArray();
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
            var path = PathOf(call);
            var content = call.Args.String("content") ?? throw Arguments.Missing("content");
            var mayReplace = call.Args.Bool("overwrite") ?? false;
            var refreshes = call.Args.Bool("refresh") ?? true;
            var file = new FileInfo(Project.PhysicalPathOf(path));
            if (AssetPaths.IsWithin(AssetPaths.Clean(file.FullName), Project.Folder + "/Library"))
            {
                throw ToolException.InvalidArguments($"{path} belongs to a cached package, which Unity may replace at any time. Embed the package first.");
            }

            if (Directory.Exists(file.FullName))
            {
                throw ToolException.InvalidArguments($"{path} is a folder. Give the path of a file.");
            }

            if (file.Exists && !mayReplace)
            {
                throw ToolException.InvalidArguments($"{path} already exists. To replace it, pass overwrite: true.");
            }

            file.Directory.Create();
            File.WriteAllText(file.FullName, content);
            call.CannotUndo("wrote " + path);
            if (!refreshes)
            {
                return Written(call);
            }

            AssetDatabase.Refresh();
            CompileWatcher.ExpectWork();
            return null;
        }

        static object Written(ToolCall call) => new { success = true, path = PathOf(call) };
    }
}
