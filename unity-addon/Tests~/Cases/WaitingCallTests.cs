using System;
using System.Threading.Tasks;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>The test steps a call itself, so that it can act between two ticks.</summary>
    static class WaitingCallTests
    {
        static readonly object Wait = Command("game.wait");

        [Test]
        static void ARollbackSparesAClickThatBeganWhileTheBatchWaited()
        {
            var batch = Stepped.Atomic(Create("A"), Wait, Failing);
            Undo.IncrementCurrentGroup();
            batch.Tick();
            Make("The user's");

            Check.Contains(batch.Release()["result"]["notRestored"].ToString(), "command 1 (gameobject.create)");
            Check.Equal(new[] { "A", "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void ARollbackSparesAClickThatBeganBeforeTheBatch()
        {
            GUIUtility.hotControl = 7;
            var batch = Stepped.Atomic(Create("A"), Wait, Failing);
            GUIUtility.hotControl = 0;
            Make("The user's");

            batch.Release();
            Check.Equal(new[] { "A", "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void ARunsRollbackSparesAClickThatBeganWhileAChangeWaited()
        {
            var change = new Stepped("game.wait", new { }, inRun: true);
            Undo.IncrementCurrentGroup();
            change.Tick();
            Make("The user's");

            change.Release();
            change.RollBackRun();
            Check.Equal(new[] { "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void AWaitingCallLeavesADragAsOneStep()
        {
            var dragged = new GameObject("Dragged").transform;
            foreach (var inRun in new[] { false, true })
            {
                Undo.ClearAll();
                var batch = new Stepped("batch.execute", new { commands = new[] { Create("A"), Wait } }, inRun);
                Undo.IncrementCurrentGroup();
                for (var x = 1; x <= 3; x++)
                {
                    Undo.RecordObject(dragged, "Move");
                    dragged.position = new Vector3(x, 0, 0);
                    batch.Tick();
                }

                batch.Release();
                Check.Equal(2, Undo.StepCount);
                Check.Equal("Move", Undo.GetCurrentGroupName());
            }
        }

        [Test]
        static void WhatAnInnerBatchDoesAfterAClickIsStillRolledBack()
        {
            var commands = new[] { Command("batch.execute", new { commands = new[] { Wait, Create("A") } }), Failing };
            var batch = Stepped.Atomic(commands);
            Undo.IncrementCurrentGroup();
            batch.Release();
            Check.Equal(0, EditorTests.RootNames.Length);

            var change = new Stepped("batch.execute", new { commands }, inRun: true);
            Undo.IncrementCurrentGroup();
            change.Release();
            change.RollBackRun();
            Check.Equal(0, EditorTests.RootNames.Length);
        }

        [Test]
        static void ASnippetThatCompiledDuringAClickIsAStepOfItsOwn()
        {
            var snippet = new Stepped("script.execute", new { code = "Undo.RegisterCreatedObjectUndo(new GameObject(\"Late\"), \"\");" });
            Undo.IncrementCurrentGroup();
            Make("The user's");

            snippet.Release()["success"].Is(true);
            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: script.execute" });
            Check.Equal(new[] { "The user's" }, EditorTests.RootNames);
        }

        [Test]
        static void AnAtomicBatchThatRunsOutOfTimeIsRolledBack()
        {
            foreach (var reloads in new[] { false, true })
            {
                var batch = Stepped.Atomic(Create("A"), Command("batch.execute", new { commands = new[] { Create("B"), Wait } }));
                if (reloads)
                {
                    batch.Reload();
                    Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
                }

                var answer = batch.Abandon();
                Check.Equal(0, EditorTests.RootNames.Length);
                answer["code"].Is("outcome-unknown");
                answer["result"]["results"].Each("success").Is(new[] { true, false });
                answer["result"]["notRestored"].Is(new[] { "command 2 (batch.execute): command 2 (game.wait)" });
            }
        }

        [Test]
        static void ABatchThatRunsOutOfTimeIsOneStepAndStartsNothingMore()
        {
            var batch = new Stepped("batch.execute", new { commands = new[] { Create("A"), Create("B"), Wait, Create("C") } });
            var answer = batch.Abandon();
            Check.Equal(1, Undo.StepCount);
            Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
            answer["result"]["executed"].Is(3);
        }

        [Test]
        static void ASnippetThatRanOutOfTimeCompilingLeavesNothingToRestore()
        {
            var batch = Stepped.Atomic(Create("A"), Command("script.execute", new { code = "\"never run\"" }));
            batch.Abandon()["result"]["notRestored"].Is(new string[0]);
        }

        [Test]
        static void ARollbackStopsAtASceneThatProjectCodeClosed()
        {
            var batch = Stepped.Atomic(Create("A"), Command("game.newScene"), Wait, Failing);
            Check.Contains(batch.Release()["result"]["notRestored"].ToString(), "command 1 (gameobject.create)");

            var change = new Stepped("gameobject.create", new { name = "A" }, inRun: true);
            change.Start("game.newScene", new { });
            change.RollBackRun().Is(new int[0]);
        }

        [Test]
        static void ARollbackStopsAtASceneOrPrefabModeThatClosedBetweenTicks()
        {
            Calls.Ok("gameobject.create", new { name = "Crate" });
            Calls.Ok("prefab.create", new { source = "Crate", path = "Assets/Crate.prefab" });
            Calls.Ok("prefab.open", new { path = "Assets/Crate.prefab" });
            foreach (var close in new Action[] { StageUtility.GoToMainStage, NewScene })
            {
                var change = new Stepped("gameobject.create", new { name = "A" }, inRun: true);
                PrefabStageUtility.GetCurrentPrefabStage()?.ClearDirtiness();
                close();
                change.RollBackRun().Is(new int[0]);
            }
        }

        [Test]
        static void ARollbackGoesPastAPreviewSceneThatClosed()
        {
            var change = new Stepped("gameobject.create", new { name = "A" }, inRun: true);
            EditorSceneManager.ClosePreviewScene(EditorSceneManager.NewPreviewScene());
            change.RollBackRun().Is(new[] { 1 });
        }

        static void Make(string name) => Undo.RegisterCreatedObjectUndo(new GameObject(name), "Create");

        static void NewScene() => EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);

        /// <summary>A call that has had its first tick. Its game.wait lasts until <see cref="Release"/>.</summary>
        sealed class Stepped
        {
            readonly EditorToolHost host = new EditorToolHost();
            readonly TaskCompletionSource<object> released = new TaskCompletionSource<object>();
            readonly JsonObject tag = new JsonObject { ["id"] = "run", ["name"] = "tidy.up" };
            readonly PluginRun pluginRun;
            ToolRun run;
            Outcome outcome;

            public Stepped(string tool, object arguments, bool inRun = false)
            {
                host.BuiltIn.Lasting("game.wait", call => TaskResult.Then(released.Task, value => value));
                host.BuiltIn.Lasting("game.newScene", call =>
                {
                    NewScene();
                    return true;
                });
                pluginRun = inRun ? new PluginRun(host, new MemoryStore()) : null;
                Start(tool, arguments);
            }

            public static Stepped Atomic(params object[] commands) => new Stepped("batch.execute", new { commands, atomic = true });

            public void Start(string tool, object arguments)
            {
                run = new ToolRun(host, new ToolCall(tool, Json.ParseObject(Json.Write(arguments))));
                tag["step"] = tag.Whole("step") + 1;
                pluginRun?.Admit(tag, run.Call);
                Tick();
            }

            public bool Tick() => (outcome = pluginRun == null ? run.Step() : pluginRun.Step(tag, run, run.Step)) != null;

            public void Reload()
            {
                run.Dispose();
                run = new ToolRun(host, Json.ParseObject(run.Save().ToString()));
            }

            public Node Release()
            {
                released.SetResult(true);
                Calls.TickUntil(Tick, "the call to finish");
                return Read(outcome);
            }

            public Node Abandon() => Read(run.Abandon());

            public Node RollBackRun() => Read(pluginRun.End(tag, rollBack: true))["result"]["rolledBack"];

            static Node Read(Outcome outcome) => new Node(JsonTree.From(outcome.AddTo(new JsonObject())));
        }
    }
}
