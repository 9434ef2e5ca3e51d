using System;
using System.Linq;
using System.Reflection;

namespace Scenegate
{
    /// <summary>One call from its start to its outcome, over as many ticks and reloads as it takes.</summary>
    sealed class ToolRun : IDisposable
    {
        readonly IToolHost host;
        readonly Tool tool;
        bool started;
        bool resumable;
        Later later;
        int? undoGroup;

        public ToolRun(IToolHost host, ToolCall call)
        {
            this.host = host;
            Call = call;
            tool = host.Find(call.Tool);
        }

        /// <summary>Takes up a run that <see cref="Save"/> stored before a reload.</summary>
        public ToolRun(IToolHost host, JsonObject saved)
            : this(host, new ToolCall(saved))
        {
            started = Effect != ToolEffect.Read;
            resumable = saved.Flag("resumable");
        }

        public ToolCall Call { get; }

        public ToolEffect Effect => tool?.Effect ?? ToolEffect.Lasting;

        string UndoName => "scenegate: " + Call.Tool;

        /// <summary>Does what can be done now. Gives the outcome, or null to be called again on a later tick.</summary>
        public Outcome Step()
        {
            try
            {
                return Advance(out var result) ? Succeed(result) : null;
            }
            catch (Exception error)
            {
                return Fail(error);
            }
        }

        public JsonObject Save()
        {
            var saved = Call.Save();
            saved["resumable"] = resumable;
            return saved;
        }

        public void Dispose() => later?.Dispose();

        bool Advance(out object result)
        {
            if (!started)
            {
                result = Start();
                later = result as Later;
                resumable = result == null && tool.Poll != null;
                if (later == null)
                {
                    return !resumable;
                }
            }

            if (later == null && !(resumable && tool?.Poll != null))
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

            // A job can run for minutes, and the user's own edits in that time are not part of it.
            var isStep = Effect == ToolEffect.Undoable || Effect == ToolEffect.Lasting;
            if (isStep && tool.Poll == null)
            {
                undoGroup = host.BeginUndoStep(UndoName);
            }

            return tool.Start(Call);
        }

        Outcome Succeed(object result)
        {
            var tree = JsonTree.From(result, host.Substitute);
            foreach (var name in Call.Args.UnreadNames.ToList())
            {
                Call.Warn($"{Call.Tool} did not use the parameter '{name}'.");
            }

            return Finish(new Outcome { Result = tree });
        }

        Outcome Fail(Exception error)
        {
            while ((error is TargetInvocationException || error is AggregateException) && error.InnerException != null)
            {
                error = error.InnerException;
            }

            if (error is ToolException failure)
            {
                var details = JsonTree.From(failure.Details, host.Substitute);
                return Finish(new Outcome { Error = failure.Message, Code = failure.Code, Result = details });
            }

            var trace = new JsonObject { ["stackTrace"] = error.StackTrace };
            return Finish(new Outcome { Error = $"{error.GetType().Name}: {error.Message}", Result = trace });
        }

        Outcome Finish(Outcome outcome)
        {
            Dispose();
            if (undoGroup is int group)
            {
                undoGroup = null;
                if (!outcome.Success && Effect == ToolEffect.Undoable)
                {
                    host.RevertUndoStep(group);
                }
                else
                {
                    host.EndUndoStep(group, UndoName);
                }
            }

            outcome.Warnings = Call.Warnings;
            return outcome;
        }
    }
}
