using System;
using System.Collections.Generic;
using System.Linq;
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

        static int ticksToWait = SettlingTicks;
        static bool hasStarted;
        static bool changedAssemblies;

        /// <summary>Different after each domain reload.</summary>
        public static string DomainId { get; } = Guid.NewGuid().ToString("N");

        // A cancelled compile raises no finishing event.
        public static bool IsRunning => hasStarted && EditorApplication.isCompiling;

        public static bool IsSettled => ticksToWait == 0 && !IsBusy;

        public static bool IsReloadDue => ticksToWait > SettlingTicks;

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

        /// <param name="consequence">Starts the error's message, as in "Play mode cannot start".</param>
        public static void RequireCompiled(string consequence)
        {
            if (!EditorUtility.scriptCompilationFailed)
            {
                return;
            }

            var errors = Errors;
            var first = errors.Count > 0 ? $"First of {errors.Count}: {errors[0]}" : "editor.recompile lists them.";
            throw new ToolException(
                $"{consequence}: the scripts have compile errors. {first}",
                new { errors = errors.Take(MaxErrorsReported).Select(error => error.Describe()), total = errors.Count });
        }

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
                RequireCompiled(consequence);
            }

            return result;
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
