using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.SceneManagement;
using static Scenegate.Tests.BatchTests;

namespace Scenegate.Tests
{
    /// <summary>A confined agent, through the real gateway.</summary>
    static class ProfileTests
    {
        const string Car = "Assets/Sandbox/Car.prefab";
        const string Town = "Assets/Town.unity";

        const string Builder = @"
            default_profile = 'builder'

            [profiles.builder]
            changes = 'allow'
            write_paths = ['Assets/Sandbox/**']
            allow = ['game.change']";

        static readonly object DestroyHouse = Command("gameobject.destroy", new { name = "House" });

        static string Furnish()
        {
            Samples.Prefab(Car);
            Samples.Object("House");
            EditorSceneManager.SaveScene(SceneManager.GetActiveScene(), Town);
            return null;
        }

        static void IsDenied(Reply reply)
        {
            Check.Contains(reply.Failed(Town).Error, "assets/sandbox/**");
            Check.Equal("refused", reply.Code);
            new Node(reply.Body)["gate"]["reason"].Is("profile-denied");
        }

        [Test]
        static void AConfinedAgentChangesAPrefabInItsFolderAndNoSceneOutside()
        {
            using var gateway = new Gateway(config: Builder);
            using var editor = EditorProcess.Connected(gateway);
            editor.Ask(Furnish);

            gateway.Call("prefab.open", new { name = "Car" }).Succeeded();
            gateway.Call("gameobject.create", new { name = "Door" }).Succeeded();
            gateway.Call("prefab.close").Succeeded();
            Check.Equal("Door", editor.Ask(() => AssetDatabase.LoadAssetAtPath<GameObject>(Car).transform.GetChild(1).name));

            IsDenied(gateway.Call("gameobject.destroy", new { name = "House" }));
            IsDenied(gateway.Call("prefab.instantiate", new { path = Car }));
            IsDenied(gateway.Call("scene.saveAll"));
            gateway.Call("batch.execute", new { commands = new[] { DestroyHouse } }).Failed(Town)["results"][0]["code"].Is("refused");
            gateway.Call("debug.hierarchy").Succeeded().Is("▶ House\n");
            gateway.Call("scene.getActive").Succeeded()["isDirty"].Is(false);
        }

        [Test]
        static void ABatchStaysConfinedAfterAReload()
        {
            using var gateway = new Gateway(config: Builder);
            using var editor = EditorProcess.Connected(gateway);
            var commands = new[] { Command("game.change", new { id = 1, then = "cut" }), Create("A") };
            var batch = gateway.Call("batch.execute", new { commands });
            batch["results"].Each("code").Is(new[] { "outcome-unknown", "refused" });
            Check.Equal(2, editor.Loads);
        }

        [Test]
        static void APluginsRunIsConfinedToo()
        {
            using var gateway = new Gateway(config: Builder);
            using var editor = EditorProcess.Connected(gateway);
            editor.Ask(Furnish);
            gateway.InstallProbe();
            var reply = gateway.Execute(new { tool = "probe.change", parameters = new { calls = new[] { Create("A") } }, confirm = true });
            Check.Contains(reply.Body.ToString(), Town);
            gateway.Call("debug.hierarchy").Succeeded().Is("▶ House\n");
        }
    }
}
