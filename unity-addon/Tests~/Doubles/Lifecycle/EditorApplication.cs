using System;
using System.Diagnostics;

namespace UnityEditor
{
    public static partial class EditorApplication
    {
        public delegate void CallbackFunction();

        static readonly Stopwatch Clock = Stopwatch.StartNew();

        public static CallbackFunction update;

        public static bool isPlaying { get; set; }

        public static bool isPaused { get; set; }

        public static double timeSinceStartup => Clock.Elapsed.TotalSeconds;
    }

    [AttributeUsage(AttributeTargets.Class)]
    public sealed class InitializeOnLoadAttribute : Attribute
    {
    }

    [AttributeUsage(AttributeTargets.Method)]
    public sealed class InitializeOnLoadMethodAttribute : Attribute
    {
    }
}
