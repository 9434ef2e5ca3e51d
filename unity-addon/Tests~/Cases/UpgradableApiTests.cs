using System.IO;
using System.Linq;
using UnityDouble;

namespace Scenegate.Tests
{
    /// <summary>Scripts that would make Unity ask for consent to rewrite them. The real compiler checks them.</summary>
    static class UpgradableApiTests
    {
        const string Path = "Assets/Mover.cs";

        static string Mover(string member) => $"using UnityEngine;\nclass Mover {{ object Read(Rigidbody body) => body.{member}; }}";

        [Test]
        static void TheFirstScriptOfAProjectIsCheckedAndItsReplacementsGiven()
        {
            var refusal = Calls.Fails("script.write", new { path = Path, content = Mover("velocity") }, "was written, but not compiled");
            Check.Contains(refusal.Error, "linearVelocity");
            refusal["replacements"].Is(
                new[] { new { file = Path, line = 2, column = 46, member = "Rigidbody.velocity", replacement = "linearVelocity" } });
            Check.Equal("", EditorDouble.Native.Scripts);

            Calls.Ok("script.write", new { path = Path, content = Mover("linearVelocity"), overwrite = true });
        }

        [Test]
        static void EveryToolThatCompilesChecksAnEditedScript()
        {
            Calls.Ok("script.write", new { path = Path, content = Mover("mass") });
            File.WriteAllText(Path, Mover("velocity"));
            UnityEditor.EditorBuildSettings.scenes = new[] { new UnityEditor.EditorBuildSettingsScene("Assets/Main.unity", true) };
            foreach (var tool in new[] { "editor.refresh", "asset.refresh", "editor.recompile", "build.player" })
            {
                Calls.Fails(tool, null, "Script Updating Consent");
            }

            Calls.Fails("asset.import", new { path = Path }, "Script Updating Consent");
            Calls.Fails("package.add", new { package = "com.unity.cinemachine" }, "Script Updating Consent");
            Check.Equal(2, EditorDouble.Native.Packages.Length);
        }

        [Test]
        static void LookalikesAndIgnoredFoldersPass()
        {
            Directory.CreateDirectory("Assets/Old~");
            File.WriteAllText("Assets/Old~/Old.cs", Mover("velocity").Replace("Mover", "Old"));
            const string own = "class Ship { public int velocity; int Read(Ship other) => other.velocity; } // Rigidbody.velocity";
            Check.Equal(0, Calls.Ok("script.write", new { path = Path, content = Mover("sleepVelocity") + own }).Warnings.Count);
        }

        [Test]
        static void AWarningThatTheProjectSilencesPasses()
        {
            Calls.Ok("script.write", new { path = Path, content = "" });
            File.WriteAllText("Assets/csc.rsp", "-r:Missing.dll -nowarn:618");
            Calls.Ok("script.write", new { path = Path, content = Mover("velocity"), overwrite = true });
        }

        [Test]
        static void AnAssemblyIsCheckedAgainstTheNewCodeThatItUses()
        {
            Directory.CreateDirectory("Assets/Editor");
            File.WriteAllText("Assets/Editor/Panel.cs", "");
            Calls.Ok("script.write", new { path = Path, content = "" });
            File.WriteAllText("Assets/Ship.cs", "public class Ship { public UnityEngine.Rigidbody body; }");
            File.WriteAllText("Assets/Editor/Panel.cs", "class Panel { object Read(Ship ship) => ship.body.velocity; }");
            Calls.Fails("editor.refresh", null, "Script Updating Consent")["replacements"].Each("file")
                .Is(new[] { "Assets/Editor/Panel.cs" });
        }

        [Test]
        static void AScriptWrittenDuringTheCheckIsCheckedToo()
        {
            var write = Calls.Gateway.Begin("script.write", new { path = "Assets/First.cs", content = "" });
            while (!File.Exists("Assets/First.cs") && !write.IsCompleted)
            {
                EditorDouble.Native.WaitForSignal(10);
                EditorDouble.Tick();
            }

            File.WriteAllText(Path, Mover("velocity"));
            Check.Equal(Path, Calls.Finish(write).Failed("Script Updating Consent")["replacements"].Items.Single()["file"].Text);
        }
    }
}
