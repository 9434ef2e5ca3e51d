using UnityEditor;
using UnityEngine;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>The test plays the gateway, so that it can act between a run's changes.</summary>
    static class PluginRunTests
    {
        [Test]
        static void ARunThatNeverEndsIsOneStepAndHoldsNothingUp()
        {
            var editor = new Receiver();
            editor.Create("lost", 1, "A");
            editor.Create("lost", 2, "B");
            Check.Equal(1, Undo.StepCount);

            editor.Create("next", 1, "C");
            editor.RollBack("lost")["result"]["rolledBack"].Is(new int[0]);
            editor.RollBack("next")["result"]["rolledBack"].Is(new[] { 1 });
            Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
        }

        [Test]
        static void ARollbackSparesWhatTheUserMadeDuringTheRun()
        {
            var editor = new Receiver();
            editor.Create("run", 1, "A");
            Undo.IncrementCurrentGroup();
            Undo.RegisterCreatedObjectUndo(new GameObject("The user's"), "Create");
            Check.Contains(editor.Create("run", 3, "B")["warnings"][0].Text, "The Editor was used");

            editor.RollBack("run")["result"]["rolledBack"].Is(new[] { 3 });
            Check.Equal(new[] { "A", "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void ARollbackSparesADragThatStartsNoUndoGroup()
        {
            var dragged = new GameObject("Dragged").transform;
            var editor = new Receiver();
            editor.Create("run", 1, "A");
            Undo.RecordObject(dragged, "Move");
            dragged.position = new Vector3(5, 0, 0);

            var end = editor.RollBack("run");
            end["result"]["rolledBack"].Is(new int[0]);
            Check.Contains(end["warnings"][0].Text, "The Editor was used");
            Check.Equal(5, dragged.position.x);
        }

        [Test]
        static void ARunGoesOnAfterAReloadAndNamesOnlyWhatUndoRestored()
        {
            var editor = new Receiver();
            editor.Create("run", 1, "A");
            editor.Change("run", 2, "component.add", new { gameObject = "A", type = "Rigidbody" })["success"].Is(true);
            editor.Change("run", 3, "transform.setPosition", new { name = "A", x = 1 })["success"].Is(true);
            editor.Reload();
            editor.Change("run", 4, "asset.createFolder", new { path = "Assets/Kept" })["success"].Is(true);
            editor.Change("run", 5, "batch.execute", new { commands = new[] { Create("B"), Command("editor.recompile") } });
            editor.Change("run", 6, "batch.execute", new { commands = new[] { Create("C"), Failing } });

            editor.RollBack("run")["result"]["rolledBack"].Is(new[] { 1, 2, 3, 6 });
            Check.Equal(0, EditorTests.RootNames.Length);
        }

        [Test]
        static void ARollbackStopsAtASceneThatHasClosed()
        {
            var editor = new Receiver();
            editor.Create("run", 1, "Saved");
            editor.Change("run", 2, "scene.save", new { path = "Assets/First.unity" })["success"].Is(true);
            editor.Change("run", 3, "scene.create", new { path = "Assets/Second.unity", empty = true })["success"].Is(true);
            editor.Create("run", 4, "B");
            editor.RollBack("run")["result"]["rolledBack"].Is(new[] { 4 });
        }

        [Test]
        static void ARunCannotUndoAndACallerCannotEndIt()
        {
            var editor = new Receiver();
            editor.Create("run", 1, "A");
            editor.Change("run", 2, "editor.undo", new { })["code"].Is("invalid-arguments");
            editor.Send("run.end", new { rollBack = true }, null)["code"].Is("invalid-arguments");
            Check.Equal(new[] { "A" }, EditorTests.RootNames);
        }

        sealed class Receiver
        {
            readonly MemoryStore store = new MemoryStore();
            readonly Mailbox mailbox = new Mailbox();
            Dispatcher dispatcher;
            int calls;

            public Receiver() => Reload();

            public void Reload() => dispatcher = new Dispatcher(new EditorToolHost(), store, mailbox);

            public Node Create(string id, int step, string name) => Change(id, step, "gameobject.create", new { name });

            public Node Change(string id, int step, string tool, object arguments)
            {
                return Send(tool, arguments, new { id, name = "tidy.up", step });
            }

            public Node RollBack(string id) => Send("run.end", new { rollBack = true }, new { id, name = "tidy.up", ends = true });

            public Node Send(string tool, object arguments, object tag)
            {
                var call = new HeldCall
                {
                    Id = "call " + ++calls,
                    Tool = tool,
                    Arguments = Json.ParseObject(Json.Write(arguments)),
                    RunTag = (JsonObject)JsonTree.From(tag),
                    Deadline = long.MaxValue,
                };
                mailbox.Deliver(call);
                Calls.TickUntil(
                    () =>
                    {
                        dispatcher.Tick(holdChanges: false);
                        return call.Answer != null;
                    },
                    "an answer to " + tool);
                mailbox.Acknowledge(call);
                dispatcher.Tick(holdChanges: false);
                return new Node(JsonTree.From(call.Answer));
            }
        }
    }
}
