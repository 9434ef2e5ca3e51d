using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEditor.Compilation;

namespace Scenegate
{
    /// <summary>Knows when the Editor has finished importing, compiling and reloading, and with which errors.</summary>
    static class CompileWatcher
    {
        // Unity starts the next stage a tick or two after the last, and says nothing in between.
        const int SettlingTicks = 10;

        // A compile that changed assemblies is followed by a reload, unless it was for a player build.
        const int ReloadTicks = 200;

        const int MaxErrorsReported = 200;

        const string FirstLogKey = "firstLog";

        static readonly MethodInfo HaveSetupErrors = typeof(CompilationPipeline).Assembly
            .GetType("UnityEditor.Scripting.ScriptCompilation.CompilationSetupErrorsTracker")
            ?.GetMethod("HaveCompilationSetupErrorsNative", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic);

        static int ticksToWait = SettlingTicks;
        static bool hasStarted;
        static bool changedAssemblies;

        /// <summary>Different after each domain reload.</summary>
        public static string DomainId { get; } = Guid.NewGuid().ToString("N");

        // A cancelled compile raises no finishing event.
        public static bool IsRunning => hasStarted && EditorApplication.isCompiling;

        public static bool IsSettled => ticksToWait == 0 && !IsBusy;

        public static bool IsReloadDue => ticksToWait > SettlingTicks;

        public static bool HasErrors => EditorUtility.scriptCompilationFailed || HasSetupErrors == true;

        /// <summary>Whether the add-on's copy of the Console says why the scripts do not compile.</summary>
        public static bool AreErrorsInLog =>
            HasSetupErrors == true ? ErrorsAfter(0).Any(error => error.IsAboutDefinition) : Errors.Count > 0;

        // With these, Unity starts no compile and raises no event. Null if this version does not let us ask.
        static bool? HasSetupErrors => HaveSetupErrors?.Invoke(null, null) as bool?;

        static bool IsBusy => EditorApplication.isUpdating || IsRunning || (EditorApplication.isCompiling && !EditorApplication.isPlaying);

        static List<Diagnostic> Errors => ConsoleLog.Lines.After(0).Lines
            .Where(line => line.Type == LogStore.CompileError)
            .Select(line => Diagnostic.Parse(line.Message))
            .ToList();

        public static void Start()
        {
            CompilationPipeline.compilationStarted += OnStarted;
            CompilationPipeline.assemblyCompilationFinished += OnAssemblyFinished;
            CompilationPipeline.compilationFinished += OnFinished;
        }

        public static void Tick()
        {
            if (IsBusy)
            {
                ExpectWork();
            }
            else if (ticksToWait > 0)
            {
                ticksToWait--;
            }
        }

        /// <summary>Call after asking Unity for something that may lead to a compile.</summary>
        public static void ExpectWork() => ticksToWait = Math.Max(ticksToWait, SettlingTicks);

        /// <summary>Call before a job's refresh, so that <see cref="Await"/> can report what is logged from here on.</summary>
        public static void NoteStart(ToolCall call) => call.State[FirstLogKey] = ConsoleLog.Lines.Newest;

        /// <param name="consequence">Starts the error's message, as in "Play mode cannot start".</param>
        public static void RequireCompiled(string consequence) => RequireCompiled(consequence, new List<Diagnostic>());

        /// <summary>A job's poll: null until the Editor has settled, and then the result or the compile's errors.</summary>
        public static object Await(ToolCall call, string consequence, object result)
        {
            if (!IsSettled)
            {
                return null;
            }

            if (EditorApplication.isCompiling)
            {
                call.Warn("Unity has put off the compile until Play mode ends. Call app.stop, and then editor.refresh.");
            }
            else
            {
                RequireCompiled(consequence, ErrorsAfter(call.State.Whole(FirstLogKey)));
            }

            return result;
        }

        static List<Diagnostic> ErrorsAfter(long number)
        {
            return ConsoleLog.Lines.After(number).Lines.Where(line => line.IsError).Select(line => Diagnostic.Parse(line.Message)).ToList();
        }

        /// <param name="logged">The errors that were logged during the call.</param>
        static void RequireCompiled(string consequence, List<Diagnostic> logged)
        {
            var hasBadDefinition = HasSetupErrors ?? logged.Any(error => error.IsAboutDefinition);
            if (!hasBadDefinition && !EditorUtility.scriptCompilationFailed)
            {
                return;
            }

            // With a bad definition no compile has run, so the compiler's errors are out of date.
            var errors = hasBadDefinition || Errors.Count == 0 ? ErrorsBeforeCompile(logged) : Errors;
            var problem = hasBadDefinition
                ? "Unity starts no compile while an assembly definition is invalid"
                : "the scripts have compile errors";
            var first = errors.Count > 0 ? $"First of {errors.Count}: {errors[0]}" : "editor.recompile or console.getErrors may list them.";
            throw new ToolException(
                $"{consequence}: {problem}. {first}",
                new { errors = errors.Take(MaxErrorsReported).Select(error => error.Describe()), total = errors.Count });
        }

        // Unity logs a definition's error when it imports the file, and then only keeps it in the Console.
        static List<Diagnostic> ErrorsBeforeCompile(List<Diagnostic> logged)
        {
            var console = ConsoleEntries.ReadErrors()?.Newest ?? new List<LogLine>();
            return console.Select(line => Diagnostic.Parse(line.Message)).Where(error => error.IsAboutDefinition)
                .Concat(logged)
                .GroupBy(error => error.ToString(), (text, same) => same.First())
                .ToList();
        }

        static void OnStarted(object context)
        {
            hasStarted = true;
            changedAssemblies = false;
            ConsoleLog.Lines.ClearCompileErrors();
        }

        static void OnAssemblyFinished(string assembly, CompilerMessage[] messages)
        {
            changedAssemblies = true;
            foreach (var message in messages.Where(message => message.type == CompilerMessageType.Error))
            {
                ConsoleLog.Lines.Add(LogStore.CompileError, message.message, "");
            }
        }

        static void OnFinished(object context)
        {
            hasStarted = false;
            ticksToWait = changedAssemblies && Errors.Count == 0 ? ReloadTicks : SettlingTicks;
        }
    }
}
