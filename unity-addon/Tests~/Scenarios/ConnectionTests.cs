using System;
using System.IO;
using System.Linq;
using System.Net;
using UnityEditor;

namespace Scenegate.Tests
{
    static class ConnectionTests
    {
        static void AwaitProblem(EditorProcess editor, string part)
        {
            Check.Eventually(() => editor.Ask(() => AddOn.Instance.Connection.Problem).Contains(part), $"a problem with \"{part}\"");
        }

        [Test]
        static void ARestartedGatewayIsFoundAtItsNewPortWithItsNewToken()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            gateway.Kill();
            Check.Eventually(() => editor.SessionId == null, "the loss to be noticed");

            gateway.Start();
            gateway.AwaitState("ready");
            gateway.Call("game.ping").Succeeded().Is("pong");
        }

        [Test]
        static void WhatKeepsItFromConnectingIsNamedUntilItIsMended()
        {
            using var gateway = new Gateway();
            var home = Scratch.Folder("home");
            using var editor = new EditorProcess(gateway, native => native.UseFolders(home, home));
            AwaitProblem(editor, "scenegate serve");

            File.WriteAllText(Path.Combine(home, "gateway.json"), Json.Write(new { url = "file:///nowhere" }));
            AwaitProblem(editor, "must give a url on http://127.0.0.1");
            File.WriteAllText(Path.Combine(home, "gateway.json"), Json.Write(new { url = $"http://localhost:{gateway.Address.Port}" }));
            AwaitProblem(editor, "refused the token");

            var token = File.ReadAllText(Path.Combine(gateway.Home, "unity-bridge.token"));
            File.WriteAllText(Path.Combine(home, "unity-bridge.token"), token + "\r\n", System.Text.Encoding.UTF8);
            Check.Eventually(
                () => editor.Ask(() => AddOn.Instance.Connection.Address?.Host) == "127.0.0.1", "a connection to the literal address");
        }

        [Test]
        static void AProxyIsNeverUsed()
        {
            using var gateway = new Gateway();
            using var proxy = new Relay(gateway.Address.Port);
            using var editor = EditorProcess.Connected(gateway, native => native.Set("proxy", proxy.Address));
            editor.Ask(() =>
            {
                WebRequest.DefaultWebProxy = new ProxyForEverything(new Uri(EditorPrefs.GetString("proxy", "")));
                AddOn.Instance.ApplySettings();
                return null;
            });

            gateway.Call("game.ping").Succeeded();
            Check.Equal(0, proxy.Connections);
        }

        [Test]
        static void ABlockedEditorSaysSoAndNeverRunsACallThatExpired()
        {
            using var gateway = new Gateway(timeoutMs: 2000);
            using var editor = EditorProcess.Connected(gateway);
            editor.MayTick.Reset();
            gateway.AwaitState("blocked");

            // The first reaches the add-on, so the gateway cannot know its fate. The second stays in the queue.
            gateway.Call("game.change", new { id = 1 }).Failed("perhaps by a dialog");
            Check.Equal("timeout", gateway.Call("game.change", new { id = 2 }).Code);
            editor.MayTick.Set();
            gateway.Call("game.change", new { id = 3 }).Succeeded();
            Check.Equal(new[] { "loaded", "change 3" }, editor.Native.Events);
        }

        [Test]
        static void ACallThatNeverEndsIsGivenUpAndHoldsUpNoOther()
        {
            using var gateway = new Gateway(timeoutMs: 3000);
            using var editor = EditorProcess.Connected(gateway);
            var endless = gateway.Begin("game.change", new { id = 1, then = "hang" });
            Check.Eventually(() => editor.Count("change 1") == 1, "the call to start");

            gateway.Call("game.change", new { id = 2 }).Succeeded();
            Check.Equal("outcome-unknown", endless.Result.Code);
            Check.Equal(null, editor.Ask(() => AddOn.Instance.Dispatcher.RunningTools.FirstOrDefault()));
        }

        [Test]
        static void ImportWorkersAndBatchModeDoNotStart()
        {
            using var gateway = new Gateway();
            using var worker = new EditorProcess(gateway, native => native.IsImportWorker = true);
            using var build = new EditorProcess(gateway, native => native.IsBatchMode = true);
            Check.Equal(null, worker.Ask(() => AddOn.Instance?.ToString()));
            Check.Equal(null, build.Ask(() => AddOn.Instance?.ToString()));
        }

        [Test]
        static void TheStandaloneProfilerDoesNotStart()
        {
            using var gateway = new Gateway();
            using var profiler = new EditorProcess(gateway, native => native.IsSecondaryProcess = true);
            Check.Equal(null, profiler.Ask(() => AddOn.Instance?.ToString()));
        }

        [Test]
        static void ACustomToolIsGatedAndTheWindowSaysSo()
        {
            using var gateway = new Gateway(allowsChanges: false);
            using var editor = EditorProcess.Connected(gateway);
            Check.Equal("refused", gateway.Call("game.change", new { id = 1 }).Code);
            Check.Equal(0, editor.Count("change 1"));
            Check.Contains(editor.Ask(() => EditorWindow.GetWindow(typeof(StatusWindow)).Draw()), "Changes are blocked");
        }

        [Test]
        static void TurningItOffOrQuittingEndsTheSession()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            EditorProcess.Connected(gateway).Dispose();
            Check.Eventually(() => gateway.Sessions.Count == 1, "the closed Editor to be gone");

            editor.Ask(() =>
            {
                EditorGUILayout.Entered["Connect this project"] = false;
                return EditorWindow.GetWindow(typeof(StatusWindow)).Draw();
            });
            Check.Eventually(() => gateway.Sessions.Count == 0, "the session to end");
            editor.Reload();
            Check.Contains(editor.Ask(() => EditorWindow.GetWindow(typeof(StatusWindow)).Draw()), "Turned off");
        }

        sealed class ProxyForEverything : IWebProxy
        {
            readonly Uri address;

            public ProxyForEverything(Uri address) => this.address = address;

            public ICredentials Credentials { get; set; }

            public Uri GetProxy(Uri destination) => address;

            public bool IsBypassed(Uri host) => false;
        }
    }
}
