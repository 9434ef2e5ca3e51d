using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;
using UnityDouble;
using UnityEditor.TestTools.TestRunner.Api;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace UnityDouble
{
    public static partial class EditorDouble
    {
        static partial void AdvanceTestRun() => TestRunnerApi.Advance();
    }
}

namespace UnityEditor
{
    public class ScriptableSingleton<T> : ScriptableObject where T : ScriptableObject
    {
        public static T instance => CreateInstance<T>();
    }
}

namespace UnityEditor.TestTools.TestRunner.TestRun
{
    sealed class TestJobData
    {
        public bool isRunning = true;
    }

    sealed class TestJobDataHolder : ScriptableSingleton<TestJobDataHolder>
    {
        public List<TestJobData> TestRuns = new List<TestJobData>();

        TestJobDataHolder()
        {
            // Each is made afresh from the native state, so the Editor keeps none.
            All.Remove(Number);
            var native = EditorDouble.OnMainThread();
            if (native.TestRunTicks + native.TestCleanupTicks > 0 && !native.TestJobIsLost)
            {
                TestRuns.Add(new TestJobData());
            }
        }
    }
}

namespace UnityEditor.TestTools.TestRunner.Api
{
    public enum TestMode { EditMode = 1, PlayMode = 2 }

    public enum TestStatus { Inconclusive, Skipped, Passed, Failed }

    public interface ITestAdaptor
    {
        string FullName { get; }

        bool IsSuite { get; }

        string[] Categories { get; }

        IEnumerable<ITestAdaptor> Children { get; }
    }

    public interface ITestResultAdaptor
    {
        ITestAdaptor Test { get; }

        string FullName { get; }

        TestStatus TestStatus { get; }

        double Duration { get; }

        string Message { get; }

        string StackTrace { get; }

        IEnumerable<ITestResultAdaptor> Children { get; }
    }

    public interface ICallbacks
    {
        void RunStarted(ITestAdaptor testsToRun);

        void RunFinished(ITestResultAdaptor result);

        void TestStarted(ITestAdaptor test);

        void TestFinished(ITestResultAdaptor result);
    }

    public interface IErrorCallbacks : ICallbacks
    {
        void OnError(string message);
    }

    public sealed class Filter
    {
        public TestMode testMode;
        public string[] groupNames;
        public string[] categoryNames;
    }

    public sealed class ExecutionSettings
    {
        public readonly Filter[] filters;

        public ExecutionSettings(params Filter[] filters) => this.filters = filters;
    }

    /// <summary>A project with five tests. As in Unity, callbacks are lost at a reload, and PlayMode tests enter Play mode.</summary>
    public sealed class TestRunnerApi : ScriptableObject
    {
        // Longer than the add-on's own settling, so that a tool which does not wait for the cleanup answers too soon.
        const int CleanupTicks = 20;

        static readonly List<ICallbacks> Callbacks = new List<ICallbacks>();

        static readonly Case[] ProjectCases =
        {
            new Case { FullName = "Game.Maths.Adds(1,2)", Categories = new[] { "Fast" } },
            new Case { FullName = "Game.Maths.Divides", TestStatus = TestStatus.Failed, Message = "Expected: 2 But was: 3" },
            new Case { FullName = "Game.Save.Loads", TestStatus = TestStatus.Skipped, Categories = new[] { "FastDisk" } },
            new Case { FullName = "Game.Setup.BreaksTheRunner", Categories = new[] { "Broken" }, Mode = TestMode.PlayMode },
            new Case { FullName = "Game.Player.Jumps", Mode = TestMode.PlayMode },
        };

        static Action listing;
        static List<SceneState> usersScenes;

        static NativeEditor Native => EditorDouble.OnMainThread();

