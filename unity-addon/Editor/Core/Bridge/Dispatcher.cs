using System;
using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>Runs calls on the main thread, each at most once.</summary>
    sealed class Dispatcher : IDisposable
    {
        readonly IToolHost host;
        readonly Journal journal;
        readonly Mailbox mailbox;
        readonly PluginRun pluginRun;
        readonly List<HeldCall> running = new List<HeldCall>();

        public Dispatcher(IToolHost host, IStore store, Mailbox mailbox)
        {
            this.host = host;
            this.mailbox = mailbox;
            journal = new Journal(store);
            pluginRun = new PluginRun(host, store);
            foreach (var call in journal.Restore(host))
            {
                if (call.Answer != null)
                {
                    mailbox.Answer(call);
                }
                else
                {
                    mailbox.Take(call);
                    running.Add(call);
                }
            }
        }

        public event Action<string, Outcome> Finished;

        public IEnumerable<string> RunningTools => running.Select(call => call.Tool);

        /// <param name="holdChanges">Leaves a change waiting, because the code that it would run is about to be replaced.</param>
        public void Tick(bool holdChanges)
        {
            foreach (var call in mailbox.DrainAcknowledged())
            {
                journal.Erase(call.Id);
            }

            foreach (var call in running.ToList())
            {
                Advance(call);
            }

            var next = mailbox.Waiting;
            if (next != null && (!holdChanges || next.IsExpired || host.Find(next.Tool)?.Effect == ToolEffect.Read))
            {
                mailbox.Take(next);
                Start(next);
            }
        }

        /// <summary>Lets unfinished tools clean up before a reload. The journal already has what they need to go on.</summary>
        public void Dispose()
        {
            foreach (var call in running)
            {
                call.Run.Dispose();
            }
        }

        void Start(HeldCall call)
        {
            if (journal.HasStarted(call.Id))
            {
                AnswerRepeat(call);
            }
            else if (call.IsExpired)
            {
                var error = $"The Editor was busy until {call.Tool} had expired, so it did not run.";
                Finish(call, new Outcome { Code = ToolException.TimeoutCode, Error = error });
            }
            else if (call.RunTag?.Flag("ends") == true)
            {
                Finish(call, pluginRun.End(call.RunTag, call.Arguments?.Flag("rollBack") == true));
            }
            else if (call.RunTag != null && pluginRun.Refuse(call.Tool) is Outcome refusal)
            {
                Finish(call, refusal);
            }
            else
            {
                call.Run = new ToolRun(host, new ToolCall(call.Tool, call.Arguments) { ConfinementTag = call.ConfinementTag });
                if (call.RunTag != null)
                {
                    pluginRun.Admit(call.RunTag, call.Run.Call);
                }

                journal.WriteRun(call);
                running.Add(call);
                Advance(call);
            }
        }

        // A registration from before a reload can reach the gateway late, and make it queue a started call again.
        void AnswerRepeat(HeldCall repeat)
        {
            var original = running.Find(call => call.Id == repeat.Id);
            if (original == null)
            {
                var error = $"{repeat.Tool} has already run, and was not run again. Check its effect.";
                Finish(repeat, new Outcome { Code = ToolException.OutcomeUnknownCode, Error = error });
                return;
            }

            original.Nonce = repeat.Nonce;
            journal.WriteRun(original);
            mailbox.Release(repeat);
        }

        void Advance(HeldCall call)
        {
            Outcome Step() => call.IsExpired ? call.Run.Abandon() : call.Run.Step();
            var outcome = call.RunTag == null ? Step() : pluginRun.Step(call.RunTag, call.Run, Step);
            if (outcome != null)
            {
                running.Remove(call);
                Finish(call, outcome);
                return;
            }

            // Not left to the reload event: a handler that throws before ours would keep it from us.
            var state = call.Run.Call.State.ToString();
            if (state != call.JournalledState)
            {
                call.JournalledState = state;
                journal.WriteRun(call);
            }
        }

        void Finish(HeldCall call, Outcome outcome)
        {
            call.Answer = outcome.AddTo(new JsonObject());
            if (!journal.TryWriteAnswer(call))
            {
                Finish(call, new Outcome { Error = $"{call.Tool} ran, but its result is over the limit of 32 MiB. Ask for less." });
                return;
            }

            mailbox.Answer(call);
            Finished?.Invoke(call.Tool, outcome);
        }
    }
}
