using System;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityDouble;

namespace Scenegate.Tests
{
    static class Program
    {
        static int Main(string[] arguments)
        {
            EditorDouble.ProjectPath = Path.Combine(AppDomain.CurrentDomain.BaseDirectory, "Project");
            Directory.CreateDirectory(UnityEngine.Application.dataPath);
            Directory.SetCurrentDirectory(EditorDouble.ProjectPath);
            CultureInfo.CurrentCulture = new CultureInfo("de-DE");
            var tests = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public))
                .Where(method => method.IsDefined(typeof(TestAttribute)))
                .Where(method => $"{method.DeclaringType.Name}.{method.Name}".Contains(arguments.FirstOrDefault() ?? ""))
                .ToList();
            var failed = 0;
            foreach (var test in tests)
            {
                try
                {
                    EditorDouble.Reset();
                    test.Invoke(null, null);
                }
                catch (TargetInvocationException error)
                {
                    failed++;
                    Console.WriteLine($"FAILED {test.DeclaringType.Name}.{test.Name}: {error.InnerException}");
                }
            }

            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }
    }
}
