using System;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using System.Threading.Tasks;

namespace Scenegate.Tests
{
    /// <summary>The plugins of examples/unityctl-plugins, in a project, run from the command line as their user would.</summary>
    static class UnityctlPluginTests
    {
        [Test]
        static void TheScriptExampleIsCompiledAndGetsItsArgumentsAsData()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway, native => AddExamples(native.ProjectPath));
            var terminal = new Terminal(gateway, editor.Native.ProjectPath);
            gateway.Call("gameobject.create", new { name = "Tür" }).Succeeded();
            gateway.Call("gameobject.create", new { name = "Crate" }).Succeeded();

            Check.Contains(terminal.Run(3, "scene-stats", "count", "--confirm"), "plugin trust scene-stats");
            terminal.Run(0, "plugin", "trust", "scene-stats");
            Check.Contains(terminal.Run(3, "scene-stats", "count"), "--confirm");
            Check.Equal(
                "GameObjects in the open scenes: 2\nCrate\nTür\n", terminal.Run(0, "scene-stats", "count", "--verbose", "--confirm"));

            const string hostile = "\"}; throw null; // \\u0022 $(日本語)";
            var reply = terminal.Run(0, "scene-stats", "count", hostile, "--format", "json", "--confirm");
            new Node(Json.ParseObject(reply)).Is(new { scene = hostile, count = 0, names = new string[0] });
            Check.Contains(terminal.Run(1, "scene-stats", "count", "--format", "xml", "--confirm"), "not xml");

            terminal.Run(0, "plugin", "create", "greeter", "--lang", "csharp", "-g");
            Check.Contains(terminal.Run(0, "greeter", "hello", "Ada", "--loud", "--confirm"), "HELLO, ADA, FROM UNITY");
        }

        [Test]
        static void TheExecutableExamplePlaysTheGameAndJudgesItsLog()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway, native => AddExamples(native.ProjectPath));
            var terminal = new Terminal(gateway, editor.Native.ProjectPath);
            using var folder = new WorkingFolder(editor.Native.ProjectPath);
            gateway.Call("gameobject.create", new { name = "Eye" }).Succeeded();
            gateway.Call("component.add", new { gameObject = "Eye", type = "Camera" }).Succeeded();
            gateway.Call("gameobject.modify", new { name = "Eye", tag = "MainCamera" }).Succeeded();
            gateway.Call("debug.log", new { message = "from before", level = "error" }).Succeeded();

            terminal.Run(3, "--confirm", "smoke", "0");
            terminal.Run(0, "plugin", "trust", "smoke");
            Check.Contains(terminal.Run(3, "smoke", "0"), "console.clear was refused");
            var lines = terminal.Run(0, "--confirm", "smoke", "0").Split('\n');
            Check.Equal("PASS", lines[1]);
            Check.True(File.Exists(lines[0].Substring("Picture: ".Length)), "the file of " + lines[0]);
            gateway.Call("app.getState")["isPlaying"].Is(false);

            // Its sleep waits for a file here, so that the error falls between entering Play mode and reading the log.
            var release = Path.Combine(terminal.Programs, "release");
            File.WriteAllText(Path.Combine(terminal.Programs, "sleep"), "#!/bin/sh\nuntil [ -e \"$1\" ]; do PATH=/bin sleep 0.1; done\n");
            Terminal.Start("chmod", terminal.Programs, "+x", "sleep").Finish(0);
            var failing = Task.Factory.StartNew(() => terminal.Run(1, "--confirm", "smoke", release), TaskCreationOptions.LongRunning);
            try
            {
                Check.Eventually(() => (bool)gateway.Call("app.getState")["isPlaying"].Raw, "Play mode");
                gateway.Call("debug.log", new { message = "in the game", level = "error" }).Succeeded();
            }
            finally
            {
                File.WriteAllText(release, "");
            }

            Check.Contains(failing.Result, "FAIL: [\n  \"[scenegate] in the game\"\n]");
            gateway.Call("app.getState")["isPlaying"].Is(false);
        }

        static void AddExamples(string project)
        {
            foreach (var folder in new[] { "Assets", "ProjectSettings", ".unityctl" })
            {
                Directory.CreateDirectory(Path.Combine(project, folder));
            }

            var examples = Path.Combine(Scratch.AddOnFolder, "../examples/unityctl-plugins");
            Terminal.Start("cp", project, "-R", examples, ".unityctl/plugins").Finish(0);
        }

        static ProcessStartInfo With(this ProcessStartInfo start, string variable, string value)
        {
            start.EnvironmentVariables[variable] = value;
            return start;
        }

        /// <summary>Gives standard output, and after a failure standard error too.</summary>
        static string Finish(this ProcessStartInfo start, int exitCode)
        {
            using var process = Process.Start(start);
            var errors = process.StandardError.ReadToEndAsync();
            var output = process.StandardOutput.ReadToEnd();
            process.WaitForExit();
            Check.True(process.ExitCode == exitCode, $"exit code {exitCode}, but found {process.ExitCode}: {output}{errors.Result}");
            return exitCode == 0 ? output : output + errors.Result;
        }

        /// <summary>Unity works in its project's folder, and pictures are saved relative to that.</summary>
        sealed class WorkingFolder : IDisposable
        {
            readonly string earlier = Directory.GetCurrentDirectory();

            public WorkingFolder(string folder) => Directory.SetCurrentDirectory(folder);

            public void Dispose() => Directory.SetCurrentDirectory(earlier);
        }

        sealed class Terminal
        {
            readonly Gateway gateway;
            readonly string project;

            public Terminal(Gateway gateway, string project)
            {
                (this.gateway, this.project) = (gateway, project);
            }

            /// <summary>The user's home, which is also first on PATH.</summary>
            public string Programs { get; } = Scratch.Folder("user");

            public static ProcessStartInfo Start(string program, string folder, params string[] arguments)
            {
                string Quoted(string word) => "\"" + word.Replace("\\", "\\\\").Replace("\"", "\\\"") + "\"";
                return new ProcessStartInfo(program, string.Join(" ", arguments.Select(Quoted)))
                {
                    WorkingDirectory = folder,
                    UseShellExecute = false,
                    RedirectStandardOutput = true,
                    RedirectStandardError = true,
                    StandardOutputEncoding = Encoding.UTF8,
                };
            }

            public string Run(int exitCode, params string[] arguments)
            {
                return Start(Environment.GetEnvironmentVariable("SCENEGATE_BIN"), project, arguments)
                    .With("SCENEGATE_HOME", gateway.Home)
                    .With("HOME", Programs)
                    .With("PATH", Programs + ":" + Environment.GetEnvironmentVariable("PATH"))
                    .Finish(exitCode);
            }
        }
    }
}
