using System.IO;
using System.Linq;
using UnityDouble;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    static class ReloadTests
    {
        [Test]
        static void PlayAnswersAfterItsReloadInTheSameSession()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            var session = editor.SessionId;

            gateway.Call("app.play").Succeeded()["isPlaying"].Is(true);
            Check.Equal(2, editor.Loads);
            gateway.Sessions.Single()["sessionId"].Is(session);
            gateway.Call("app.stop").Succeeded()["isPlaying"].Is(false);
        }

        [Test]
        static void RunInBackgroundOutlastsReloadsAndIsPutBack()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway, native => native.HasFocus = false);
            gateway.Call("editor.play").Succeeded();
            gateway.Call("input.keyDown", new { key = "W" }).Succeeded();
            editor.Reload();
            var frame = gateway.Call("editor.getState")["frameCount"].Number;
            Check.True(gateway.Call("editor.getState")["frameCount"].Number > frame, "frames to pass");

            gateway.Call("editor.stop").Succeeded();
            Check.Equal(false, editor.Native.RunsInBackground);
        }

        [Test]
        static void ErrorsFromBeforeEachLoadAreTakenFromTheConsoleOnce()
        {
            using var gateway = new Gateway();
            const int toggles = NativeConsole.Collapse | NativeConsole.ShowsLogs;
            using var editor = EditorProcess.Connected(gateway, native =>
                (native.LoadTimeError, native.Console.Flags, native.Console.Search) = ("at load", toggles, "something else"));
            Reply Errors(string since = "") => gateway.Call("console.getErrors", new { since, includeStackTrace = true }).Succeeded();

            var first = Errors()["errors"].Items.Single();
            first["message"].Is("at load");
            first["stackTrace"].Is("UnityEngine.Debug:LogError (object)");
            gateway.Call("debug.log", new { message = "between", level = "error" });
            editor.Reload();
            var all = Errors();
            all["errors"].Each("message").Is(new[] { "at load", "[scenegate] between", "at load" });

            editor.Native.Console.Clear();
            editor.Reload();
            Errors(all["cursor"].Text)["errors"].Each("message").Is(new[] { "at load" });
            Check.Equal(
                new object[] { toggles, "something else" }, new object[] { editor.Native.Console.Flags, editor.Native.Console.Search });
        }

        [Test]
        static void CompileErrorsFromBeforeTheFirstLoadAreListed()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway, native =>
            {
                native.CompileFailed = true;
                native.Console.Add(NativeConsole.CompileError, "Assets/A.cs(1,2): error CS1002: ; expected", "");
            });
            gateway.Call("console.getErrors")["errors"].Each("type").Is(new[] { "CompileError" });
            gateway.Call("editor.play").Failed("Assets/A.cs(1,2)");
        }

        [Test]
        static void CompilesAnswerAfterTheirReloadAndLogsOutlastIt()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            var since = gateway.Call("console.getLogs")["cursor"].Text;
            gateway.Call("debug.log", new { message = "before" });

            gateway.Call("script.write", new { path = "Assets/A.cs", content = "class A {}" }).Succeeded();
            Check.Equal(2, editor.Loads);
            gateway.Call("editor.domainReload").Succeeded();
            Check.Equal(3, editor.Loads);
            gateway.Call("console.getLogs", new { since })["logs"].Each("msg").Is(new[] { "[scenegate] before" });

            File.WriteAllText(Path.Combine(editor.Native.ProjectPath, "Assets/A.cs"), "#error broken");
            gateway.Call("editor.refresh").Failed("CS1029");
            Check.Equal(3, editor.Loads);
        }

        [Test]
        static void APackageWithAScriptIsImportedOnceAndAnswersAfterItsReload()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);

            var package = ImportPackageTests.Pack(editor.Native.ProjectPath, "Assets/Spin.cs", "class Spin { }");
            gateway.Call("asset.importPackage", package).Succeeded();
            Check.Equal(1, editor.Count("imported a package"));
            Check.Equal(2, editor.Loads);
        }

        [Test]
        static void PackageChangesAndPlayModeTestsAnswerAfterTheirReloads()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);

            gateway.Call("package.add", new { package = "com.unity.inputsystem" }).Succeeded()["version"].Is("1.7.0");
            gateway.Call("package.add", new { package = "https://example.invalid/tool.git" }).Succeeded()["name"].Is("com.example.git");
            gateway.Call("package.remove", new { package = "com.unity.timeline" }).Succeeded();
            Check.Equal(3, editor.Count("changed packages"));

            gateway.Call("test.run", new { mode = "PlayMode", filter = "Jumps" }).Succeeded()["passed"].Is(1);
            Check.Equal(5, editor.Loads);
            Check.True(!editor.Native.IsPlaying, "Edit mode again before the answer");
        }

        [Test]
        static void ABatchGoesOnAfterAReloadWithoutRepeatingItself()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            editor.ReloadsWithoutNotice = true;
            var commands = new[]
            {
                Command("game.change", new { id = 1 }),
                Command("editor.domainReload"),
                Command("game.change", new { id = 2, then = "cut" }),
                Command("game.change", new { id = 3 }),
            };

            var batch = gateway.Call("batch.execute", new { commands });
            Check.Equal("outcome-unknown", batch.Code);
            batch["results"].Each("success").Is(new[] { true, true, false, true });
            Check.Equal(new[] { "loaded", "change 1", "loaded", "change 2", "loaded", "change 3" }, editor.Native.Events);
        }

        [Test]
        static void ACallDuringAReloadWaitsForIt()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            editor.MayLoad.Reset();
            editor.Native.RequestReload();
            gateway.AwaitState("reloading");

            var call = gateway.Begin("game.change", new { id = 1 });
            Check.True(!call.Wait(300), "no answer during the reload");
            editor.MayLoad.Set();
            call.Result.Succeeded();
            Check.Equal(1, editor.Count("change 1"));
        }

        [Test]
        static void ACallThatHadChangedNothingStartsAgain()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway, native => native.PackageManagerHangs = true);
            var search = gateway.Begin("package.search", new { query = "timeline" });
            Check.Eventually(
                () => editor.Ask(() => AddOn.Instance.Dispatcher.RunningTools.FirstOrDefault()) != null, "the search to start");
            editor.Reload();
            editor.Native.PackageManagerHangs = false;
            search.Result.Succeeded()["count"].Is(1);

            var snippet = gateway.Begin("script.execute", new { code = "UnityDouble.EditorDouble.Native.Note(\"ran\")" });
            Check.Eventually(() => snippet.IsCompleted || Directory.Exists(editor.Native.ProjectPath + "/Temp"), "the compiler to start");
            editor.Reload();
            snippet.Result.Succeeded();
            Check.Equal(1, editor.Count("ran"));
        }

        [Test]
        static void AChangeWaitsForACompileButAReadDoesNot()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            editor.Native.CompileStandsStill = true;
            editor.Native.CompileTicks = 1;
            gateway.AwaitState("compiling");
            gateway.Call("app.getState").Succeeded()["isCompiling"].Is(true);

            var change = gateway.Begin("game.change", new { id = 1 });
            Check.True(!change.Wait(300), "no answer during the compile");
            editor.Native.ScriptsChanged = true;
            editor.Native.CompileStandsStill = false;
            change.Result.Succeeded();
            Check.Equal(new[] { "loaded", "compiled", "loaded", "change 1" }, editor.Native.Events);
        }

        [Test]
        static void AnEditorThatNeverReturnsLeavesTheOutcomeUnknown()
        {
            using var gateway = new Gateway(timeoutMs: 3000);
            using var editor = EditorProcess.Connected(gateway);
            editor.MayLoad.Reset();
            Check.Equal("outcome-unknown", gateway.Call("app.play").Code);
        }

        [Test]
        static void AReloadingEditorStillMakesAnUntargetedCallAmbiguous()
        {
            using var gateway = new Gateway();
            using var first = EditorProcess.Connected(gateway);
            using var second = EditorProcess.Connected(gateway);
            first.MayLoad.Reset();
            first.Native.RequestReload();
            gateway.AwaitState("reloading");

            Check.Equal("ambiguous-editor", gateway.Call("game.change", new { id = 1 }).Code);
            gateway.Call("game.change", new { id = 2 }, second.SessionId).Succeeded();
            Check.Equal(new[] { "loaded", "change 2" }, second.Native.Events);
        }
    }
}
