using System;
using System.Linq;
using System.Reflection;

namespace Scenegate
{
    /// <summary>One call from its start to its outcome, over as many ticks and reloads as it takes.</summary>
    sealed class ToolRun : IDisposable
    {
        const int MaxChangeLength = 2000;

        readonly IToolHost host;
        readonly Tool tool;
        readonly UndoStep undo;
        bool started;
        bool isJob;
        Later later;

        public ToolRun(IToolHost host, ToolCall call)
        {
            this.host = host;
            Call = call;
            tool = host.Find(call.Tool);
            undo = new UndoStep(host, new JsonObject());
            call.OpenUndoStep = OpenUndoStep;
            call.Confinement = new Confinement(call.ConfinementTag, tool?.Name);
        }

        /// <summary>Takes up a run that <see cref="Save"/> stored before a reload.</summary>
        public ToolRun(IToolHost host, JsonObject saved)
            : this(host, new ToolCall(saved))
        {
            started = Effect != ToolEffect.Read && !Call.CanRestart;
            isJob = saved.Flag("isJob");
        }

        public ToolCall Call { get; }

        /// <summary>Opens the Undo step of the batch or plugin's run that this is part of.</summary>
        public Action OpenOuterStep { get; set; }

        public ToolEffect Effect => tool?.Effect ?? ToolEffect.Lasting;

        /// <summary>Whether Undo restores all that it does, short of what <see cref="ToolCall.LastingEffects"/> lists.</summary>
        public bool NamesLastingEffects => Effect == ToolEffect.Undoable || tool?.Name == Batch.Name;

        /// <summary>Does what can be done now. Gives the outcome, or null to be called again on a later tick.</summary>
        public Outcome Step()
        {
            var scenesClosed = host.ScenesClosed;
            try
            {
                if (tool != null)
                {
                    host.BeforeStep(tool, Call);
                }

                undo.Resume();
                if (Advance(out var result))
                {
                    return Succeed(result);
                }

                undo.Pause();
                host.AfterStep(tool, Call, hasFinished: false);
                return null;
            }
            catch (Exception error)
            {
                return Fail(error);
            }
            finally
            {
                if (host.ScenesClosed != scenesClosed)
                {
                    Call.ClosedScenes = true;
                }
            }
        }

        /// <summary>Stops a run whose caller has stopped waiting.</summary>
        public Outcome Abandon()
        {
            Call.IsAbandoned = true;
            if (tool?.Name == Batch.Name)
            {
                // A batch ends itself, to roll back and report its commands.
                return Step();
            }

            undo.Resume();
            return Fail(Effect == ToolEffect.Read || Call.CanRestart
                ? new ToolException($"{Call.Tool} did not finish in time, and changed nothing.", code: ToolException.TimeoutCode)
                : ToolException.OutcomeUnknown($"{Call.Tool} did not finish in time. Check its effect before calling it again."));
        }

        public JsonObject Save()
        {
            var saved = Call.Save();
            saved["isJob"] = isJob;
            return saved;
        }

        public void Dispose()
        {
            later?.Dispose();
            (Call.Scratch as IDisposable)?.Dispose();
        }

        bool Advance(out object result)
        {
            if (!started)
            {
                result = Start();
                later = result as Later;
                isJob = result == null && tool.Poll != null;
                if (later == null)
                {
                    return !isJob;
                }
            }

            if (later == null && !(isJob && tool?.Poll != null))
            {
                throw ToolException.OutcomeUnknown(
                    $"{Call.Tool} had started when the Editor reloaded its scripts. Check its effect before calling it again.");
            }

            result = later != null ? later.Step() : tool.Poll(Call);
            return result != null;
        }

        object Start()
        {
            started = true;
            if (tool == null)
            {
                throw ToolException.InvalidArguments($"This Editor has no tool named '{Call.Tool}'.");
            }

            if (Effect == ToolEffect.Undoable || Effect == ToolEffect.Lasting)
            {
                OpenUndoStep();
            }
            else
            {
                host.Admit(tool, Call);
            }

            return tool.Start(Call);
        }

        void OpenUndoStep()
        {
            // Here and not only at the start, since a tool that has waited may find the Editor in another state.
            host.Admit(tool, Call);
            OpenOuterStep?.Invoke();
            if (tool.Poll == null)
            {
                undo.EnsureOpen(Call.UndoName);
            }
        }

        Outcome Succeed(object result)
        {
            var tree = JsonTree.OfResult(result, host.Substitute);
            if (Effect == ToolEffect.Undoable && Call.Change.Count > 0 && tree is JsonObject members)
            {
                members["change"] = DescribeChange();
            }

            foreach (var name in Call.Args.UnreadNames.ToList())
            {
                Call.Warn($"{Call.Tool} did not use the parameter '{name}'.");
            }

            return Finish(new Outcome { Result = tree });
        }

        // Long values are left out, so that they cannot make a batch's result too large to send.
        JsonObject DescribeChange()
        {
            var change = (JsonObject)JsonTree.OfResult(Call.Change, host.Substitute);
            if (Json.Write(change).Length > MaxChangeLength)
            {
                change.Remove("before");
                change.Remove("after");
            }

            return change;
        }

        Outcome Fail(Exception error)
        {
            while ((error is TargetInvocationException || error is AggregateException) && error.InnerException != null)
            {
                error = error.InnerException;
            }

            if (error is ToolException failure)
            {
                return Finish(new Outcome { Error = failure.Message, Code = failure.Code, Result = DetailsOf(failure) });
            }

            var trace = new JsonObject { ["stackTrace"] = error.StackTrace };
            return Finish(new Outcome { Error = $"{error.GetType().Name}: {error.Message}", Result = trace });
        }

        object DetailsOf(ToolException failure)
        {
            try
            {
                return JsonTree.OfResult(failure.Details, host.Substitute);
            }
            catch (ToolException tooLarge)
            {
                Call.Warn(tooLarge.Message);
                return null;
            }
        }

        Outcome Finish(Outcome outcome)
        {
            Dispose();
            undo.Close(revert: !outcome.Success && Effect == ToolEffect.Undoable);
            if (tool != null)
            {
                host.AfterStep(tool, Call, hasFinished: true);
            }

            outcome.Warnings = Call.Warnings;
            return outcome;
        }
    }
}
