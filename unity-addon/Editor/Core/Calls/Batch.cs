using System;
using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>batch.execute. It is a job, so that a command may be one too and the rest follow after a reload.</summary>
    sealed class Batch : IDisposable
    {
        public const string Name = "batch.execute";

        readonly IToolHost host;
        readonly ToolCall call;
        readonly List<ToolCall> commands;
        readonly List<JsonObject> results;

        // Commands by their numbers, counted from 1.
        readonly List<long> restorable;
        readonly List<long> lasting;

        readonly UndoStep undo;
        readonly bool atomic;
        readonly bool stopOnError;
        ToolRun current;

        Batch(IToolHost host, ToolCall call)
        {
            this.host = host;
            this.call = call;
            atomic = call.Args.Bool("atomic") ?? false;
            stopOnError = (call.Args.Bool("stopOnError") ?? false) || atomic;
            commands = (call.Args.Array("commands") ?? new List<object>()).Select(ReadCommand).ToList();
            if (commands.Count == 0)
            {
                throw ToolException.InvalidArguments("'commands' must list at least one {tool, params}.");
            }

            var state = call.State;
            state["results"] = results = state.Items<JsonObject>("results");
            state["restorable"] = restorable = state.Items<long>("restorable");
            state["lasting"] = lasting = state.Items<long>("lasting");
            state["undo"] ??= new JsonObject();
            undo = new UndoStep(host, state.Object("undo"));
            current = state.Object("current") is JsonObject saved ? new ToolRun(host, saved) : null;
        }

        public static void Register(ToolRegistry tools, IToolHost host)
        {
            object Advance(ToolCall call) => ((Batch)(call.Scratch ??= new Batch(host, call))).Advance();
            tools.Job(Name, Advance, Advance);
        }

        public void Dispose() => current?.Dispose();

        static bool Failed(JsonObject result) => !result.Flag("success");

        ToolCall ReadCommand(object item, int index)
        {
            var command = item as JsonObject;
            var tool = command?.Text("tool");
            var arguments = command?["params"] ?? command?["parameters"] ?? new JsonObject();
            if (tool == null || !(arguments is JsonObject values))
            {
                throw ToolException.InvalidArguments($"Command {index + 1} must be {{tool, params}}, with params an object.");
            }

            if (host.Find(tool)?.Effect == ToolEffect.History)
            {
                throw ToolException.InvalidArguments($"A batch is itself one Undo step, so call {tool} outside it.");
            }

            return new ToolCall(tool, values) { UndoName = call.UndoName, ConfinementTag = call.ConfinementTag };
        }

        object Advance()
        {
            if (!undo.Resume() && restorable.Count > 0)
            {
                call.Warn("The Editor was used while the batch waited, so the batch is more than one Undo step.");
                KeepEarlierCommands();
            }

            while (results.Count < commands.Count && !(stopOnError && results.Count > 0 && Failed(results.Last())))
            {
                current ??= Start(commands[results.Count]);
                current.OpenOuterStep = OpenUndoStep;
                var outcome = call.IsAbandoned ? current.Abandon() : current.Step();
                if (outcome == null)
                {
                    call.State["current"] = current.Save();
                    undo.Pause();
                    return null;
                }

                Record(outcome);
                current = null;
                if (call.IsAbandoned)
                {
                    break;
                }
            }

            return Finish();
        }

        ToolRun Start(ToolCall command)
        {
            if (atomic)
            {
                Placeholders.Resolve(command.Args.Values, results);
            }

            return new ToolRun(host, command);
        }

        void OpenUndoStep()
        {
            call.OpenUndoStep();
            undo.EnsureOpen(call.UndoName);
        }

        void KeepEarlierCommands()
        {
            restorable.ForEach(number => NoteLasting(number));
            restorable.Clear();
        }

        void NoteLasting(long number, string effect = null)
        {
            var label = $"command {number} ({commands[(int)number - 1].Tool})";
            call.CannotUndo(effect == null ? label : $"{label}: {effect}");
            lasting.Add(number);
        }

        void Record(Outcome outcome)
        {
            var command = current.Call;
            if (command.ClosedScenes)
            {
                call.ClosedScenes = true;
                undo.Close(revert: false);
                KeepEarlierCommands();
            }

            results.Add(outcome.AddTo(new JsonObject { ["tool"] = command.Tool }));
            command.LastingEffects.ForEach(effect => NoteLasting(results.Count, effect));

            if (current.NamesLastingEffects)
            {
                if (outcome.Success)
                {
                    restorable.Add(results.Count);
                }
            }
            else if (current.Effect == ToolEffect.Lasting
                && command.LastingEffects.Count == 0
                && outcome.Code != ToolException.InvalidArgumentsCode
                && outcome.Code != ToolException.RefusedCode
                && outcome.Code != ToolException.TimeoutCode)
            {
                NoteLasting(results.Count);
            }
        }

        JsonObject Finish()
        {
            var failures = results.Where(Failed).ToList();
            var summary = new JsonObject
            {
                ["success"] = failures.Count == 0,
                ["total"] = commands.Count,
                ["executed"] = results.Count,
                ["errors"] = failures.Count,
                ["results"] = results,
            };
            undo.Close(revert: atomic && failures.Count > 0);
            if (failures.Count == 0)
            {
                return summary;
            }

            var first = failures[0];
            var message = $"Command {results.IndexOf(first) + 1} of {commands.Count} ({first["tool"]}) failed: {first["error"]}";
            if (atomic)
            {
                summary["rolledBack"] = true;
                summary["notRestored"] = call.LastingEffects;
                summary["notRestoredCommands"] = lasting.Distinct().OrderBy(number => number).ToList();
                message += call.LastingEffects.Count == 0
                    ? " The batch was rolled back."
                    : $" The batch was rolled back, but Undo cannot restore {string.Join("; ", call.LastingEffects).Shorten(500)}.";
            }

            var isUnknown = failures.Any(failure => failure.Text("code") == ToolException.OutcomeUnknownCode);
            throw isUnknown ? ToolException.OutcomeUnknown(message, summary) : new ToolException(message, summary);
        }
    }
}
