using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace Scenegate
{
    /// <summary>
    /// Makes one Undo step of the changes of a plugin's run, which come as separate calls. Each is merged as it
    /// finishes, so nothing waits for the run's end, and a run that never ends is still one step.
    /// </summary>
    sealed class PluginRun
    {
        const string Key = "pluginRun";
        const string Interrupted = "The Editor was used during the run, so its earlier changes are an Undo step of their own, and stay.";

        readonly IToolHost host;
        readonly IStore store;
        JsonObject state;

        public PluginRun(IToolHost host, IStore store)
        {
            this.host = host;
            this.store = store;
            state = store.Load(Key);
        }

        UndoStep Undo => new UndoStep(host, state);

        /// <summary>The steps that a rollback would restore, each followed by a space. Text is quick to save.</summary>
        string Restorable
        {
            get => state.Text("restorable") ?? "";
            set => state["restorable"] = value;
        }

        /// <summary>Why a tool cannot be part of a run, or null.</summary>
        public Outcome Refuse(string tool)
        {
            var error = $"A plugin's run is itself one Undo step, so it cannot call {tool}.";
            return host.Find(tool)?.Effect == ToolEffect.History
                ? new Outcome { Code = ToolException.InvalidArgumentsCode, Error = error }
                : null;
        }

        /// <param name="tag">The <c>run</c> key of a polled call.</param>
        public void Admit(JsonObject tag, ToolCall call)
        {
            call.UndoName = "scenegate: " + tag.Text("name");
            if (!Owns(tag))
            {
                state = new JsonObject { ["id"] = Json.Write(tag["id"]) };
            }
        }

        /// <summary>Does a tick's work on one of the run's changes. Gives what <paramref name="advance"/> gives.</summary>
        public Outcome Step(JsonObject tag, ToolRun change, Func<Outcome> advance)
        {
            // A change can outlast its run, when the gateway has stopped waiting for it.
            if (!Owns(tag) || change.Effect == ToolEffect.Read)
            {
                return advance();
            }

            if (!Resume())
            {
                change.Call.Warn(Interrupted);
            }

            change.OpenOuterStep = () => Undo.EnsureOpen(change.Call.UndoName);
            var outcome = advance();
            change.OpenOuterStep = null;
            if (outcome == null)
            {
                Undo.Pause();
            }
            else if (change.Call.ClosedScenes)
            {
                Undo.Close(revert: false);
                Restorable = "";
            }
            else
            {
                Undo.Merge();
                Restorable += IsRestorable(change, outcome) ? tag.Whole("step").ToString(CultureInfo.InvariantCulture) + " " : "";
            }

            store.Save(Key, state);
            return outcome;
        }

        public Outcome End(JsonObject tag, bool rollBack)
        {
            var rolledBack = new List<object>();
            var outcome = new Outcome { Result = new JsonObject { ["rolledBack"] = rolledBack } };
            if (!Owns(tag))
            {
                return outcome;
            }

            if (rollBack)
            {
                if (!Resume())
                {
                    outcome.Warnings.Add(Interrupted);
                }

                Undo.Close(revert: true);
                var steps = Restorable.Split(new[] { ' ' }, StringSplitOptions.RemoveEmptyEntries);
                rolledBack.AddRange(steps.Select(step => (object)long.Parse(step, CultureInfo.InvariantCulture)));
            }

            state = new JsonObject();
            store[Key] = null;
            return outcome;
        }

        static bool IsRestorable(ToolRun change, Outcome outcome)
        {
            return change.NamesLastingEffects && change.Call.LastingEffects.Count == 0 && outcome.Code != ToolException.OutcomeUnknownCode;
        }

        bool Owns(JsonObject tag) => state.Text("id") == Json.Write(tag["id"]);

        /// <summary>False if changes that could have been rolled back now lie under someone else's.</summary>
        bool Resume()
        {
            if (Undo.Resume() || Restorable == "")
            {
                return true;
            }

            Restorable = "";
            return false;
        }
    }
}
