#if SCENEGATE_TEST_FRAMEWORK
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Records every test run, the user's too. The runner forgets its callbacks at each reload, so this starts at load.</summary>
    sealed class TestWatcher : IErrorCallbacks
    {
        const string ProgressKey = "tests.progress";
        const string ActiveKey = "tests.activeUntil";
        const string ResultsKey = "tests.results";
        const int MaxTextLength = 4000;

        // A cancelled run never reports its end. This counts only if the framework's own list of jobs cannot be read.
        const int GivenUpAfterMs = 60000;

        // What stays done, or ends the run. test.run has its own refusal.
        static readonly string[] AllowedChanges =
        {
            "app.stop", "editor.stop", "app.pause", "editor.pause", "editor.unpause", "console.clear", "test.run",
        };

        static readonly string[] FamiliesBesideScenes = { "console", "package", "script", "session", "test" };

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

        /// <summary>From a run's start until the framework has put the scenes and the Undo history back.</summary>
        public static bool IsRunning
        {
            get
            {
                var hasJob = TestJobs.AnyIsRunning();
                if (hasJob == true || !long.TryParse(Store[ActiveKey], out var activeUntil))
                {
                    return hasJob == true;
                }

                // Test Framework 1.1 drops its job at the reload into Play mode, and the tests go on.
                return EditorApplication.isPlaying
                    || EditorApplication.isPlayingOrWillChangePlaymode
                    || (hasJob == null && Clock.Now < activeUntil);
            }
        }

        /// <summary>{tests, duration} or {error} of the last finished run.</summary>
        public static JsonObject Latest => Store.Load(ResultsKey);

        static IStore Store => SessionStore.Instance;

        public static void Start() => Api.RegisterCallbacks(new TestWatcher());

        public static void Tick()
        {
            if (TestJobs.AnyIsRunning() == true)
            {
                NoteActivity();
            }
            else if (Store[ActiveKey] != null && !IsRunning)
            {
                Store[ActiveKey] = null;
            }
        }

        public static void NoteActivity() => Store[ActiveKey] = (Clock.Now + GivenUpAfterMs).ToString();

        /// <summary>During a run, refuses a change and warns a read. To hold the change would hold up the reads behind it.</summary>
        public static void Admit(Tool tool, ToolCall call)
        {
            if (!IsRunning || AllowedChanges.Contains(tool.Name))
            {
                return;
            }

            if (tool.Effect != ToolEffect.Read)
            {
                throw new ToolException(
                    $"{call.Tool} did not run, because the Test Framework undoes what is changed while tests are running. "
                    + "Call it again when they have finished, which test.getResults tells.");
            }

            if (!FamiliesBesideScenes.Contains(tool.Name.Split('.')[0]))
            {
                call.Warn("Tests are running, so this may show their temporary scene and objects instead of the user's.");
            }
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
            Store[ActiveKey] = Clock.Now.ToString();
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
