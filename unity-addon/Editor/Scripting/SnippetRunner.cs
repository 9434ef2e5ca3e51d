using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityEditor.Compilation;
using Assembly = System.Reflection.Assembly;

namespace Scenegate
{
    /// <summary>Compiles a caller's C# with the Editor's compiler and runs it, without a domain reload.</summary>
    static class SnippetRunner
    {
        // One round for quotes, which are syntax, and one for what the compiler then finds.
        const int RepairRounds = 2;
        const int MaxLogsReported = 200;

        // An assembly stays loaded until the next reload, so the same code is not loaded twice.
        static readonly Dictionary<string, Compiled> Cache = new Dictionary<string, Compiled>();

        public static IEnumerable<object> Run(ToolCall call, string code)
        {
            code = code.TrimStart('\uFEFF').Replace("\r\n", "\n");
            var arguments = MethodCaller.ReadValues(call.Args.String("args"))
                .Select(item => item as string ?? throw ToolException.InvalidArguments("With 'code', 'args' must hold strings alone."))
                .ToArray();
            call.CanRestart = true;
            foreach (var wait in Cache.ContainsKey(code) ? Enumerable.Empty<object>() : Compile(code))
            {
                yield return wait;
            }

            var compiled = Cache[code];
            if (compiled.Code != code)
            {
                call.Warn("The code was not valid C#, and ran as: " + compiled.Code.Shorten(500));
            }

            if (arguments.Length > 0 && compiled.Main.GetParameters().Length == 0)
            {
                call.Warn($"The code has no {Snippet.ClassName}.Main(string[] args), so 'args' was not used.");
            }

            call.CanRestart = false;
            call.OpenUndoStep();
            var firstLog = ConsoleLog.Lines.Newest;
            object returned = null;
            object result = null;
            Guarded(firstLog, () => returned = Invoke(compiled.Main, arguments));
            while (!Guarded(firstLog, () => TaskResult.TryGet(returned, out result)))
            {
                yield return null;
            }

            var logs = LogsAfter(firstLog);
            var output = string.Join("\n", logs.Select(line => line.Message));
            yield return new { success = true, executed = true, result, output, logs = logs.Select(Describe) };
        }

        static IEnumerable<object> Compile(string original)
        {
            var assemblies = CompilationPipeline.GetAssemblies(AssembliesType.Editor);
            var options = EditorCompiler.OptionsForEditorScript(assemblies).Concat(new[] { "-debug:embedded", "-warn:0" }).ToList();
            var code = original;
            for (var round = 0; ; round++)
            {
                List<Diagnostic> errors = null;
                var repaired = code;
                foreach (var source in new Snippet(code).Readings())
                {
                    using var run = EditorCompiler.Start("Snippet" + Guid.NewGuid().ToString("N"), options, source);
                    while (!run.IsDone)
                    {
                        yield return null;
                    }

                    var found = run.ReadDiagnostics().FindAll(diagnostic => !diagnostic.IsWarning);
                    if (found.Count == 0)
                    {
                        Cache[original] = new Compiled { Code = code, Main = FindMain(Load(File.ReadAllBytes(run.AssemblyPath))) };
                        yield break;
                    }

                    errors ??= found;
                    repaired = round < RepairRounds ? SnippetRepairs.Apply(code, found) : code;
                    if (repaired != code)
                    {
                        break;
                    }
                }

                code = repaired != code ? repaired : throw new ToolException(
                    $"The code does not compile, so nothing ran. First of {errors.Count}: {errors[0]}",
                    new { errors = errors.Select(error => error.Describe()) });
            }
        }

        static Assembly Load(byte[] image)
        {
#if UNITY_6000_5_OR_NEWER
            return UnityEngine.Assemblies.CurrentAssemblies.LoadFromBytes(image);
#else
            return Assembly.Load(image);
#endif
        }

        static MethodInfo FindMain(Assembly assembly)
        {
            var main = assembly.GetTypes()
                .Where(type => type.Name == Snippet.ClassName)
                .SelectMany(type => type.GetMethods(MethodCaller.AnyMember))
                .Where(method => method.Name == "Main")
                .OrderByDescending(method => method.GetParameters().Length)
                .FirstOrDefault(method => method.GetParameters().All(each => each.ParameterType == typeof(string[])));
            return main ?? throw ToolException.InvalidArguments($"The class {Snippet.ClassName} needs a method Main() or Main(string[]).");
        }

        static object Invoke(MethodInfo main, string[] arguments)
        {
            var instance = main.IsStatic ? null : Activator.CreateInstance(main.DeclaringType, nonPublic: true);
            return main.Invoke(instance, main.GetParameters().Select(_ => (object)arguments).ToArray());
        }

        /// <summary>Runs the caller's code. If it throws, the failure carries what it had logged.</summary>
        static T Guarded<T>(long firstLog, Func<T> run)
        {
            try
            {
                return run();
            }
            catch (Exception thrown)
            {
                var error = thrown is TargetInvocationException ? thrown.InnerException : thrown;
                throw new ToolException(
                    $"The code threw {error.GetType().Name}: {error.Message}",
                    new { stackTrace = error.StackTrace, logs = LogsAfter(firstLog).Select(Describe) });
            }
        }

        static List<LogLine> LogsAfter(long number) => ConsoleLog.Lines.After(number).Lines.Take(MaxLogsReported).ToList();

        static object Describe(LogLine line) => new { type = line.Type, message = line.Message };

        sealed class Compiled
        {
            public string Code { get; set; }

            public MethodInfo Main { get; set; }
        }
    }
}
