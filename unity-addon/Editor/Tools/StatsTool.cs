using System;
using System.Collections.Generic;
using System.Linq;
using Unity.Profiling;
using UnityEditor;
using UnityEngine;
using UnityEngine.Profiling;

namespace Scenegate
{
    /// <summary>Measures the running game over some frames.</summary>
    static class StatsTool
    {
        const int MaxFrames = 1000;

        // A call has to answer within the gateway's minute.
        const double MaxSeconds = 30;

        public static void Register(ToolRegistry tools) => tools.Read("editor.getStats", call => new Later(Measure(call)));

        static bool IsRunning => Application.isPlaying && !EditorApplication.isPaused && !PlayWatcher.IsStalled;

        static IEnumerable<object> Measure(ToolCall call)
        {
            var wanted = call.Args.Int("frames", 1, MaxFrames) ?? 30;
            var deadline = EditorApplication.timeSinceStartup + MaxSeconds;
            var samples = new List<(string Name, double Value)>();
            var (frames, lastFrame) = (0, Time.frameCount);
            using var allocations = ProfilerRecorder.StartNew(ProfilerCategory.Memory, "GC Allocated In Frame");
            while (frames < wanted && IsRunning && EditorApplication.timeSinceStartup < deadline)
            {
                yield return null;
                if (Time.frameCount != lastFrame && Application.isPlaying)
                {
                    (frames, lastFrame) = (frames + 1, Time.frameCount);
                    samples.AddRange(Sample(allocations));
                }
            }

            if (frames < wanted)
            {
                var reason = IsRunning ? $"a call can last {MaxSeconds} seconds"
                    : Application.isPlaying ? "the game is paused, or its frames stand still"
                    : "the game is not playing";
                call.Warn($"{frames} of {wanted} frames were measured, because {reason}.");
            }

            var result = new JsonObject { ["success"] = true, ["frames"] = frames };
            foreach (var values in samples.GroupBy(sample => sample.Name, sample => sample.Value))
            {
                result[values.Key] = new { min = values.Min(), mean = Math.Round(values.Average(), 3), max = values.Max() };
            }

            result["memory"] = new
            {
                allocatedBytes = Profiler.GetTotalAllocatedMemoryLong(),
                reservedBytes = Profiler.GetTotalReservedMemoryLong(),
                managedBytes = Profiler.GetMonoUsedSizeLong(),
            };
            yield return result;
        }

        static IEnumerable<(string, double)> Sample(ProfilerRecorder allocations)
        {
            yield return ("frameMs", Math.Round(Time.unscaledDeltaTime * 1000.0, 3));
            yield return ("drawCalls", UnityStats.drawCalls);
            yield return ("setPassCalls", UnityStats.setPassCalls);
            yield return ("triangles", UnityStats.triangles);
            yield return ("vertices", UnityStats.vertices);

            // It has no value until a whole frame has passed since it started.
            if (allocations.Valid && allocations.Count > 0)
            {
                yield return ("garbageBytes", allocations.LastValue);
            }
        }
    }
}
