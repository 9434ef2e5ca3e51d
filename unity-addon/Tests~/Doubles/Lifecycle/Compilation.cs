using System;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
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

        public string[] sourceFiles { get; set; } = new string[0];

        public string[] defines => new[] { "UNITY_EDITOR" };

        public ScriptCompilerOptions compilerOptions { get; } = new ScriptCompilerOptions();
    }

    public sealed class ScriptCompilerOptions
    {
        public string[] RoslynAnalyzerDllPaths { get; } = new string[0];

        public string[] AdditionalCompilerArguments { get; } = new string[0];

        public string[] ResponseFiles => File.Exists(FileUtil.GetPhysicalPath("Assets/csc.rsp")) ? new[] { "Assets/csc.rsp" } : null;
    }

    /// <summary>
    /// Unity's three endings: nothing to do; errors and no reload; success and a reload. A line with #error fails.
    /// With an invalid assembly definition, no compile starts at all.
    /// </summary>
    public static class CompilationPipeline
    {
        // Longer than the add-on's own settling, so that a tool which does not wait for the compile answers too soon.
        const int CompileTicks = 20;

        const string GameScripts = "Assembly-CSharp.dll";
        const string EditorScripts = "Assembly-CSharp-Editor.dll";
        const string OutputFolder = "Library/ScriptAssemblies/";

        public enum PrecompiledAssemblySources { UserAssembly = 1 }

        public static event Action<object> compilationStarted;

        public static event Action<object> compilationFinished;

        public static event Action<string, CompilerMessage[]> assemblyCompilationFinished;

        static NativeEditor Native => EditorDouble.OnMainThread();

        static string[] ScriptFiles => Files("*.cs");

        public static void RequestScriptCompilation() => Native.CompileTicks = Native.HasSetupErrors ? 0 : CompileTicks;

        public static string GetAssemblyNameFromScriptPath(string path) => path.Contains("/Editor/") ? EditorScripts : GameScripts;

        public static string[] GetPrecompiledAssemblyPaths(PrecompiledAssemblySources sources) => new[] { "Assets/Plugins/Deleted.dll" };

        public static Assembly[] GetAssemblies(AssembliesType type)
        {
            if (Native.HasSetupErrors)
            {
                // Unity's source does not show what it gives then, so this assumes the worst.
                throw new InvalidOperationException("The assembly definitions could not be loaded.");
            }

            var framework = new[] { typeof(object), typeof(Uri), typeof(Enumerable), typeof(Application) };
            var references = framework.Select(member => member.Assembly.Location).ToArray();

            // As in Unity, it knows only the scripts that have been imported.
            var project = ScriptFiles.Select(AssetPathOf)
                .Where(path => AssetDatabase.GetMainAssetTypeAtPath(path) != null)
                .GroupBy(GetAssemblyNameFromScriptPath)
                .OrderBy(scripts => scripts.Key != EditorScripts)
                .Select(scripts => new Assembly
                {
                    name = Path.GetFileNameWithoutExtension(scripts.Key),
                    outputPath = OutputFolder + scripts.Key,
                    sourceFiles = scripts.ToArray(),
                    allReferences = scripts.Key == EditorScripts ? references.Append(OutputFolder + GameScripts).ToArray() : references,
                });
            return AppDomain.CurrentDomain.GetAssemblies()
                .Where(loaded => loaded.GetName().Name.StartsWith("Scenegate.", StringComparison.Ordinal))
                .Select(loaded => new Assembly { name = loaded.GetName().Name, outputPath = loaded.Location, allReferences = references })
                .Concat(project)
                .ToArray();
        }

        internal static void NoticeScripts()
        {
            var scripts = string.Concat(ScriptFiles.Concat(Files("*.asmdef")).Select(file => file + File.ReadAllText(file)));
            if (scripts != Native.Scripts)
            {
                Native.Scripts = scripts;
                Native.ScriptsChanged = true;
                LoadDefinitions();
                RequestScriptCompilation();
            }
        }

        internal static void Advance()
        {
            if (Native.CompileTicks == 0 || Native.CompileStandsStill || (Native.IsPlaying && !Native.CompilesWhilePlaying))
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
            LoadDefinitions();
            compilationStarted?.Invoke(null);
            Finish();
        }

        static string[] Files(string pattern)
        {
            return Directory.GetFiles(Application.dataPath, pattern, SearchOption.AllDirectories)
                .Where(file => !file.Contains("~/")).ToArray();
        }

        static string AssetPathOf(string file) => file.Substring(EditorDouble.ProjectPath.Length + 1);

        // The errors are logged once, and stay in the Console until the file is mended.
        static void LoadDefinitions()
        {
            var invalid = Files("*.asmdef").Where(file => !File.ReadAllText(file).Contains("name")).ToList();
            if (Native.HasSetupErrors)
            {
                Native.Console.RemoveWithMode(NativeConsole.Sticky);
            }

            Native.HasSetupErrors = invalid.Count > 0;
            foreach (var file in invalid)
            {
                var message = $"Required property 'name' not set ({AssetPathOf(file)})";
                Application.Log(message, "", LogType.Error, NativeConsole.Error | NativeConsole.Sticky);
            }
        }

        static void OfferUpgrades()
        {
            var isSilenced = Files("csc.rsp").Any(file => File.ReadAllText(file).Contains("-nowarn:618"));
            if (!isSilenced && !Native.IsBatchMode && ScriptFiles.Any(file => Regex.IsMatch(File.ReadAllText(file), @"\bbody\.velocity")))
            {
                Native.OpenDialog("Script Updating Consent");
            }
        }

        // Any real assembly serves, since only its date is looked at.
        static void WriteOutputs()
        {
            var folder = Directory.CreateDirectory(FileUtil.GetPhysicalPath(OutputFolder));
            Array.ForEach(folder.GetFiles(), file => file.Delete());
            var framework = Path.GetDirectoryName(typeof(object).Assembly.Location);
            foreach (var name in ScriptFiles.Select(GetAssemblyNameFromScriptPath).Distinct())
            {
                var stand = name == GameScripts ? "System.Numerics.dll" : "System.Transactions.dll";
                File.WriteAllBytes(Path.Combine(folder.FullName, name), File.ReadAllBytes(Path.Combine(framework, stand)));
            }
        }

        static void Finish()
        {
            var errors = ScriptFiles.SelectMany(file => File.ReadAllLines(file).Select((line, index) => ErrorIn(file, line, index)))
                .Where(error => error != null)
                .Select(error => new CompilerMessage { message = error, type = CompilerMessageType.Error })
                .ToArray();
            Native.CompileFailed = errors.Length > 0;
            if (!Native.CompileFailed)
            {
                WriteOutputs();
            }

            if (Native.ScriptsChanged)
            {
                OfferUpgrades();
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
            var path = AssetPathOf(file).Replace('/', '\\');
            return line.StartsWith(marker, StringComparison.Ordinal)
                ? $"{path}({index + 1},{marker.Length + 1}): error CS1029: #error: '{line.Substring(marker.Length)}'"
                : null;
        }
    }
}

namespace UnityEditor.Scripting.ScriptCompilation
{
    static class CompilationSetupErrorsTracker
    {
        internal static bool HaveCompilationSetupErrorsNative() => EditorDouble.OnMainThread().HasSetupErrors;
    }
}
