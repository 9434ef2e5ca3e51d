using System;
using System.Collections;
using System.IO;
using System.Linq;
using System.Reflection;
using NUnit.Framework;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.TestTools;

namespace Scenegate.SelfTests
{
    /// <summary>
    /// Checks what the add-on assumes of a real Editor. It needs no gateway, and works in a new scene and a folder of its own.
    /// It is compiled only with SCENEGATE_SELF_TESTS, because any filter on names that matches an explicit test runs it.
    /// </summary>
    [Explicit("Run these by selecting them; they are not part of the project's own tests.")]
    [Category("scenegate")]
    public class SelfTest
    {
        readonly EditorToolHost host = new EditorToolHost { ServesTests = true };
        string folder;

        [SetUp]
        public void OpenAnEmptyScene()
        {
            EditorSceneManager.NewScene(NewSceneSetup.EmptyScene, NewSceneMode.Single);
            folder = "Assets/ScenegateSelfTest" + Guid.NewGuid().ToString("N");
        }

        [TearDown]
        public void DeleteTheFolder()
        {
            if (AssetDatabase.IsValidFolder(folder))
            {
                AssetDatabase.DeleteAsset(folder);
            }
        }

        [Test]
        public void TheEditorCanBeWokenFromAnotherThread()
        {
            Assert.IsNotNull(
                typeof(EditorApplication).GetMethod("SignalTick", BindingFlags.Static | BindingFlags.Public | BindingFlags.NonPublic));
        }

        [Test]
        public void TheInternalsThatTheAddOnReadsAreThere()
        {
            Assert.AreEqual(true, TestJobs.AnyIsRunning());
            Assert.IsNotNull(ConsoleEntries.ReadErrors());
        }

        [Test]
        public void EachChangeIsOneNamedUndoStep()
        {
            Call("gameobject.create", new { name = "Probe" });
            Call("transform.setPosition", new { name = "Probe", x = 1.5, y = 0, z = 0 });

            Assert.AreEqual("scenegate: transform.setPosition", Call("editor.undo").Items<string>("names").Single());
            Assert.AreEqual(0f, ObjectFinder.ForChange("Probe").transform.position.x);
            Call("editor.redo");
            Assert.AreEqual(1.5f, ObjectFinder.ForChange("Probe").transform.position.x);
        }

        [Test]
        public void ABatchIsOneStepAndAnAtomicOneRollsBack()
        {
            var create = new { tool = "gameobject.create", @params = new { name = "Probe" } };
            var fail = new { tool = "gameobject.destroy", @params = new { name = "Missing" } };
            Call("batch.execute", new { commands = new[] { create, create } });
            Assert.AreEqual(false, Start("batch.execute", new { commands = new[] { create, fail }, atomic = true }).Step().Success);
            Assert.AreEqual(2, SceneScope.OpenScenes().Single().rootCount);

            Call("editor.undo");
            Assert.AreEqual(0, SceneScope.OpenScenes().Single().rootCount);
        }

        [Test]
        public void AnInactiveObjectIsFoundByItsIdAndItsFieldsAreSet()
        {
            var probe = new GameObject("Probe");
            var light = probe.AddComponent(typeof(Light));
            probe.SetActive(false);

            Call("component.set", new { gameObject = ObjectIds.Of(probe), type = "Light", field = "color", value = "#FF0000" });
            Assert.AreEqual(new Color(1, 0, 0, 1), ((Light)light).color);
        }

        [Test]
        public void AMaterialAndAPrefabAreSaved()
        {
            Call("gameobject.create", new { name = "Probe", primitive = "Cube" });
            Call("material.create", new { name = "Red", path = folder + "/Red.mat" });
            Call("prefab.create", new { source = "Probe", path = folder + "/Probe.prefab" });

            Assert.AreEqual(true, File.Exists(folder + "/Red.mat"));
            Assert.AreEqual(true, File.Exists(folder + "/Probe.prefab"));
        }

        [Test]
        public void TheConsoleIsCaptured()
        {
            var since = Call("console.getLogs").Text("cursor");
            Call("debug.log", new { message = "self-test" });
            Assert.AreEqual("[scenegate] self-test", Call("console.getLogs", new { since }).Items<JsonObject>("logs").Last().Text("msg"));
        }

        [UnityTest]
        public IEnumerator CodeIsCompiledByTheEditorsCompiler()
        {
            using var run = Start("script.execute", new { code = "await Task.Yield(); Application.unityVersion" });
            Outcome outcome;
            while ((outcome = run.Step()) == null)
            {
                yield return null;
            }

            Assert.AreEqual(Application.unityVersion, ResultOf(outcome).Text("result"));
        }

        static JsonObject ResultOf(Outcome outcome)
        {
            Assert.AreEqual(null, outcome.Error);
            return (JsonObject)outcome.Result;
        }

        ToolRun Start(string tool, object arguments) => new ToolRun(host, new ToolCall(tool, (JsonObject)JsonTree.From(arguments)));

        JsonObject Call(string tool, object arguments = null) => ResultOf(Start(tool, arguments).Step());
    }
}
