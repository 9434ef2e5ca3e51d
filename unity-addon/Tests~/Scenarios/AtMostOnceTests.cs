using System;
using System.IO;
using System.Linq;
using System.Threading.Tasks;

namespace Scenegate.Tests
{
    static class AtMostOnceTests
    {
        const int Changes = 1000;
        const int Callers = 4;

        [Test]
        static void OfAThousandChangesAmidReloadsAndLostPacketsEachRunsOnceAndIsAnswered()
        {
            using var gateway = new Gateway();
            using var relay = new Relay(gateway.Address.Port, cutsOneIn: 100);
            var home = Scratch.Folder("home");
            File.WriteAllText(Path.Combine(home, "gateway.json"), Json.Write(new { url = relay.Address }));
            using var editor = EditorProcess.Connected(gateway, native => native.UseFolders(home, gateway.Home));

            // A reload comes as the call is sent, after it has run, or while it runs.
            var random = new Random(1);
            var moments = new[] { "sent", "reload", "cut" };
            var plan = Enumerable.Range(0, Changes).Select(_ => moments.ElementAtOrDefault(random.Next(60))).ToArray();
            var replies = new Reply[Changes];
            void Send(int id)
            {
                editor.ReloadsWithoutNotice = id % 4 == 0;
                if (plan[id] == "sent")
                {
                    editor.Native.RequestReload();
                }

                replies[id] = gateway.Call("game.change", new { id, then = plan[id] });
            }

            Parallel.For(0, Changes, new ParallelOptions { MaxDegreeOfParallelism = Callers }, Send);

            var runs = editor.Native.Events.ToLookup(happening => happening);
            for (var id = 0; id < Changes; id++)
            {
                Check.True(
                    runs["change " + id].Count() == 1, $"change {id} to run once, not {runs["change " + id].Count()} times: {replies[id].Body}");
                if (plan[id] == "cut")
                {
                    Check.Equal("outcome-unknown", replies[id].Failed("had started when the Editor reloaded").Code);
                }
                else
                {
                    replies[id].Succeeded()["id"].Is(id);
                }
            }

            Check.True(editor.Loads > 30 && relay.Cuts > 20, $"many reloads and cuts, not {editor.Loads} and {relay.Cuts}");
            Console.WriteLine($"{Changes} changes ran once each, through {editor.Loads - 1} reloads and {relay.Cuts} cut connections");
        }

        [Test]
        static void ACallThatIsDeliveredAgainDoesNotRunAgain()
        {
            var store = new MemoryStore();
            JsonObject DeliverToANewDomain()
            {
                var mailbox = new Mailbox();
                var dispatcher = new Dispatcher(new EditorToolHost(), store, mailbox);
                var call = new HeldCall { Id = "same", Tool = "gameobject.create", Deadline = long.MaxValue };
                mailbox.Deliver(call);
                dispatcher.Tick(holdChanges: false);
                mailbox.Acknowledge(call);
                dispatcher.Tick(holdChanges: false);
                return call.Answer;
            }

            Check.Equal(true, DeliverToANewDomain()["success"]);
            Check.Equal("outcome-unknown", DeliverToANewDomain()["code"]);
            Check.Equal(1, EditorTests.RootNames.Length);
            Check.Equal(null, store["call.same"]);
        }
    }
}
