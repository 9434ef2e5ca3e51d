using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class PlayTests
    {
        [Test]
        static void PlayAndStopAnswerOnceTheModeHasChangedWithoutAReload()
        {
            foreach (var family in new[] { "app", "editor" })
            {
                Calls.Ok(family + ".play")["isPlaying"].Is(true);
                var state = Calls.Ok(family + ".getState");
                state["isPlaying"].Is(true);
                state["fps"].Is(50);
                Calls.Ok(family + ".stop");
                Check.True(!EditorApplication.isPlaying, "Edit mode");
            }

            Calls.Ok("app.getState")["fps"].Is(0);
            EditorDouble.SetPlaying(true);
            Calls.Ok("app.play", new { state = false })["isPlaying"].Is(false);
        }

        [Test]
        static void AGameThatAToolStartedRunsWithoutFocus()
        {
            EditorDouble.Native.HasFocus = false;
            foreach (var setting in new[] { false, true })
            {
                Application.runInBackground = setting;
                var started = Calls.Ok("editor.play")["frameCount"].Number;
                Check.True(Calls.Ok("editor.getState")["frameCount"].Number > started, "frames to pass");
                EditorDouble.SetPlaying(false);
                Check.Equal(setting, Application.runInBackground);
            }
        }

        [Test]
        static void TheUsersOwnPlayIsLeftAloneAndItsEmptyConsoleExplained()
        {
            EditorDouble.Native.HasFocus = false;
            EditorDouble.SetPlaying(true);
            Calls.TickUntil(() => PlayWatcher.IsStalled, "the stall to be noticed");
            Check.Contains(Calls.Ok("console.getErrors").Warnings.Single(), "stand still");
            Check.Equal(false, Application.runInBackground);
        }

        [Test]
        static void OnlyAppPauseToggles()
        {
            EditorDouble.SetPlaying(true);
            var tools = new[] { "app.pause", "app.pause", "editor.pause", "editor.pause", "editor.unpause" };
            Check.Equal(new[] { true, false, true, true, false }, tools.Select(tool => Calls.Ok(tool)["isPaused"].Raw).ToList());
        }

        [Test]
        static void UnpausingDoesNotStartPlayMode()
        {
            Calls.Ok("editor.unpause");
            Check.True(!EditorApplication.isPlayingOrWillChangePlaymode, "Edit mode");
        }

        [Test]
        static void CompileErrorsStopPlay()
        {
            File.WriteAllText("Assets/A.cs", "#error broken");
            Calls.Send("editor.refresh");
            Calls.Fails("app.play", null, "Play mode cannot start")["errors"][0]["code"].Is("CS1029");
        }

        [Test]
        static void APlayThatIsCancelledFails()
        {
            var play = Calls.Gateway.Begin("app.play");
            while (!EditorApplication.isPlayingOrWillChangePlaymode && !play.IsCompleted)
            {
                EditorDouble.Tick();
                EditorDouble.Native.WaitForSignal(10);
            }

            EditorApplication.isPlaying = false;
            Calls.Finish(play).Failed("did not start");
            Check.Equal(false, Application.runInBackground);
        }

        [Test]
        static void FramesThatStandStillAreReported()
        {
            EditorDouble.SetPlaying(true);
            Check.Equal(0, Calls.Ok("app.getState").Warnings.Count);
            EditorDouble.Native.FramesStandStill = true;
            Calls.TickUntil(() => PlayWatcher.IsStalled, "the stall to be noticed");
            Check.Contains(Calls.Ok("app.getState").Warnings.Single(), "stand still");
        }
    }
}
