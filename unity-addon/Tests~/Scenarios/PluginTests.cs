using System.Linq;
using System.Threading.Tasks;
using UnityEditor;
using UnityEngine;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>A real plugin in the real gateway.</summary>
    static class PluginTests
    {
        static readonly object Fail = new { @do = "fail" };

        static Reply Execute(object request)
        {
            Calls.Gateway.InstallProbe();
            return Calls.Finish(Task.Run(() => Calls.Gateway.Execute(request)));
        }

        static Reply Run(object parameters) => Execute(new { tool = "probe.change", parameters, confirm = true });

        [Test]
        static void APluginsRunIsOneUndoStep()
        {
            Calls.Ok("gameobject.create", new { name = "Before" });
            var batch = Command("batch.execute", new { commands = new[] { Create("B") } });
            Run(new { calls = new[] { Create("A"), Command("scene.getActive"), batch, Create("C") } }).Succeeded();
            Check.Equal(new[] { "Before", "A", "B", "C" }, EditorTests.RootNames);

            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: probe.change" });
            Check.Equal(new[] { "Before" }, EditorTests.RootNames);
        }

        [Test]
        static void APluginThatFailsIsRolledBack()
        {
            Calls.Ok("gameobject.create", new { name = "Before" });
            OpenClaw.Unity.OpenClawCustomTools.Register("mygame.getScore", "Undo knows nothing of it.", arguments => 7);
            var calls = new[] { Create("A"), Command("scene.getActive"), Command("mygame.getScore"), Create("B") };
            var failure = Run(new { calls, then = Fail }).Failed("");
            OpenClaw.Unity.OpenClawCustomTools.Unregister("mygame.getScore");

            var changes = new Node(failure.Body)["changes"];
            changes.Each("tool").Is(new[] { "gameobject.create", "mygame.getScore", "gameobject.create" });
            changes.Each("rolledBack").Is(new[] { true, false, true });
            Check.Equal(new[] { "Before" }, EditorTests.RootNames);
            Check.Equal(1, Undo.StepCount);
        }

        [Test]
        static void APluginsPlanIsAppliedAsOneUndoStep()
        {
            var parameters = new { calls = new[] { Create("A"), Create("B") } };
            var planId = Plan(parameters);
            Check.Equal(0, EditorTests.RootNames.Length);

            Execute(new { tool = "probe.change", parameters, planId, confirm = true }).Succeeded();
            Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
            Check.Equal(1, Undo.StepCount);
        }

        [Test]
        static void APluginsPlanConfiguresWhatItCreatesAndAnswersWithRealIds()
        {
            var child = Command("gameobject.create", new { name = "Child", parent = "id:plan:1" });
            var parameters = new { calls = new[] { Create("A"), child } };
            var applied = Execute(new { tool = "probe.change", parameters, planId = Plan(parameters), confirm = true }).Succeeded();
            applied[1]["ok"]["path"].Is("A/Child");
            applied[1]["ok"]["id"].Is(Calls.Ok("gameobject.getData", new { name = "A/Child" })["id"].Text);
        }

        [Test]
        static void APluginsPlanThatFailsHalfWayLeavesTheSceneAsItWas()
        {
            var parent = new GameObject("Parent");
            var child = Command("gameobject.create", new { name = "Child", parent = "Parent" });
            var parameters = new { calls = new[] { Create("A"), Create("B"), child, Create("C") } };
            var planId = Plan(parameters);
            parent.name = "Renamed";

            var failure = Execute(new { tool = "probe.change", parameters, planId, confirm = true }).Failed("rolled back");
            failure["results"].Each("success").Is(new[] { true, true, false });
            Check.Equal(new[] { "Renamed" }, EditorTests.RootNames);
            Check.Equal(0, Undo.StepCount);
        }

        [Test]
        static void TheCatalogueKnowsWhatUndoRestores()
        {
            var tools = new EditorToolHost().BuiltIn;
            var undoable = tools.Names.Where(name => tools.Find(name).Effect == ToolEffect.Undoable);
            var flagged = Coverage.Catalogue.Where(tool => tool.Flag("undoable")).Select(tool => tool.Text("name"));
            Check.Equal(undoable.OrderBy(name => name), flagged.OrderBy(name => name));
        }

        static string Plan(object parameters)
        {
            var plan = new Node(Execute(new { tool = "probe.change", parameters, plan = true }).Succeeded().Body)["plan"];
            Check.True(plan["changes"].Items.All(change => change["undoable"].Raw is true), "changes that Undo restores");
            return plan["id"].Text;
        }
    }
}
