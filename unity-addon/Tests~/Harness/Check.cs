using System;

namespace Scenegate.Tests
{
    /// <summary>Marks a static method that runs on the pretend Editor's main thread.</summary>
    [AttributeUsage(AttributeTargets.Method)]
    sealed class TestAttribute : Attribute
    {
    }

    static class Check
    {
        public static void True(bool condition, string expectation)
        {
            if (!condition)
            {
                throw new Exception("Expected: " + expectation);
            }
        }

        /// <summary>Waits for another thread or process. The limit only keeps a failure from hanging.</summary>
        public static void Eventually(Func<bool> condition, string expectation)
        {
            var deadline = Clock.Now + 60000;
            while (!condition())
            {
                True(Clock.Now < deadline, expectation);
                System.Threading.Thread.Sleep(20);
            }
        }

        /// <summary>Compares as JSON, so that 1 equals 1.0 and collections compare by content.</summary>
        public static void Equal(object expected, object actual)
        {
            var (wanted, found) = (Json.Write(expected), Json.Write(actual));
            True(wanted == found, $"{wanted.Shorten(2000)}, but found {found.Shorten(2000)}");
        }

        public static void Contains(string text, string part)
        {
            True(text != null && text.Contains(part), $"\"{part}\" in \"{text.Shorten(2000)}\"");
        }

        public static T Throws<T>(Action action) where T : Exception
        {
            try
            {
                action();
            }
            catch (T error)
            {
                return error;
            }

            throw new Exception("Expected: a " + typeof(T).Name);
        }
    }
}