        // The add-on's own tests are there whenever Unity would compile their assembly.
        static IEnumerable<Case> Cases
        {
            get
            {
                var folder = Environment.GetEnvironmentVariable("SCENEGATE_TEST_ADDON");
                var definition = File.ReadAllText(Path.Combine(folder, "Tests/Editor/Scenegate.Editor.Tests.asmdef"));
                var constraints = Regex.Matches(Regex.Match(definition, @"""defineConstraints"": \[(.*)\]").Groups[1].Value, @"\w+");
                var isCompiled = constraints.Cast<Match>().All(name => Native.Defines.Append("UNITY_INCLUDE_TESTS").Contains(name.Value));
                var selfTest = new Case { FullName = "Scenegate.SelfTests.SelfTest.AMaterialAndAPrefabAreSaved", IsExplicit = true };
                return isCompiled ? ProjectCases.Append(selfTest) : ProjectCases;
            }
        }

        public void RegisterCallbacks(ICallbacks callbacks) => Callbacks.Add(callbacks);

        public void RetrieveTestList(TestMode mode, Action<ITestAdaptor> callback)
        {
            listing = () => callback(Suite(Cases.Where(test => test.Mode == mode)));
        }

        public void Execute(ExecutionSettings settings)
        {
            var filter = settings.filters.Single();
            bool Matches(string[] patterns, params string[] texts) => patterns?.Any(pattern => texts.Any(new Regex(pattern).IsMatch)) ?? true;
            Native.TestRun = Cases
                .Where(test => test.Mode == filter.testMode && (!test.IsExplicit || filter.groupNames != null))
                .Where(test => Matches(filter.groupNames, test.FullName) && Matches(filter.categoryNames, test.Categories))
                .Select(test => test.FullName)
                .ToArray();
            Begin(ticks: 50);
            EditorApplication.isPlaying = filter.testMode == TestMode.PlayMode;
            Callbacks.ForEach(callbacks => callbacks.RunStarted(Suite(Cases)));
        }

        /// <summary>Starts a run that raises no callback meanwhile, as one that is inside a long test does.</summary>
        public static void Begin(int ticks)
        {
            Native.TestRun ??= new string[0];
            Native.TestRunTicks = ticks;
            Undo.IncrementCurrentGroup();
            Native.TestUndoGroup = Undo.GetCurrentGroup();
            usersScenes = SceneManager.Open.ToList();
            SceneManager.Open.Clear();
            SceneManager.Open.Add(SceneManager.Active = new SceneState());
        }

        /// <summary>Cleans up and reports nothing, as Unity does when a run is cancelled.</summary>
        public static void End()
        {
            (Native.TestRunTicks, Native.TestCleanupTicks) = (0, CleanupTicks);
            EditorApplication.isPlaying = false;
        }

        internal static void Advance()
        {
            var answer = listing;
            listing = null;
            answer?.Invoke();
            if (Native.TestCleanupTicks > 0 && --Native.TestCleanupTicks == 0)
            {
                CleanUp();
            }

            if (Native.TestRunTicks == 0 || --Native.TestRunTicks > 0)
            {
                return;
            }

            var run = Cases.Where(test => Native.TestRun.Contains(test.FullName)).ToList();
            if (run.Any(test => test.Categories.Contains("Broken")))
            {
                Callbacks.OfType<IErrorCallbacks>().ToList().ForEach(callbacks => callbacks.OnError("The prebuild step threw."));
            }
            else
            {
                Callbacks.ForEach(callbacks => callbacks.RunFinished(Suite(run)));
            }

            End();
        }

        static void CleanUp()
        {
            Undo.RevertAllDownToGroup(Native.TestUndoGroup);
            if (usersScenes != null)
            {
                SceneManager.Open.ForEach(scene => scene.Close());
                SceneManager.Open.Clear();
                SceneManager.Open.AddRange(usersScenes);
                SceneManager.Active = usersScenes[0];
            }
        }

        static Case Suite(IEnumerable<Case> cases) => new Case { FullName = "Demo", Members = cases.ToArray() };

        sealed class Case : ITestAdaptor, ITestResultAdaptor
        {
            public string FullName { get; set; }

            public TestMode Mode { get; set; } = TestMode.EditMode;

            /// <summary>As in NUnit, any filter on names that matches it counts as asking for it.</summary>
            public bool IsExplicit { get; set; }

            public string[] Categories { get; set; } = new string[0];

            public TestStatus TestStatus { get; set; } = TestStatus.Passed;

            public string Message { get; set; }

            public Case[] Members { get; set; }

            public string StackTrace => Message == null ? null : "at " + FullName;

            public double Duration => 0.25;

            public bool IsSuite => Members != null;

            public ITestAdaptor Test => this;

            IEnumerable<ITestAdaptor> ITestAdaptor.Children => Members;

            IEnumerable<ITestResultAdaptor> ITestResultAdaptor.Children => Members;
        }
    }
}
