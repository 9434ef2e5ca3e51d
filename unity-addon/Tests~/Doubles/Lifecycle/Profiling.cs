using System;
using UnityEngine;

namespace UnityEditor
{
    public static class UnityStats
    {
        public static int drawCalls => Time.frameCount % 2 == 0 ? 10 : 20;

        public static int setPassCalls => 3;

        public static int triangles => 1200;

        public static int vertices => 2400;
    }
}

namespace UnityEngine.Profiling
{
    public static class Profiler
    {
        public static long GetTotalAllocatedMemoryLong() => 3L << 30;

        public static long GetTotalReservedMemoryLong() => 4L << 30;

        public static long GetMonoUsedSizeLong() => 1L << 30;
    }
}

namespace Unity.Profiling
{
    public enum ProfilerCategory { Memory }

    /// <summary>As in Unity, it has no sample until a whole frame has passed, and leaks unless it is disposed of.</summary>
    public struct ProfilerRecorder : IDisposable
    {
        int firstFrame;

        public static int Undisposed { get; private set; }

        public bool Valid { get; private set; }

        public int Count => Time.frameCount > firstFrame + 1 ? 1 : 0;

        public long LastValue => Count * 512;

        public static ProfilerRecorder StartNew(ProfilerCategory category, string name)
        {
            Undisposed++;
            return new ProfilerRecorder { firstFrame = Time.frameCount, Valid = name == "GC Allocated In Frame" };
        }

        public void Dispose() => Undisposed--;
    }
}
