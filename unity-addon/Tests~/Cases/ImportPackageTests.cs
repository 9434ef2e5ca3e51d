using System.Diagnostics;
using System.IO;

namespace Scenegate.Tests
{
    static class ImportPackageTests
    {
        /// <summary>Writes Props.unitypackage, with one asset, into a project's folder.</summary>
        public static object Pack(string project, string pathname, string content)
        {
            var asset = Directory.CreateDirectory($"{project}/Temp/packing/{new string('a', 32)}");
            File.WriteAllText($"{asset.FullName}/pathname", pathname);
            File.WriteAllText($"{asset.FullName}/asset", content);
            using var tar = Process.Start("tar", $"-czf \"{project}/Props.unitypackage\" -C \"{asset.Parent.FullName}\" .");
            tar.WaitForExit();
            return new { path = "Props.unitypackage" };
        }

        [Test]
        static void TheAnswerWaitsForTheFilesAndTheirCompile()
        {
            Calls.Ok("asset.importPackage", Pack(".", "Assets/Crate.txt", "wood"))["path"].Is("Props.unitypackage");
            Check.Equal("wood", File.ReadAllText("Assets/Crate.txt"));

            var broken = Calls.Fails("asset.importPackage", Pack(".", "Assets/Broken.cs", "#error no"), "imported, but not compiled");
            broken["errors"][0]["code"].Is("CS1029");
        }

        [Test]
        static void AnImportThatUnityDoesNotFinishIsAFailure()
        {
            // The gateway reads a package first, so these must be whole. The double goes by their names.
            Pack(".", "Assets/Crate.txt", "wood");
            File.Copy("Props.unitypackage", "Failing.unitypackage");
            File.Copy("Props.unitypackage", "Cancelled.unitypackage");
            Calls.Fails("asset.importPackage", new { path = "Failing.unitypackage" }, "Couldn't decompress");
            Calls.Fails("asset.importPackage", new { path = "Cancelled.unitypackage" }, "cancelled");
        }

        [Test]
        static void UnsavedWorkStopsAnImport()
        {
            Calls.Ok("gameobject.create", new { name = "Unsaved" });
            Calls.Fails("asset.importPackage", Pack(".", "Assets/Crate.txt", "wood"), "Save them first");
            Check.True(!File.Exists("Assets/Crate.txt"), "nothing imported");
        }
    }
}
