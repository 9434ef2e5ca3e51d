using System.IO;
using System.Linq;
using UnityDouble;
using UnityEditor;

namespace Scenegate.Tests
{
    static class PackageTests
    {
        [Test]
        static void PackagesAreAddedListedAndRemoved()
        {
            Calls.Ok("package.add", new { package = "com.unity.inputsystem", timeout = 50 })["version"].Is("1.7.0");
            Calls.Ok("package.remove", new { package = "com.unity.timeline", timeout = 50 })["removed"].Is("com.unity.timeline");

            Calls.Ok("package.list", new { timeout = 5 })["packages"].Each("name").Is(
                new[] { "com.unity.inputsystem", "com.unity.mathematics" });
            var first = Calls.Ok("package.list", new { includeBuiltIn = true, limit = 2 });
            var rest = Calls.Ok("package.list", new { includeBuiltIn = true, cursor = first["nextCursor"].Text });
            rest["packages"].Each("source").Is(new[] { "BuiltIn" });
        }

        [Test]
        static void WhatCannotBeDoneIsExplained()
        {
            Calls.Fails("package.add", new { package = "com.unity.nothing" }, "cannot be found");
            Calls.Fails("package.remove", new { package = "com.unity.mathematics" }, "does not depend directly");
            Calls.Fails("package.remove", new { package = "com.scenegate.editor" }, "Package Manager window");
        }

        [Test]
        static void TheInputSystemIsNotAddedWhileItWouldAskForARestart()
        {
            PlayerSettings.ActiveInputHandler = 0;
            Calls.Fails("package.add", new { package = "com.unity.inputsystem" }, "Active Input Handling");
            Calls.Fails("package.add", new { package = "com.unity.inputsystem@1.7.0" }, "Active Input Handling");
            Calls.Ok("package.add", new { package = "com.unity.cinemachine" });

            Directory.CreateDirectory("Packages");
            File.WriteAllText("Packages/manifest.json", "{\"dependencies\": {\"com.unity.inputsystem\": \"1.7.0\"}}");
            Calls.Fails("editor.refresh", null, "Active Input Handling");
            PlayerSettings.ActiveInputHandler = 2;
            Check.Contains(Calls.Ok("editor.refresh").Warnings.Single(), "resolving packages");
        }

        [Test]
        static void ASearchFiltersTheRegistryInPages()
        {
            var first = Calls.Ok("package.search", new { query = "INE", limit = 1, timeout = 50 });
            first["results"].Each("name").Is(new[] { "com.unity.cinemachine" });
            var rest = Calls.Ok("package.search", new { query = "INE", cursor = first["nextCursor"].Text });
            rest["results"].Each("name").Is(new[] { "com.unity.timeline" });
        }

        [Test]
        static void RequestsWaitForEachOtherAndASlowOneSaysItIsPending()
        {
            EditorDouble.Native.PackageManagerHangs = true;
            var slow = Calls.Fails("package.add", new { package = "com.unity.inputsystem", timeout = 1 }, "may yet");
            Check.Equal("outcome-unknown", slow.Code);
            Check.Equal(
                "timeout", Calls.Fails("package.remove", new { package = "com.unity.timeline", timeout = 1 }, "nothing was changed").Code);

            EditorDouble.Native.PackageManagerHangs = false;
            Calls.Ok("package.add", new { package = "com.unity.cinemachine@2.9.7" });
            Check.Equal(4, EditorDouble.Native.Packages.Count());
        }
    }
}
