using System.Diagnostics;

namespace Scenegate
{
    static class Clock
    {
        /// <summary>Milliseconds that only go forward, from an origin that a domain reload does not move.</summary>
        public static long Now => (long)(Stopwatch.GetTimestamp() * (1000.0 / Stopwatch.Frequency));
    }
}
