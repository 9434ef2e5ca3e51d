using System;
using System.Collections.Generic;
using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Scenegate.Tests
{
    /// <summary>The real gateway binary, on a free port, with a scratch folder for its files.</summary>
    sealed class Gateway : IDisposable
    {
        const int ReplyTimeoutMs = 120000;

        readonly LoopbackHttp http = new LoopbackHttp();
        readonly bool allowsChanges;
        Process process;

        /// <param name="config">What its config.toml holds before the limits.</param>
        public Gateway(int timeoutMs = 60000, bool allowsChanges = true, string config = "")
        {
            this.allowsChanges = allowsChanges;
            var limits = $"[limits]\ncommand_timeout_ms = {timeoutMs}\njob_timeout_ms = {timeoutMs}\n";
            File.WriteAllText(Path.Combine(Home, "config.toml"), $"{config}\n{limits}");
            Start();
        }

        /// <summary>Holds its files and its bridge token.</summary>
        public string Home { get; } = Scratch.Folder("gateway");

        public Uri Address { get; private set; }

        public List<Node> Sessions
        {
            get
            {
                var token = File.ReadAllText(Path.Combine(Home, "unity-bridge.token")).Trim();
                var reply = http.Send(new Uri(Address, "unity/status"), "X-OpenClaw-Bridge-Token", token, null, ReplyTimeoutMs);
                return new Node(reply.Body)["sessions"].Items;
            }
        }

        public List<string> CustomToolsOf(string sessionId)
        {
            var session = Sessions.Single(each => each["sessionId"].Text == sessionId);
            return session["customTools"].Items.Select(name => name.Text).ToList();
        }

        public void Start()
        {
            process = Launch("serve --port 0");
            process.BeginOutputReadLine();
            var errors = process.StandardError.ReadToEndAsync();
            var file = Path.Combine(Home, "gateway.json");
            JsonObject Published() => Json.ParseObject(File.Exists(file) ? File.ReadAllText(file) : "{}");
            Check.Eventually(() => process.HasExited || Published().Whole("pid") == process.Id, "the gateway to start");
            Address = process.HasExited ? throw new Exception("The gateway exited: " + errors.Result) : new Uri(Published().Text("url"));
        }

        /// <summary>Runs a command that prints JSON.</summary>
        public Node Run(string arguments)
        {
            using var command = Launch(arguments);
            var errors = command.StandardError.ReadToEndAsync();
            var output = command.StandardOutput.ReadToEnd();
            return output != "" ? new Node(Json.ParseObject(output)) : throw new Exception(errors.Result);
        }

        /// <summary>Ends it without warning, so that its files stay behind.</summary>
        public void Kill()
        {
            if (!process.HasExited)
            {
                process.Kill();
                process.WaitForExit();
            }
        }

        public Reply Call(string tool, object arguments = null, string sessionId = null)
        {
            var parameters = (JsonObject)JsonTree.From(arguments ?? new JsonObject());
            var body = new JsonObject { ["tool"] = tool, ["parameters"] = parameters, ["confirm"] = true };
            if (sessionId != null)
            {
                body["sessionId"] = sessionId;
            }

            var reply = Execute(body);
            Coverage.Note(tool, parameters, reply);
            return reply;
        }

        /// <summary>Sends a whole request.</summary>
        public Reply Execute(object request)
        {
            var token = "Bearer " + File.ReadAllText(Path.Combine(Home, "caller.token")).Trim();
            var body = (JsonObject)JsonTree.From(request);
            return new Reply(http.Send(new Uri(Address, "v1/execute"), "Authorization", token, body, ReplyTimeoutMs).Body);
        }

        /// <summary>Installs the test plugin, whose tool probe.change makes the Editor calls that it is given.</summary>
        public void InstallProbe()
        {
            var file = Path.Combine(Directory.CreateDirectory(Path.Combine(Home, "plugins")).FullName, "probe.wasm");
            if (!File.Exists(file))
            {
                File.Copy(Path.Combine(Scratch.AddOnFolder, "../guest-tools/built/probe.wasm"), file);
            }
        }

        public Task<Reply> Begin(string tool, object arguments = null)
        {
            return Task.Factory.StartNew(() => Call(tool, arguments), TaskCreationOptions.LongRunning);
        }

        public void AwaitState(string state)
        {
            Check.Eventually(() => Sessions.Any(session => session["state"].Text == state), $"an Editor that is {state}");
        }

        public void Dispose()
        {
            http.Dispose();
            Kill();
        }

        Process Launch(string arguments)
        {
            var start = new ProcessStartInfo(Environment.GetEnvironmentVariable("SCENEGATE_BIN"), arguments)
            {
                WorkingDirectory = Home,
                UseShellExecute = false,
                RedirectStandardOutput = true,
                RedirectStandardError = true,
            };
            start.EnvironmentVariables["SCENEGATE_HOME"] = Home;
            start.EnvironmentVariables["OPENCLAW_CONFIG_DIR"] = Home;
            start.EnvironmentVariables["OPENCLAW_UNITY_ALLOW_DESTRUCTIVE"] = allowsChanges ? "1" : "0";
            return Process.Start(start);
        }
    }
}
