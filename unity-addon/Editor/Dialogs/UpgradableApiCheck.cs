using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor.Compilation;

namespace Scenegate
{
    /// <summary>
    /// When its compiler reports a use of renamed API, Unity asks in a dialog whether to rewrite the script. This compiles
    /// the changed assemblies first to find those uses: from the text alone, a Rigidbody's velocity is like any other.
    /// </summary>
    sealed class UpgradableApiCheck : IDisposable
    {
        const string PassedKey = "checkedScripts";
        const int MaxReported = 200;

        static readonly Regex Upgradable =
            new Regex(@"^'(?<member>.+?)' is obsolete: '(?<advice>.*?)\s*\(UnityUpgradable\)(\s*->\s*(\[.*?\]\s*)?(?<replacement>.+))?.*'");

        readonly List<CompilerRun> runs = new List<CompilerRun>();
        readonly List<JsonObject> uses = new List<JsonObject>();
        readonly IEnumerator<object> steps;

        /// <param name="consequence">Starts the error's message.</param>
        public UpgradableApiCheck(ToolCall call, string consequence)
        {
            steps = Check(call, consequence).GetEnumerator();
        }

        /// <summary>False until the scripts have passed. Throws if they do not.</summary>
        public bool Advance() => !steps.MoveNext();

        public void Dispose()
        {
            runs.ForEach(run => run.Dispose());
            runs.Clear();
        }

        // It goes round again after a compile, since another call may have written a script meanwhile.
        IEnumerable<object> Check(ToolCall call, string consequence)
        {
            while (true)
            {
                var (assemblies, changed) = (new Assembly[0], new List<ChangedAssembly>());
                Try(call, () =>
                {
                    assemblies = CompilationPipeline.GetAssemblies(AssembliesType.Editor);
                    changed = ChangedAssembly.FindAll(assemblies);
                });
                var stamp = Digest.OfText(string.Concat(changed.Select(assembly => assembly.Stamp)));
                if (changed.Count == 0 || stamp == SessionStore.Instance[PassedKey])
                {
                    yield break;
                }

                foreach (var assembly in changed)
                {
                    if (!Try(call, () => Start(assembly, assemblies)))
                    {
                        yield break;
                    }

                    while (!runs.Last().IsDone)
                    {
                        yield return null;
                    }

                    Try(call, () => NoteUses(assembly, runs.Last().ReadDiagnostics()));
                }

                Dispose();
                RequireNoUses(consequence);
                SessionStore.Instance[PassedKey] = stamp;
            }
        }

        // The call goes on whatever fails here. The refresh may be the very one that mends a broken assembly definition.
        static bool Try(ToolCall call, Action work)
        {
            try
            {
                work();
                return true;
            }
            catch (Exception error)
            {
                call.Warn("The scripts were not checked for renamed API, about which Unity may ask in a dialog. " + error.Message);
                return false;
            }
        }

        void Start(ChangedAssembly assembly, Assembly[] assemblies)
        {
            var rebuilt = runs.Select(run => run.AssemblyPath).Where(File.Exists).ToArray();
            var options = assembly.Known == null
                ? EditorCompiler.OptionsForEditorScript(assemblies, rebuilt)
                : EditorCompiler.OptionsFor(assembly.Known, rebuilt);
            var lines = options.Concat(new[] { "-unsafe", "-fullpaths" })
                .Concat(EditorCompiler.ProjectOptionsFor(assembly.Known))
                .Concat(assembly.Scripts.Select(script => $"\"{script.File.FullName}\""));
            runs.Add(EditorCompiler.Start(assembly.Name, lines));
        }

        // Other errors are left for Unity's compile to report.
        void NoteUses(ChangedAssembly assembly, List<Diagnostic> diagnostics)
        {
            foreach (var diagnostic in diagnostics)
            {
                var match = Upgradable.Match(diagnostic.Message);
                if (match.Success)
                {
                    var script = assembly.Scripts.Find(each => AssetPaths.Clean(each.File.FullName) == diagnostic.File);
                    uses.Add(new JsonObject
                    {
                        ["file"] = script.AssetPath ?? diagnostic.File,
                        ["line"] = diagnostic.Line,
                        ["column"] = diagnostic.Column,
                        ["member"] = match.Groups["member"].Value,
                        ["replacement"] = match.Groups[match.Groups["replacement"].Success ? "replacement" : "advice"].Value,
                    });
                }
            }
        }

        void RequireNoUses(string consequence)
        {
            if (uses.Count == 0)
            {
                return;
            }

            var first = uses[0];
            throw new ToolException(
                $"{consequence}: the scripts use API that Unity has renamed, and its \"Script Updating Consent\" dialog would block "
                + $"the Editor. Make the replacements, and call again. First of {uses.Count}: "
                + $"{first["file"]}({first["line"]},{first["column"]}): {first["member"]} is now {first["replacement"]}",
                new { replacements = uses.Take(MaxReported), total = uses.Count });
        }
    }
}
