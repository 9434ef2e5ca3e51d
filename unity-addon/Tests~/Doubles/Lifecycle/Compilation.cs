using System;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEngine;

namespace UnityEditor.Compilation
{
    public enum CompilerMessageType { Error, Warning, Info }

    public enum AssembliesType { Editor, Player }

    public struct CompilerMessage
    {
        public string message;
        public CompilerMessageType type;
    }

    public sealed class Assembly
    {
        public string name { get; set; }

        public string outputPath { get; set; }

        public string[] allReferences { get; set; }

        public string[] defines => new[] { "UNITY_EDITOR" };
    }

    /// <summary>Unity's three endings: nothing to do; errors and no reload; success and a reload. A line with #error fails.</summary>
    public static class CompilationPipeline
    {
        // Longer than the add-on's own settling, so that a tool which does not wait for the compile answers too soon.
        const int CompileTicks = 20;

        public enum PrecompiledAssemblySources { UserAssembly = 1 }

        public static event Action<object> compilationStarted;

        public static event Action<object> compilationFinished;

        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        static NativeEditor Native => EditorDouble.OnMainThread();

        static string[] ScriptFiles => Directory.GetFiles(Application.dataPath, "*.cs", SearchOption.AllDirectories);

        public static void RequestScriptCompilation() => Native.CompileTicks = CompileTicks;

        public static string[] GetPrecompiledAssemblyPaths(PrecompiledAssemblySources sources) => new[] { "Assets/Plugins/Deleted.dll" };

        public static Assembly[] GetAssemblies(AssembliesType type)
        {
            var framework = new[] { typeof(object), typeof(Uri), typeof(Enumerable), typeof(Application) };
            var references = framework.Select(member => member.Assembly.Location).ToArray();
            return AppDomain.CurrentDomain.GetAssemblies()
                .Where(loaded => loaded.GetName().Name.StartsWith("Scenegate.", StringComparison.Ordinal))
                .Select(loaded => new Assembly { name = loaded.GetName().Name, outputPath = loaded.Location, allReferences = references })
                .ToArray();
        }

        internal static void NoticeScripts()
        {
            var scripts = string.Concat(ScriptFiles.Select(file => file + File.ReadAllText(file)));
            if (scripts != Native.Scripts)
            {
                Native.Scripts = scripts;
                Native.ScriptsChanged = true;
                RequestScriptCompilation();
            }
        }

        internal static void Advance()
        {
            if (Native.CompileTicks == 0 || (Native.IsPlaying && !Native.CompilesWhilePlaying))
            {
                return;
            }

            if (Native.CompileTicks == CompileTicks)
            {
                compilationStarted?.Invoke(null);
            }

            if (--Native.CompileTicks == 0)
            {
                Finish();
            }
        }

        internal static void Reset()
        {
            (Native.Scripts, Native.ScriptsChanged, Native.CompileTicks) = ("", false, 0);
            compilationStarted?.Invoke(null);
            Finish();
        }

        static void Finish()
        {
            var errors = ScriptFiles.SelectMany(file => File.ReadAllLines(file).Select((line, index) => ErrorIn(file, line, index)))
                .Where(error => error != null)
                .Select(error => new CompilerMessage { message = error, type = CompilerMessageType.Error })
                .ToArray();
            Native.CompileFailed = errors.Length > 0;
            if (Native.ScriptsChanged)
            {
                var warning = new CompilerMessage { message = "A.cs(1,1): warning CS0168: ...", type = CompilerMessageType.Warning };
                assemblyCompilationFinished?.Invoke("Library/ScriptAssemblies/Assembly-CSharp.dll", errors.Append(warning).ToArray());
            }

            compilationFinished?.Invoke(null);
            Native.Console.RemoveWithMode(NativeConsole.CompileError);
            Array.ForEach(errors, error =>
                Application.Log(error.message, "", LogType.Error, NativeConsole.CompileError | NativeConsole.Sticky));
            Native.Note("compiled");
            if (Native.ScriptsChanged && !Native.CompileFailed)
            {
                Native.ScriptsChanged = false;
                Native.RequestReload();
            }
        }

        static string ErrorIn(string file, string line, int index)
        {
            const string marker = "#error ";
            var path = file.Substring(EditorDouble.ProjectPath.Length + 1).Replace('/', '\\');
            return line.StartsWith(marker, StringComparison.Ordinal)
                ? $"{path}({index + 1},{marker.Length + 1}): error CS1029: #error: '{line.Substring(marker.Length)}'"
                : null;
        }
    }
}
