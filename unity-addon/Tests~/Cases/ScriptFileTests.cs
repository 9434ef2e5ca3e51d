using System.Diagnostics;
using System.IO;
using System.Linq;
using System.Text;
using UnityDouble;

namespace Scenegate.Tests
{
    static class ScriptFileTests
    {
        [Test]
        static void AWrittenFileIsReadBackExactly()
        {
            const string path = "Assets/新しい folder/Spin.cs";
            const string content = "// \"é\" C:\\new\\\r\nclass Spin {}\n";
            Calls.Ok("script.write", new { path, content, refresh = false });
            Calls.Ok("script.read", new { path })["content"].Is(content);
            Check.Equal("", EditorDouble.Native.Scripts);
        }

        [Test]
        static void AFileIsReplacedOnlyWhenAsked()
        {
            File.WriteAllText("Assets/A.cs", "old");
            Calls.Fails("script.write", new { path = "Assets/A.cs", content = "new" }, "overwrite: true");
            Check.Equal("old", File.ReadAllText("Assets/A.cs"));
            Calls.Fails(
                "script.write", new { path = "Assets/A.cs", content = "#error new", overwrite = true }, "was written, but not compiled");
            Check.Equal("#error new", File.ReadAllText("Assets/A.cs"));
        }

        [Test]
        static void TextIsWrittenAndImportedWithNoCompile()
        {
            Calls.Ok("asset.writeText", new { path = "Assets/New/Names.csv", content = "old" });
            Calls.Ok("asset.writeText", new { path = "Assets/New/Names.csv", content = "é\r\n" });
            Check.Equal("é\r\n", File.ReadAllText("Assets/New/Names.csv"));

            var code = Calls.Ok("asset.writeText", new { path = "Assets/Tags.cs", content = "#error not yet" });
            Check.Contains(code.Warnings.Single(), "editor.refresh");
            Check.Equal("", EditorDouble.Native.Scripts);

            File.WriteAllText("Assets/Disguised.txt", "%YAML 1.1\r\n%TAG !u! tag:unity3d.com,2011:\r\n", Encoding.UTF8);
            Calls.Fails("asset.writeText", new { path = "Assets/Disguised.txt", content = "" }, "Unity's own");
        }

        [Test]
        static void OnlyTextOfABoundedSizeIsRead()
        {
            File.WriteAllText("Assets/Wide.cs", "é", Encoding.Unicode);
            File.WriteAllText("Assets/Marked.cs", "é", Encoding.UTF8);
            File.WriteAllBytes("Assets/Picture.png", new byte[] { 137, 0, 1 });
            File.WriteAllBytes("Assets/Large.txt", new byte[(8 << 20) + 1]);

            Calls.Ok("script.read", new { path = "Assets/Wide.cs" })["content"].Is("é");
            Calls.Ok("script.read", new { path = "Assets/Marked.cs" })["content"].Is("é");
            Calls.Fails("script.read", new { path = "Assets/Picture.png" }, "not a text file");
            Calls.Fails("script.read", new { path = "Assets/Large.txt" }, "8 MiB");
            Calls.Fails("script.read", new { path = "Assets/Missing.cs" }, "There is no file");
        }

        [Test]
        static void ScriptsAreListedByPattern()
        {
            Directory.CreateDirectory("Assets/Scripts/AI");
            foreach (var name in new[] { "Scripts/Input.cs", "Scripts/AI/Brain.cs", "Scripts/notes.txt", "Top.cs" })
            {
                File.WriteAllText("Assets/" + name, "");
            }

            Calls.Ok("script.list").Is(new[] { "Assets/Scripts/AI/Brain.cs", "Assets/Scripts/Input.cs" });
            Calls.Ok("script.list", new { pattern = "inp" }).Is(new[] { "Assets/Scripts/Input.cs" });
            Calls.Ok("script.list", new { folder = "Assets", pattern = "?o*.cs" }).Is(new[] { "Assets/Top.cs" });
            Check.Contains(Calls.Ok("script.list", new { folder = "Assets/None" }).Warnings.Single(), "no folder");
        }

        [Test]
        static void ALinkedFolderIsNamedButNotSearched()
        {
            var outside = Scratch.Folder("outside");
            File.WriteAllText(Path.Combine(outside, "Private.cs"), "");
            Process.Start("ln", $"-s \"{outside}\" Assets/Linked").WaitForExit();

            var listing = Calls.Ok("script.list", new { folder = "Assets" });
            Check.Equal(0, listing.Count);
            Check.Contains(listing.Warnings.Single(), "Assets/Linked is a link");
        }

        [Test]
        static void ALongListIsCutAndSaysHowToGoOn()
        {
            for (var number = 1000; number < 2003; number++)
            {
                File.WriteAllText($"Assets/{number}.cs", "");
            }

            var cut = Calls.Ok("script.list", new { folder = "Assets" });
            Check.Equal(1000, cut.Count);
            Check.Contains(cut.Warnings.Single(), "cursor \"1000\"");
            Calls.Ok("script.list", new { folder = "Assets", cursor = "1000", limit = 2 })
                .Is(new { items = new[] { "Assets/2000.cs", "Assets/2001.cs" }, total = 1003, nextCursor = "1002" });
            Calls.Fails("script.list", new { cursor = "-1" }, "nextCursor");
        }
    }
}
