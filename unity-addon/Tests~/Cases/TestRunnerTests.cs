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
        static void TheSelfTestsRunOnlyWithTheirDefine()
        {
            Calls.Fails("test.run", new { filter = "Scene" }, "No test matched");
            UnityDouble.EditorDouble.Native.Defines = new[] { "SCENEGATE_SELF_TESTS" };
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
