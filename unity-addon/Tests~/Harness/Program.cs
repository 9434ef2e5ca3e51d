using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using System.Linq;
using System.Reflection;
using UnityDouble;

namespace Scenegate.Tests
{
    /// <summary>Arguments: a culture, and a part of the names of the tests to run, or --latency.</summary>
    static class Program
    {
        static int Main(string[] arguments)
        {
            CultureInfo.CurrentCulture = CultureInfo.DefaultThreadCurrentCulture = new CultureInfo(arguments[0]);
            Check.True(0.5.ToString() == "0,5", "a culture with a decimal comma");
            var variables = Environment.GetEnvironmentVariables().Keys.Cast<string>();
            foreach (var name in variables.Where(name => name.StartsWith("OPENCLAW_", StringComparison.Ordinal)))
            {
                Environment.SetEnvironmentVariable(name, null);
            }

            using var gateway = Calls.Gateway = new Gateway();
            StartEditor(gateway);
            if (arguments[1] == "--latency")
            {
                Latency.Measure(gateway);
                UnityEditor.EditorApplication.RaiseQuitting();
                return 0;
            }

            var tests = FindTests().Where(test => test.Name.Contains(arguments[1])).ToList();
            var failed = tests.Count(test => !Passes(test.Name, test.Run));
            UnityEditor.EditorApplication.RaiseQuitting();
            Console.WriteLine($"{tests.Count - failed} passed, {failed} failed");
            return failed == 0 ? 0 : 1;
        }

        static void StartEditor(Gateway gateway)
        {
            Environment.SetEnvironmentVariable("SCENEGATE_HOME", gateway.Home);
            Environment.SetEnvironmentVariable("OPENCLAW_CONFIG_DIR", gateway.Home);
            var native = new NativeEditor { ProjectPath = Scratch.Folder("project") };
            Directory.SetCurrentDirectory(native.ProjectPath);
            EditorDouble.Load(native, typeof(AddOn).Assembly, typeof(Program).Assembly);
            Calls.TickUntil(() => gateway.Sessions.Count == 1, "the add-on to connect");
        }

        static IEnumerable<(string Name, Action Run)> FindTests()
        {
            var methods = typeof(Program).Assembly.GetTypes()
                .SelectMany(type => type.GetMethods(BindingFlags.Static | BindingFlags.NonPublic | BindingFlags.Public))
                .Where(method => method.IsDefined(typeof(TestAttribute)));
            foreach (var method in methods)
            {
                yield return ($"{method.DeclaringType.Name}.{method.Name}", (Action)Delegate.CreateDelegate(typeof(Action), method));
            }

#if SCENEGATE_TEST_FRAMEWORK
            yield return (nameof(Coverage.EveryToolAndParameterWasUsed), Coverage.EveryToolAndParameterWasUsed);
#endif
        }

        static bool Passes(string name, Action test)
        {
            try
            {
                EditorDouble.Reset();
                ConsoleLog.Lines.Clear();
                var start = Clock.Now;
                test();
                EditorDouble.Tick();
                Check.Equal(new string[0], EditorDouble.Native.CloseDialogs());
                Console.WriteLine($"ok {name} ({Clock.Now - start} ms)");
                return true;
            }
            catch (Exception error)
            {
                Console.WriteLine($"FAILED {name}: {error}\n");
                return false;
            }
        }
    }
}
