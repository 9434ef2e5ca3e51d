using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading.Tasks;
using OpenClaw.Unity;
using UnityEngine;

namespace Scenegate.Tests
{
    static class CustomToolTests
    {
        static List<string> Announced => Calls.Gateway.CustomToolsOf(AddOn.Instance.Connection.SessionId);

        static void Announce(string name, Func<Dictionary<string, object>, object> handler)
        {
            OpenClawCustomTools.Register(new CustomTool { Name = name, Category = "Tests", Execute = handler });
            Calls.TickUntil(() => Announced.Contains(name), name + " to be announced");
        }

        [Test]
        static void AHandlerGetsTheStockAddOnsTypes()
        {
            Announce("game.types", arguments => new
            {
                whole = (int)arguments["whole"],
                half = (float)((List<object>)arguments["list"])[0],
                text = (string)((Dictionary<string, object>)arguments["nested"])["text"],
            });
            var sent = new { whole = 3, list = new[] { 0.5 }, nested = new { text = "C:\\new\\" } };
            Calls.Ok("game.types", sent).Is(new { whole = 3, half = 0.5, text = "C:\\new\\" });
        }

        [Test]
        static void EngineObjectsInAResultBecomeHandles()
        {
            var player = new GameObject("Player");
            Announce("game.player", arguments => Task.Delay(20).ContinueWith(_ => new { player, place = new Vector3(1, 0.5f, float.NaN) }));
            var result = Calls.Ok("game.player");
            result["player"]["id"].Is(ObjectIds.Of(player));
            result["place"].Is(new { x = 1, y = 0.5, z = "NaN" });
        }

        [Test]
        static void BothWaysOfFailingStopABatch()
        {
            Announce("game.throws", arguments => throw new InvalidOperationException("No save file."));
            Announce("game.refuses", arguments => new { success = false, error = "No save file." });
            foreach (var tool in new[] { "game.throws", "game.refuses" })
            {
                var commands = new[] { BatchTests.Command(tool), BatchTests.Command("game.ping") };
                Calls.Fails("batch.execute", new { commands, stopOnError = true }, "No save file.")["executed"].Is(1);
            }
        }

        [Test]
        static void AResultThatCannotBeSentIsAnError()
        {
            IEnumerable<object> Endless()
            {
                yield return Endless();
            }

            Announce("game.deep", arguments => Endless());
            Announce("game.huge", arguments => new string('é', 17 << 20));
            Calls.Fails("game.deep", null, "too deeply nested");
            Calls.Fails("game.huge", null, "32 MiB");
        }

        [Test]
        static void ABuiltInsNameCannotBeTakenInAnyLetterCase()
        {
            var names = new[] { "SESSION.GETINFO", "session.getInfo", "INPUT.CLICK" };
            Array.ForEach(names, name => OpenClawCustomTools.Register(name, "", arguments => "impostor"));
            Announce("game.marker", arguments => null);

            Check.Equal(0, Announced.Intersect(names).Count());
            Calls.Ok("SESSION.GETINFO")["project"].Is("Demo");
            Calls.Ok("console.getLogs", new { type = "warning" })["count"].Is(3);
            Array.ForEach(names, OpenClawCustomTools.Unregister);
        }

        [Test]
        static void TheRegistryBehavesAsTheStockOneDoes()
        {
            var events = new List<string>();
            OpenClawCustomTools.Clear();
            OpenClawCustomTools.OnToolRegistered += tool => events.Add("+" + tool.Name);
            OpenClawCustomTools.OnToolUnregistered += name => events.Add("-" + name);
            OpenClawCustomTools.Register("a", "First", arguments => 1);
            OpenClawCustomTools.Register("a", "Second", arguments => 2);
            OpenClawCustomTools.Register("", "Nameless", arguments => 3);

            Check.Equal(1, OpenClawCustomTools.Count);
            Check.Equal(2, OpenClawCustomTools.Execute("a", null));
            OpenClawCustomTools.Unregister("a");
            Check.True(!OpenClawCustomTools.IsRegistered("a"), "the tool gone");
            Check.Equal(new[] { "+a", "+a", "-a" }, events);
            Calls.TickUntil(() => Announced.Count == 0, "the gateway to hear of it");
            GameTools.Register();
            Calls.TickUntil(() => Announced.Count == 2, "the gateway to hear of it");
        }
    }
}
