#if SCENEGATE_TEST_FRAMEWORK
using System.Collections.Generic;
using System.Linq;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Records every test run, the user's too. The runner forgets its callbacks at each reload, so this starts at load.</summary>
    sealed class TestWatcher : IErrorCallbacks
    {
        const string ProgressKey = "tests.progress";
        const string ResultsKey = "tests.results";
        const int MaxTextLength = 4000;

        // A run that the user cancels never reports its end.
        const int GivenUpAfterMs = 60000;

        static TestRunnerApi api;

        public static TestRunnerApi Api
        {
            get
            {
                if (api == null)
                {
                    api = ScriptableObject.CreateInstance<TestRunnerApi>();
                }

                return api;
            }
        }

        public static long FinishedRuns => Store.Load(ProgressKey).Whole("finishedRuns");

        public static bool IsRunning => Clock.Now < Store.Load(ProgressKey).Whole("activeUntil");

        /// <summary>{tests, duration} or {error} of the last finished run.</summary>
        public static JsonObject Latest => Store.Load(ResultsKey);

        static IStore Store => SessionStore.Instance;

        public static void Start() => Api.RegisterCallbacks(new TestWatcher());

        public static void NoteActivity()
        {
            Store.Save(ProgressKey, new { finishedRuns = FinishedRuns, activeUntil = Clock.Now + GivenUpAfterMs });
        }

        public void RunStarted(ITestAdaptor testsToRun) => NoteActivity();

        public void TestStarted(ITestAdaptor test) => NoteActivity();

        public void TestFinished(ITestResultAdaptor result) => NoteActivity();

        public void RunFinished(ITestResultAdaptor result) =>
            Finish(new { tests = Cases(result).Select(Describe), duration = result.Duration });

        public void OnError(string message) => Finish(new { error = message });

        static void Finish(object results)
        {
            Store.Save(ResultsKey, results);
            Store.Save(ProgressKey, new { finishedRuns = FinishedRuns + 1 });
        }

        static IEnumerable<ITestResultAdaptor> Cases(ITestResultAdaptor result)
        {
            return result.Test.IsSuite ? result.Children.SelectMany(Cases) : new[] { result };
        }

        static object Describe(ITestResultAdaptor result)
        {
            return new
            {
                name = result.FullName,
                status = result.TestStatus,
                duration = result.Duration,
                message = result.Message.Shorten(MaxTextLength),
                stackTrace = result.StackTrace.Shorten(MaxTextLength),
            };
        }
    }
}
#endif
