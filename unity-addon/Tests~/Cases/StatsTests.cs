using System.Linq;
using Unity.Profiling;
using UnityDouble;

namespace Scenegate.Tests
{
    static class StatsTests
    {
        [Test]
        static void EachFrameOfARunningGameIsMeasuredOnce()
        {
            EditorDouble.SetPlaying(true);
            var stats = Calls.Ok("editor.getStats", new { frames = 4 });
            stats["frames"].Is(4);
            stats["frameMs"]["mean"].Is(20);
            stats["drawCalls"].Is(new { min = 10, mean = 15, max = 20 });
            stats["garbageBytes"]["min"].Is(512);
            Check.Equal(0, stats.Warnings.Count + ProfilerRecorder.Undisposed);
        }

        [Test]
        static void WithoutFramesThereIsOnlyMemoryAndTheReason()
        {
            var stats = Calls.Ok("editor.getStats");
            stats["memory"]["allocatedBytes"].Is(3L << 30);
            Check.True(!stats.Has("frameMs"), "no figure for frames that never ran");
            Check.Contains(stats.Warnings.Single(), "not playing");

            EditorDouble.SetPlaying(true);
            EditorDouble.Native.FramesStandStill = true;
            Check.Contains(Calls.Ok("editor.getStats").Warnings.Single(), "stand still");
        }
    }
}
