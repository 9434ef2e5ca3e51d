using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.RegularExpressions;
using UnityEditor;
using UnityEditor.Compilation;
using Assembly = UnityEditor.Compilation.Assembly;

namespace Scenegate
{
    /// <summary>Runs the Editor's own C# compiler with the project's references and symbols.</summary>
    static class EditorCompiler
    {
        // Of a project's own options, those that decide which code is compiled and what is reported.
        static readonly Regex KeptOption =
            new Regex(@"(?<!\S)[-/](d|define|nowarn|w|warn|langversion|nullable):\S+", RegexOptions.IgnoreCase);

        public static CompilerRun Start(string assemblyName, IEnumerable<string> options, string source = null)
        {
            return new CompilerRun(CompilerInstall.Find(ScriptingRoot()), Project.PathOf("Temp/scenegate"), assemblyName, options, source);
        }

        /// <summary>What a script in an Editor folder would see. The framework comes from one assembly, since profiles clash.</summary>
        /// <param name="rebuilt">Assemblies to use instead of Unity's of the same name.</param>
        public static IEnumerable<string> OptionsForEditorScript(Assembly[] assemblies, params string[] rebuilt)
        {
            var own = assemblies.First(assembly => assembly.name == typeof(EditorCompiler).Assembly.GetName().Name);
            var references = rebuilt.Concat(own.allReferences)
                .Concat(assemblies.Select(assembly => assembly.outputPath))
                .Concat(CompilationPipeline.GetPrecompiledAssemblyPaths(CompilationPipeline.PrecompiledAssemblySources.UserAssembly));
            return Options(references, own.defines);
        }

        /// <summary>What Unity compiles this assembly with, its source generators included, but not its sources.</summary>
        /// <inheritdoc cref="OptionsForEditorScript"/>
        public static IEnumerable<string> OptionsFor(Assembly assembly, params string[] rebuilt)
        {
            var references = assembly.allReferences
                .Select(path => rebuilt.FirstOrDefault(fresh => Path.GetFileName(fresh) == Path.GetFileName(path)) ?? path);
            var generators = ExistingFiles(assembly.compilerOptions.RoslynAnalyzerDllPaths).Select(path => $"-analyzer:\"{path}\"");
            return Options(references, assembly.defines).Concat(generators).Append("-skipanalyzers");
        }

        /// <summary>What an assembly's csc.rsp adds. For null, an assembly that Unity does not know yet, it is the one in Assets.</summary>
        public static IEnumerable<string> ProjectOptionsFor(Assembly assembly)
        {
            return ExistingFiles(assembly == null ? new[] { "Assets/csc.rsp" } : assembly.compilerOptions.ResponseFiles)
                .SelectMany(File.ReadAllLines)
                .Where(line => !line.TrimStart().StartsWith("#", StringComparison.Ordinal))
                .Concat(assembly?.compilerOptions.AdditionalCompilerArguments ?? new string[0])
                .SelectMany(line => KeptOption.Matches(line).Cast<Match>())
                .Select(match => match.Value);
        }

        static IEnumerable<string> Options(IEnumerable<string> references, string[] defines)
        {
            return ExistingFiles(references)
                .GroupBy(Path.GetFileName, StringComparer.OrdinalIgnoreCase)
                .Select(paths => $"-reference:\"{paths.First()}\"")
                .Concat(defines.Select(symbol => "-define:" + symbol));
        }

        static IEnumerable<string> ExistingFiles(IEnumerable<string> paths)
        {
            return (paths ?? new string[0]).Select(Project.FullPathOf).Where(File.Exists);
        }

        // From Unity 6000.3 the compiler has its own root, which differs from the contents folder on macOS.
        static string ScriptingRoot()
        {
            var property = typeof(EditorApplication).GetProperty(
                "applicationScriptingPath", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);
            return property?.GetValue(null) as string ?? EditorApplication.applicationContentsPath;
        }
    }
}
