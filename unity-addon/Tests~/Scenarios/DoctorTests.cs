using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace Scenegate.Tests
{
    /// <summary>`scenegate doctor --editor`, against the add-on.</summary>
    static class DoctorTests
    {
        const string Town = "Assets/Town.unity";

        static string Furnish()
        {
            Samples.Object("House");
            EditorSceneManager.SaveScene(SceneManager.GetActiveScene(), Town);

            // The double's scenes, unlike Unity's, end with the reload that closes the trial.
            AssemblyReloadEvents.beforeAssemblyReload += () => SessionState.SetString(Town, Roots());
            return null;
        }

        static string Roots() => string.Join(", ", SceneManager.GetActiveScene().GetRootGameObjects().Select(root => root.name));

        [Test]
        static void EveryCallOfTheTrialPassesAndTheProjectIsLeftAsItWas()
        {
            using var gateway = new Gateway();
            using var editor = EditorProcess.Connected(gateway);
            editor.Ask(Furnish);
            string[] Files() => Directory.GetFileSystemEntries(Path.Combine(editor.Native.ProjectPath, "Assets"));
            var before = Files();

            var checks = gateway.Run("doctor --editor --confirm --json")["checks"].Items;

            // The double's scene files are not Unity's YAML, so they cannot be compared.
            var others = checks.Where(row => row["outcome"].Text != "ok" && row["subject"].Text != Town);
            Check.Equal("", string.Join("\n", others.Select(row => row["subject"].Text + ": " + row["message"].Text)));
            Check.True(checks.Any(row => row["subject"].Text == "prefab.revert"), "the trial to reach its last calls");
            Check.Equal(before, Files());
            Check.Equal(2, editor.Loads);
            Check.Equal("House", editor.Ask(() => SessionState.GetString(Town, null)));
        }
    }
}
