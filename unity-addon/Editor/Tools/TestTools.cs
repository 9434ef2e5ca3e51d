#if SCENEGATE_TEST_FRAMEWORK
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor.TestTools.TestRunner.Api;
#endif

namespace Scenegate
{
    static class TestTools
    {
        public static void Register(ToolRegistry tools)
        {
#if SCENEGATE_TEST_FRAMEWORK
            tools.Job("test.run", Run, AwaitRun);
            tools.Read("test.list", call => new Later(List(call)));
            tools.Read("test.getResults", GetResults);
#else
            foreach (var name in new[] { "test.run", "test.list", "test.getResults" })
            {
                tools.Read(name, call => throw ToolException.MissingPackage("com.unity.test-framework"));
            }
#endif
        }

#if SCENEGATE_TEST_FRAMEWORK
        const int MaxFailuresReported = 50;

        static object Run(ToolCall call)
        {
            var part = call.Args.String("filter");
            var category = call.Args.String("category");

            // The runner reads both lists as regular expressions, and a leading ! as "not".
            var filter = new Filter
            {
                testMode = call.Args.Enum<TestMode>("mode") ?? TestMode.EditMode,
                groupNames = string.IsNullOrEmpty(part) ? null : new[] { $"(?:{Regex.Escape(part)})" },
                categoryNames = string.IsNullOrEmpty(category) ? null : new[] { $"^{Regex.Escape(category)}$" },
            };
            if (TestWatcher.IsRunning)
            {
                throw new ToolException("Tests are already running. test.getResults tells when they have finished.");
            }

            PlayTools.RequireEditMode(call);
            CompileWatcher.RequireCompiled("The tests cannot run");
            Project.RequireSavedScenes();
            call.State["earlierRuns"] = TestWatcher.FinishedRuns;
            TestWatcher.NoteActivity();
            TestWatcher.Api.Execute(new ExecutionSettings(filter));
            return null;
        }

        static object AwaitRun(ToolCall call)
        {
            // The runner reports first, and then leaves Play mode and restores the scenes.
            var hasResults = TestWatcher.FinishedRuns != call.State.Whole("earlierRuns");
            if (TestWatcher.IsRunning || (!hasResults && TestJobs.AnyIsRunning() == null))
            {
                CompileWatcher.ExpectWork();
            }

            if (!CompileWatcher.IsSettled)
            {
                return null;
            }

            if (!hasResults)
            {
                throw new ToolException("The run ended with no results: it was cancelled, or Play mode was stopped. Call test.run again.");
            }

            var (summary, tests) = LatestRun();
            if (tests.Count == 0)
            {
                throw new ToolException("No test matched. test.list shows their names; the filter's letter case counts.");
            }

            var failures = tests.Where(test => test.Text("status") == nameof(TestStatus.Failed)).ToList();
            summary["total"] = tests.Count;
            summary["failures"] = failures.Take(MaxFailuresReported);
            summary["note"] = "test.getResults lists every test.";
            summary["success"] = failures.Count == 0;
            return failures.Count == 0
                ? summary
                : throw new ToolException($"{summary["message"]} First: {failures[0]["name"]}: {failures[0]["message"]}", summary);
        }

        static object GetResults(ToolCall call)
        {
            if (TestWatcher.FinishedRuns == 0)
            {
                throw new ToolException(TestWatcher.IsRunning
                    ? "The tests are still running. Ask again later."
                    : "No tests have finished since the Editor started. Call test.run.");
            }

            if (TestWatcher.IsRunning)
            {
                call.Warn("Tests are running now. These are the results of the run before.");
            }

            var (summary, tests) = LatestRun();
            var page = Page.Of(call, tests);
            summary["tests"] = page.Items;
            return page.AddTo(summary);
        }

        static (JsonObject Summary, List<JsonObject> Tests) LatestRun()
        {
            var run = TestWatcher.Latest;
            if (run.ContainsKey("error"))
            {
                throw new ToolException("The test runner failed: " + run["error"]);
            }

            var tests = run.Items<JsonObject>("tests");
            int Count(TestStatus status) => tests.Count(test => test.Text("status") == status.ToString());
            var summary = new JsonObject
            {
                ["success"] = true,
                ["message"] = $"{Count(TestStatus.Passed)} passed, {Count(TestStatus.Failed)} failed, of {tests.Count}.",
                ["passed"] = Count(TestStatus.Passed),
                ["failed"] = Count(TestStatus.Failed),
                ["skipped"] = Count(TestStatus.Skipped),
                ["inconclusive"] = Count(TestStatus.Inconclusive),
                ["duration"] = run["duration"],
            };
            return (summary, tests);
        }

        static IEnumerable<object> List(ToolCall call)
        {
            var chosen = call.Args.Enum<TestMode>("testMode");
            var tests = new List<object>();
            foreach (var mode in new[] { TestMode.EditMode, TestMode.PlayMode }.Where(mode => mode == (chosen ?? mode)))
            {
                var isListed = false;
                TestWatcher.Api.RetrieveTestList(mode, root =>
                {
                    tests.AddRange(Cases(root).Select(test => new { name = test.FullName, mode, categories = test.Categories }));
                    isListed = true;
                });
                while (!isListed)
                {
                    yield return null;
                }
            }

            yield return Page.Of(call, tests).AsObject("tests", test => test);
        }

        static IEnumerable<ITestAdaptor> Cases(ITestAdaptor test) => test.IsSuite ? test.Children.SelectMany(Cases) : new[] { test };
#endif
    }
}
