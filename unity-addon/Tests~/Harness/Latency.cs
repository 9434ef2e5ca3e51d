using System;
using System.Diagnostics;
using System.Linq;
using System.Threading;
using System.Threading.Tasks;
using UnityDouble;

namespace Scenegate.Tests
{
    /// <summary>Times calls to an Editor whose main thread sleeps until the add-on wakes it.</summary>
    static class Latency
    {
        const int WarmUpCalls = 300;
        const int TimedCalls = 3000;

        public static void Measure(Gateway gateway)
        {
            var caller = Task.Factory.StartNew(() => CallInTurn(gateway), TaskCreationOptions.LongRunning);
            while (!caller.IsCompleted)
            {
                EditorDouble.Native.WaitForSignal(Timeout.Infinite);
                EditorDouble.Tick();
            }

            caller.GetAwaiter().GetResult();
        }

        static void CallInTurn(Gateway gateway)
        {
            Report("baseline: a dry run, which the gateway answers alone", gateway, new { tool = "scene.getActive", dryRun = true });
            Report("a read through the add-on", gateway, new { tool = "scene.getActive" });
            Report("a confirmed change through the add-on", gateway, new { tool = "game.ping", confirm = true });
        }

        static void Report(string work, Gateway gateway, object request)
        {
            var body = JsonTree.From(request);
            double Time(int index)
            {
                var watch = Stopwatch.StartNew();
                var reply = gateway.Execute(body);
                var elapsed = watch.Elapsed.TotalMilliseconds;
                reply.Succeeded();
                return elapsed;
            }

            var times = Enumerable.Range(0, WarmUpCalls + TimedCalls).Select(Time).ToList()
                .Skip(WarmUpCalls).OrderBy(time => time).ToList();
            var (p50, p99) = (times[TimedCalls / 2], times[TimedCalls * 99 / 100]);
            Console.WriteLine(FormattableString.Invariant($"{work}: p50 {p50:F2} ms, p99 {p99:F2} ms"));
        }
    }
}
