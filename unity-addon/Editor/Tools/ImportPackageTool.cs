using System.IO;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Imports a .unitypackage. The gateway has checked where it lies, and where its entries point.</summary>
    static class ImportPackageTool
    {
        const string OutcomeKey = "packageImport";
        const string Completed = "completed";

        public static void Register(ToolRegistry tools) => tools.Job("asset.importPackage", Start, Poll);

        /// <summary>Call at each load: a package's scripts can reload the Editor before Unity says that it is done.</summary>
        public static void Listen()
        {
            AssetDatabase.importPackageCompleted += name => SessionStore.Instance[OutcomeKey] = Completed;
            AssetDatabase.importPackageCancelled += name => SessionStore.Instance[OutcomeKey] = "it was cancelled";
            AssetDatabase.importPackageFailed += (name, error) => SessionStore.Instance[OutcomeKey] = $"Unity said: {error}";
        }

        static object Start(ToolCall call)
        {
            var path = call.Args.RequiredString("path");
            if (!File.Exists(FileOf(path)))
            {
                throw new ToolException($"The Editor sees no file at {path}. Put the package in the project's folder.");
            }

            if (EditorApplication.isPlaying)
            {
                throw new ToolException("A package cannot be imported in Play mode. Call app.stop first.");
            }

            // The package may overwrite an open scene.
            Project.RequireSavedScenes();
            return null;
        }

        static object Poll(ToolCall call)
        {
            var path = call.Args.RequiredString("path");
            if (!RefreshGuard.RunOnce(call, $"{path} was not imported", () => Import(FileOf(path))))
            {
                return null;
            }

            var outcome = SessionStore.Instance[OutcomeKey];
            if (string.IsNullOrEmpty(outcome))
            {
                CompileWatcher.ExpectWork();
                return null;
            }

            return outcome == Completed
                ? CompileWatcher.Await(call, $"{path} was imported, but not compiled", new { success = true, path })
                : throw new ToolException($"The import of {path} did not finish, and may have written some files: {outcome}");
        }

        static string FileOf(string path) => Project.PathOf(path.Replace('\\', '/'));

        static void Import(string file)
        {
            SessionStore.Instance[OutcomeKey] = "";
#if UNITY_6000_7_OR_NEWER
            UnityEditor.AssetPackage.Package.Import(file, false);
#else
#pragma warning disable CS0618 // Obsolete from the middle of 6000.6's alphas.
            AssetDatabase.ImportPackage(file, false);
#pragma warning restore CS0618
#endif
        }
    }
}
