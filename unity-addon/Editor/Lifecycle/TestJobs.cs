#if SCENEGATE_TEST_FRAMEWORK
using System;
using System.Collections;
using System.Linq;
using System.Reflection;
using UnityEditor.TestTools.TestRunner.Api;

namespace Scenegate
{
    /// <summary>
    /// The Test Framework's internal list of jobs. Its callbacks say nothing during a long test, its setup or its cleanup,
    /// and in version 1.1 TestRunnerApi.IsRunActive knows only of runs from the command line.
    /// </summary>
    static class TestJobs
    {
        const string Namespace = "UnityEditor.TestTools.TestRunner.TestRun.";

        static readonly Type Holder = typeof(TestRunnerApi).Assembly.GetType(Namespace + "TestJobDataHolder");
        static readonly PropertyInfo Instance =
            Holder?.GetProperty("instance", BindingFlags.Static | BindingFlags.Public | BindingFlags.FlattenHierarchy);

        static readonly FieldInfo Jobs = Holder?.GetField("TestRuns");
        static readonly FieldInfo IsRunning = Jobs?.FieldType.GetGenericArguments().FirstOrDefault()?.GetField("isRunning");

        /// <summary>Null if this version of the framework keeps them some other way.</summary>
        public static bool? AnyIsRunning()
        {
            if (Instance == null || IsRunning == null)
            {
                return null;
            }

            return (Jobs.GetValue(Instance.GetValue(null)) as IEnumerable)?.Cast<object>().Any(job => IsRunning.GetValue(job) is true);
        }
    }
}
#endif
