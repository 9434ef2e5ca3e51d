using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;

namespace Scenegate
{
    /// <summary>Where the network threads and the main thread hand calls and answers to each other.</summary>
    sealed class Mailbox
    {
        readonly object gate = new object();
        readonly List<HeldCall> taken = new List<HeldCall>();
        readonly List<HeldCall> answers = new List<HeldCall>();
        readonly List<HeldCall> acknowledged = new List<HeldCall>();
        HeldCall waiting;

        /// <summary>The one call that the main thread has not taken yet, or null.</summary>
        public HeldCall Waiting => Locked(() => waiting);

        public HeldCall NextAnswer => Locked(() => answers.FirstOrDefault());

        public bool HasWork => Locked(() => waiting != null || taken.Count > 0);

        public List<string> HeldIds => Locked(() =>
            taken.Concat(answers).Append(waiting).Where(call => call != null).Select(call => call.Id).Distinct().ToList());

        public void Deliver(HeldCall call) => Change(() => waiting = call);

        /// <summary>Takes the waiting call, or one restored from the journal. It stays held until it is acknowledged.</summary>
        public void Take(HeldCall call)
        {
            Change(() =>
            {
                taken.Add(call);
                waiting = waiting == call ? null : waiting;
            });
        }

        public void Release(HeldCall call) => Change(() => taken.Remove(call));

        public void Answer(HeldCall call)
        {
            Change(() =>
            {
                taken.Remove(call);
                answers.Add(call);
            });
        }

        public void Acknowledge(HeldCall call)
        {
            Change(() =>
            {
                answers.Remove(call);
                acknowledged.Add(call);
            });
        }

        public List<HeldCall> DrainAcknowledged()
        {
            lock (gate)
            {
                var calls = acknowledged.ToList();
                acknowledged.Clear();
                return calls;
            }
        }

        /// <summary>Changes something that a thread in <see cref="WaitUntil"/> may be waiting for.</summary>
        public void Change(Action change)
        {
            lock (gate)
            {
                change();
                Monitor.PulseAll(gate);
            }
        }

        /// <summary>Returns when the condition holds, or the time is up.</summary>
        public void WaitUntil(Func<bool> condition, int timeoutMs = int.MaxValue)
        {
            var deadline = Clock.Now + timeoutMs;
            lock (gate)
            {
                for (long left = timeoutMs; left > 0 && !condition(); left = deadline - Clock.Now)
                {
                    Monitor.Wait(gate, (int)left);
                }
            }
        }

        T Locked<T>(Func<T> read)
        {
            lock (gate)
            {
                return read();
            }
        }
    }
}
