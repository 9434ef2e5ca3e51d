using System.Diagnostics;
using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class EditorTests
    {
        public static string[] RootNames =>
            SceneScope.OpenScenes().SelectMany(scene => scene.GetRootGameObjects()).Select(root => root.name).ToArray();

        [Test]
        static void ACompileReturnsItsErrorsWithTheirPlaces()
        {
            File.WriteAllText("Assets/My (old) Script.cs", "// fine\n#error no; really");
            foreach (var tool in new[] { "editor.refresh", "asset.refresh", "editor.recompile" })
            {
                Calls.Fails(tool, null, "compile errors")["errors"].Is(new[]
                {
                    new { file = "Assets/My (old) Script.cs", line = 2, column = 8, code = "CS1029", message = "#error: 'no; really'" },
                });
            }

            File.Delete("Assets/My (old) Script.cs");
            Calls.Ok("editor.recompile");
            Check.True(!EditorUtility.scriptCompilationFailed, "a clean compile");
        }

        [Test]
        static void AnInvalidAssemblyDefinitionFailsUntilItIsMended()
        {
            const string path = "Assets/Game (new)/Game.asmdef";
            UnityEngine.Debug.LogError("from before");
            var write = Calls.Fails("script.write", new { path, content = "{}" }, "Required property 'name' not set");
            write["errors"].Each("file").Is(new[] { path });

            // Unity does not log it again.
            Calls.Ok("console.clear");
            foreach (var tool in new[] { "editor.refresh", "editor.recompile", "editor.play" })
            {
                Calls.Fails(tool, null, path)["total"].Is(1);
            }

            Calls.Ok("editor.getState")["hasCompileErrors"].Is(true);
            Check.Contains(Calls.Ok("console.getErrors").Warnings.Single(), "editor.recompile");
            var mended = Calls.Ok("script.write", new { path, content = "{\"name\": \"Game\"}", overwrite = true });
            Check.Contains(mended.Warnings.Single(), "not checked");
        }

        [Test]
        static void ARefreshImportsNewFiles()
        {
            foreach (var tool in new[] { "editor.refresh", "asset.refresh" })
            {
                Directory.CreateDirectory("Assets/" + tool);
                Calls.Ok(tool, new { forceUpdate = true })["forceUpdate"].Is(true);
                Check.True(AssetDatabase.IsValidFolder("Assets/" + tool), "the folder imported");
            }
        }

        [Test]
        static void ARefreshResolvesAnEditedManifestOnce()
        {
            int Resolves() => EditorDouble.Native.Events.Count(happening => happening == "resolved packages");
            var before = Resolves();
            Directory.CreateDirectory("Packages");
            File.WriteAllText("Packages/manifest.json", "{}");
            Check.Contains(Calls.Ok("editor.refresh").Warnings.Single(), "resolving packages");
            Calls.Ok("editor.refresh");
            Check.Equal(before + 1, Resolves());
        }

        [Test]
        static void ACompileThatPlayModePutsOffDoesNotHoldUpCalls()
        {
            EditorDouble.Native.CompilesWhilePlaying = false;
            EditorDouble.SetPlaying(true);
            Check.Contains(Calls.Ok("script.write", new { path = "Assets/A.cs", content = "" }).Warnings.Single(), "put off");
            Calls.Ok("app.stop");
            Check.True(!EditorApplication.isCompiling, "the compile done before the stop answers");
        }

        [Test]
        static void UndoAndRedoMoveByWholeCalls()
        {
            Calls.Ok("gameobject.create", new { name = "A" });
            Calls.Ok("gameobject.create", new { name = "B" });
            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: gameobject.create" });
            Check.Equal(new[] { "A" }, RootNames);

            Check.Contains(Calls.Ok("editor.undo", new { steps = 5 }).Warnings.Single(), "only 1 of the 5");
            Calls.Fails("editor.undo", null, "nothing to undo");
            Calls.Ok("editor.redo", new { steps = 2 })["steps"].Is(2);
            Check.Equal(new[] { "A", "B" }, RootNames);
        }

        [Test]
        static void AMenuItemRuns()
        {
            Calls.Ok("menu.execute", new { menuPath = "Game/Spawn" });
            Check.Equal(new[] { "Spawned" }, RootNames);
            Calls.Fails("menu.execute", new { menuPath = "Game/Missing" }, "does not exist");
        }

        [Test]
        static void WindowsAreOpenedFocusedAndListed()
        {
            Calls.Ok("editor.focusWindow", new { window = "console" });
            Calls.Ok("editor.focusWindow", new { window = "inspector" })["focused"].Is(true);

            var focused = Calls.Ok("editor.listWindows")["windows"].Items.Single(window => window["focused"].Raw is true);
            focused.Is(new { title = "InspectorWindow", type = "InspectorWindow", focused = true, position = "10.5,20,640,480" });
            Calls.Fails("editor.focusWindow", new { window = "Nothing" }, "Hierarchy");
        }

        [Test]
        static void TheSessionNamesItsProcessAndProject()
        {
            var info = Calls.Ok("session.getInfo");
            var session = Calls.Gateway.Sessions.Single();
            info["sessionId"].Is(session["sessionId"].Text);
            info["processId"].Is(Process.GetCurrentProcess().Id);
            session["projectPath"].Is(EditorDouble.ProjectPath);
        }

        [Test]
        static void TheWindowShowsTheConnectionTheGateAndRecentCalls()
        {
            Calls.Send("menu.execute", new { menuPath = "Window/scenegate" });
            var text = Resources.FindObjectsOfTypeAll<StatusWindow>().Single().Draw();
            Check.Contains(text, "Connected to " + Calls.Gateway.Address);
            Check.Contains(text, "Changes are allowed");
            Check.Contains(text, "menu.execute: done");
        }

        [Test]
        static void APlayerIsBuiltFromTheEnabledScenes()
        {
            Calls.Fails("build.player", null, "No scene is enabled");
            EditorBuildSettings.scenes = new[]
            {
                new EditorBuildSettingsScene("Assets/Main.unity", true),
                new EditorBuildSettingsScene("Assets/Old.unity", false),
            };
            Calls.Fails("build.player", new { target = "ios" }, "Unity Hub");
            Calls.Fails("build.player", null, "incorrect path");

            File.WriteAllText("Assets/Main.unity", "");
            Calls.Ok("build.player")["path"].Is("Builds/StandaloneLinux64/Demo.x86_64");
            Calls.Ok("build.player", new { target = "StandaloneWindows64", name = "My Game", development = true });
            Check.Equal(new[] { "Development", "Assets/Main.unity" }, File.ReadAllLines("Builds/StandaloneWindows64/My Game.exe"));
        }

        [MenuItem("Game/Spawn")]
        static void Spawn() => Undo.RegisterCreatedObjectUndo(new GameObject("Spawned"), "Spawn");
    }
}
