using System.IO;
using System.Threading.Tasks;
using UnityDouble;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    static class BatchTests
    {
        public static readonly object Failing = Command("gameobject.destroy", new { name = "Missing" });

        public static object Command(string tool, object arguments = null) => new { tool, @params = arguments ?? new JsonObject() };

        public static object Create(string name) => Command("gameobject.create", new { name });

        static object Nested(params object[] commands) => Command("batch.execute", new { commands });

        static Reply Execute(object request) => Calls.Finish(Task.Run(() => Calls.Gateway.Execute(request)));

        static string PlanIdOf(object request) => new Node(Execute(request).Succeeded().Body)["plan"]["id"].Text;

        [Test]
        static void ABatchIsOneUndoStep()
        {
            Calls.Ok("gameobject.create", new { name = "Before" });
            var batch = Calls.Ok("batch.execute", new { commands = new[] { Create("A"), Nested(Create("B")), Command("game.ping") } });
            batch["results"][2].Is(new { tool = "game.ping", success = true, result = "pong" });

            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: batch.execute" });
            Check.Equal(new[] { "Before" }, EditorTests.RootNames);
        }

        [Test]
        static void OnlyAnAppliedPlanCanUseTheObjectsThatItMakes()
        {
            var commands = new[]
            {
                Create("Twin"),
                Create("Twin"),
                Command("component.add", new { gameObject = "id:plan:2", type = "BoxCollider" }),
                Command("gameobject.duplicate", new { name = "id:plan:2", newName = "Copy" }),
                Command("gameobject.setParent", new { child = "id:plan:4", parent = "id:plan:1" }),
                Command("editor.setSelection", new { objects = new[] { "id:plan:4" } }),
            };
            var parameters = new { commands, atomic = true };
            Calls.Fails("batch.execute", parameters, "only that plan's later changes");
            Check.Equal(0, EditorTests.RootNames.Length);

            var planId = PlanIdOf(new { tool = "batch.execute", parameters, plan = true });
            var applied = Execute(new { tool = "batch.execute", parameters, planId, confirm = true }).Succeeded();
            var first = applied["results"][0]["result"]["id"].Text;
            var copy = Calls.Ok("gameobject.getData", new { name = first, depth = 1 })["children"][0];
            copy["name"].Is("Copy");
            copy["components"].Is(new[] { "Transform", "BoxCollider" });
            Check.Equal("Copy", Selection.activeObject.name);
            Check.Equal(1, Undo.StepCount);
        }

        [Test]
        static void AFailureStopsTheRestOnlyWhenAsked()
        {
            var all = Calls.Fails("batch.execute", new { commands = new[] { Failing, Create("A") } }, "Command 1 of 2");
            all["results"].Each("success").Is(new[] { false, true });
            Calls.Send("batch.execute", new { commands = new[] { Create("B"), Failing, Create("C") }, stopOnError = true })["executed"]
                .Is(2);
            Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
        }

        [Test]
        static void AnAtomicBatchRollsBackAndNamesWhatItCannot()
        {
            Calls.Ok("batch.execute", new { commands = new[] { Create("Before") }, atomic = true, stopOnError = true });
            var write = Command("script.write", new { path = "Assets/a.txt", content = "a" });
            var commands = new[] { Create("A"), Nested(write, Create("B")), Failing, Create("C") };

            var failure = Calls.Fails("batch.execute", new { commands, atomic = true }, "Undo cannot restore");
            failure["notRestored"].Is(new[] { "command 2 (batch.execute): command 1 (script.write): wrote Assets/a.txt" });
            Check.Equal(new[] { "Before" }, EditorTests.RootNames);
            Check.True(File.Exists("Assets/a.txt"), "the file still there");
        }

        [Test]
        static void ARollbackSparesWhatTheUserDidWhileTheBatchWaited()
        {
            var commands = new[] { Create("A"), Command("editor.recompile"), Create("B"), Failing };
            var batch = Calls.Gateway.Begin("batch.execute", new { commands, atomic = true });
            while (!EditorApplication.isCompiling && !batch.IsCompleted)
            {
                EditorDouble.Tick();
                EditorDouble.Native.WaitForSignal(10);
            }

            Undo.IncrementCurrentGroup();
            Undo.RegisterCreatedObjectUndo(new GameObject("The user's"), "Create");

            Check.Contains(Calls.Finish(batch)["notRestored"].ToString(), "command 1 (gameobject.create)");
            Check.Equal(new[] { "A", "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void ARollbackDoesNotClaimWhatWasSavedInASceneThatHasClosed()
        {
            var save = Command("scene.save", new { path = "Assets/First.unity" });
            var next = Command("scene.create", new { path = "Assets/Second.unity", empty = true });
            var commands = new[] { Create("Saved"), save, next, Create("B"), Failing };

            var failure = Calls.Fails("batch.execute", new { commands, atomic = true }, "Undo cannot restore");
            Check.Contains(failure["notRestored"].ToString(), "command 1 (gameobject.create)");
            Check.Equal(0, EditorTests.RootNames.Length);
        }

        [Test]
        static void UndoInsideABatchIsRefusedBeforeAnythingRuns()
        {
            var failure = Calls.Fails("batch.execute", new { commands = new[] { Create("A"), Command("editor.undo") } }, "outside it");
            Check.Equal("invalid-arguments", failure.Code);
            Check.Equal(0, EditorTests.RootNames.Length);
        }
    }
}
