using System;
using System.Collections.Concurrent;
using System.IO;
using System.Linq;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>What the heartbeats say while the main thread stands still.</summary>
    static class BlockedEditorTests
    {
        [Test]
        static void TheCallThatHoldsTheMainThreadIsNamedEvenInABatch()
        {
            using var watched = new WatchedEditor();
            var commands = new[] { Command("game.change", new { id = 1, then = "dialog" }) };
            var batch = watched.Gateway.Begin("batch.execute", new { commands });
            Check.Eventually(() => watched.Editor.Count("change 1") == 1, "the call to start");

            var blocked = watched.NextReport();
            blocked["tool"].Is("game.change");
            blocked["isRunning"].Is(true);
            Check.Contains(blocked["likelyDialogs"][0].Text, "its code opened");
            watched.Editor.Native.Set("dialog", "OK");
            batch.Result.Succeeded();
        }

        [Test]
        static void AChangeThatHasJustFinishedIsNamedAndNotTheReadAfterIt()
        {
            using var watched = new WatchedEditor();
            var commands = new[] { Command("editor.refresh"), Command("app.getState") };
            watched.Gateway.Call("batch.execute", new { commands }).Succeeded();
            watched.Editor.MayTick.Reset();

            var blocked = watched.NextReport();
            blocked["tool"].Is("editor.refresh");
            blocked["isRunning"].Is(false);
            blocked["likelyDialogs"][0].Is("Script Updating Consent");
        }

        [Test]
        static void WithNoCallTheDialogsOfUnitysOwnRefreshAreNamed()
        {
            using var watched = new WatchedEditor();
            watched.Editor.MayTick.Reset();
            var blocked = watched.NextReport();
            Check.True(!blocked.Has("tool"), "no call");
            Check.Contains(blocked["likelyDialogs"].ToString(), "modified externally");
        }

        sealed class WatchedEditor : IDisposable
        {
            readonly ConcurrentQueue<string> traffic = new ConcurrentQueue<string>();
            readonly Relay relay;

            public WatchedEditor()
            {
                relay = new Relay(Gateway.Address.Port);
                relay.Passed += traffic.Enqueue;
                var home = Scratch.Folder("home");
                File.WriteAllText(Path.Combine(home, "gateway.json"), Json.Write(new { url = relay.Address }));
                Editor = EditorProcess.Connected(Gateway, native => native.UseFolders(home, Gateway.Home));
            }

            public Gateway Gateway { get; } = new Gateway();

            public EditorProcess Editor { get; }

            public Node NextReport()
            {
                var earlier = traffic.Count;
                string Find() => traffic.Skip(earlier).FirstOrDefault(text => text.Contains("\"blockedBy\""));
                Check.Eventually(() => Find() != null, "a heartbeat that says what blocks the Editor");
                return new Node(Json.ParseObject(Find().Substring(Find().IndexOf('{'))))["blockedBy"];
            }

            public void Dispose()
            {
                Editor.Dispose();
                relay.Dispose();
                Gateway.Dispose();
            }
        }
    }
}
