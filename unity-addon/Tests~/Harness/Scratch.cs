using System;
using System.IO;
using System.Threading;

namespace Scenegate.Tests
{
    static class Scratch
    {
        static int count;

        /// <summary>The package's own folder.</summary>
        public static string AddOnFolder => Environment.GetEnvironmentVariable("SCENEGATE_TEST_ADDON");

        /// <summary>A new folder beside the test assemblies, named as users name theirs: with a space and not in ASCII.</summary>
        public static string Folder(string purpose)
        {
            var name = $"{purpose} 日本語 {Interlocked.Increment(ref count)}";
            return Directory.CreateDirectory(Path.Combine(AppDomain.CurrentDomain.BaseDirectory, name)).FullName;
        }
    }
}
