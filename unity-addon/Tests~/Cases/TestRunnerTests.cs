#if SCENEGATE_TEST_FRAMEWORK
using System.Linq;
using UnityDouble;
using UnityEditor.TestTools.TestRunner.Api;
using static Scenegate.Tests.BatchTests;
#endif

namespace Scenegate.Tests
{
    static class TestRunnerTests
    {
#if SCENEGATE_TEST_FRAMEWORK
        [Test]
        static void ARunAnswersWithItsFailuresAndKeepsEveryResult()
        {
            var run = Calls.Fails("test.run", null, "Game.Maths.Divides: Expected: 2");
            Check.Equal(new[] { 3, 1, 1, 1 }, new[] { run["total"].Raw, run["passed"].Raw, run["failed"].Raw, run["skipped"].Raw });

            var first = Calls.Ok("test.getResults", new { limit = 2 });
            first["tests"].Each("status").Is(new[] { "Passed", "Failed" });
            Calls.Ok("test.getResults", new { cursor = first["nextCursor"].Text })["tests"].Each("name").Is(new[] { "Game.Save.Loads" });
        }

        [Test]
        static void FiltersAreTextAndNotPatterns()
        {
            Calls.Ok("test.run", new { filter = "Adds(1," })["total"].Is(1);
            Calls.Ok("test.run", new { mode = "EditMode", category = "Fast" })["total"].Is(1);
            Calls.Fails("test.run", new { filter = ".*" }, "No test matched");
        }

        [Test]
        static void ARunnerThatFailsIsNotReportedAsFailingTests()
        {
            Calls.Fails("test.run", new { mode = "PlayMode", category = "Broken" }, "The test runner failed: The prebuild step threw.");
        }

        [Test]
        static void UnsavedScenesAreRefusedRatherThanSaved()
        {
            Calls.Ok("gameobject.create", new { name = "Unsaved" });
            Calls.Fails("test.run", null, "unsaved changes in an untitled scene");
        }

        [Test]
        static void TheUsersRunRefusesChangesAndWarnsReadsHoweverLongItIsSilent()
        {
            Samples.Object("Level");
            TestRunnerApi.Begin(ticks: int.MaxValue);
            Calls.Fails("gameobject.create", new { name = "Lost" }, "while tests are running");
            Calls.Fails("editor.undo", null, "while tests are running");
            Calls.Fails("test.run", null, "already running");
            var batch = Calls.Fails("batch.execute", new { commands = new[] { Command("scene.getActive"), Create("Lost") } }, "Command 2");
            Check.Contains(batch["results"][0]["warnings"][0].Text, "temporary scene");
            Check.Contains(Calls.Ok("gameobject.getAll").Warnings.Single(), "temporary scene");
            Check.Equal(0, Calls.Ok("console.getErrors").Warnings.Count);

            TestRunnerApi.End();
            Calls.TickUntil(() => EditorDouble.Native.TestCleanupTicks == 0, "the cleanup");
            Calls.Ok("gameobject.create", new { name = "Kept" });
            Check.Equal(new[] { "Level", "Kept" }, EditorTests.RootNames);
        }

        [Test]
        static void APlayModeRunCountsUntilPlayEndsAndCanBeStopped()
        {
            TestRunnerApi.Begin(ticks: int.MaxValue);
            EditorDouble.SetPlaying(true);
            EditorDouble.Tick();
            EditorDouble.Native.TestJobIsLost = true;
            Calls.Fails("gameobject.create", null, "while tests are running");
            Calls.Ok("editor.stop");
            Calls.Ok("gameobject.create");
        }

        [Test]
        static void AChangeThatFollowsARunIsNotUndoneByItsCleanup()
        {
            Calls.Ok("batch.execute", new { commands = new[] { Command("test.run", new { category = "Fast" }), Create("Kept") } });
            Calls.TickUntil(() => EditorDouble.Native.TestCleanupTicks == 0, "the cleanup");
            Check.Equal(new[] { "Kept" }, EditorTests.RootNames);
        }

        [Test]
        static void ACancelledRunFailsAtOnce()
        {
            var run = Calls.Gateway.Begin("test.run");
            Calls.TickUntil(() => EditorDouble.Native.TestRunTicks > 0, "the run to start");
            TestRunnerApi.End();
            Calls.Finish(run).Failed("cancelled");
        }

        [Test]
        static void TheSelfTestsRunOnlyWithTheirDefine()
        {
            Calls.Fails("test.run", new { filter = "Scene" }, "No test matched");
            EditorDouble.Native.Defines = new[] { "SCENEGATE_SELF_TESTS" };
            Calls.Ok("test.run", new { filter = "Scene" })["passed"].Is(1);
        }

        [Test]
        static void TestsOfBothModesAreListed()
        {
            Calls.Ok("test.list")["total"].Is(5);
            var first = Calls.Ok("test.list", new { testMode = "PlayMode", limit = 1 });
            var rest = Calls.Ok("test.list", new { testMode = "PlayMode", cursor = first["nextCursor"].Text });
            rest["tests"].Is(new[] { new { name = "Game.Player.Jumps", mode = "PlayMode", categories = new string[0] } });
        }
#else
        [Test]
        static void WithoutTheFrameworkEachToolNamesThePackage()
        {
            foreach (var tool in new[] { "test.run", "test.list", "test.getResults" })
            {
                Calls.Fails(tool, null, "com.unity.test-framework");
            }
        }
#endif
    }
}
