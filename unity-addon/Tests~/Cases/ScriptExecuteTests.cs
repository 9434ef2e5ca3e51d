using System.IO;
using System.Linq;
using UnityEngine;

/// <summary>Stands for a class of the project, under the name that the OpenClaw examples use.</summary>
public static class MyClass
{
    public static void MyMethod() => Debug.Log("MyMethod ran");

    public static string MyStaticMethod(string text, int number) => text + number;

    public static string MyStaticMethod(Vector3 place, LogType type = LogType.Log) => $"{type} {place.y * 2}";
}

namespace Scenegate.Tests
{
    static class ScriptExecuteTests
    {
        static Reply Run(string code) => Calls.Ok("script.execute", new { code });

        [Test]
        static void ArgsReachMain()
        {
            const string code = "class Script { static int Main() => 0; static string[] Main(string[] args) => args; }";
            Calls.Ok("script.execute", new { code, args = "[\"a b\", \"--é\"]" })["result"].Is(new[] { "a b", "--é" });
            Run(code)["result"].Is(new string[0]);
            Calls.Fails("script.execute", new { code, args = "[1]" }, "strings alone");
        }

        [Test]
        static void TheOpenClawExamplesWork()
        {
            var hello = Run("Debug.Log('Hello')");
            hello["logs"].Is(new[] { new { type = "Log", message = "Hello" } });
            Check.Contains(hello.Warnings.Single(), "Debug.Log(\"Hello\")");

            Run("Time.timeScale = 0.5");
            Check.Equal(0.5, Time.timeScale);
            Run("PlayerPrefs.SetInt('score', 100)");
            Check.Equal(100, PlayerPrefs.GetInt("score"));
            Run("MyClass.MyMethod()")["output"].Is("MyMethod ran");
            Run("MyClass.MyStaticMethod('param1', 123)")["result"].Is("param1123");
        }

#if SCENEGATE_TEST_FRAMEWORK
        // These do not depend on the build, and each one starts the compiler.
        [Test]
        static void ValidCodeIsNeverRepaired()
        {
            var reply = Run("using System.Text;\r\n"
                + "var b = new StringBuilder(\"it's; 'é'\"); // 'a b'\r\n"
                + "foreach (var c in \"}\") { b.Append(c); }\r\n"
                + "new { text = b.Append('!').ToString(), half = 0.5 }");
            reply["result"].Is(new { text = "it's; 'é'}!", half = 0.5 });
            Check.Equal(0, reply.Warnings.Count);
        }

        [Test]
        static void OneLetterStringsAndBareReturnsAreRepairedToo()
        {
            const string code = "PlayerPrefs.SetInt('x', (int)new Vector3(-1.5, 2.5, 0).y); if (Time.timeScale > 0) return; Debug.Log(1);";
            Run(code)["output"].Is("");
            Check.Equal(2, PlayerPrefs.GetInt("x"));
        }

        [Test]
        static void ASnippetIsOneUndoStepAndIsCompiledOnce()
        {
            const string code = "foreach (var name in new[] { \"A\", \"B\" }) Undo.RegisterCreatedObjectUndo(new GameObject(name), name);"
                + "return typeof(Script).Assembly.FullName;";
            Run(code)["result"].Is(Run(code)["result"].Text);
            Calls.Ok("editor.undo")["names"].Is(new[] { "scenegate: script.execute" });
            Check.Equal(new[] { "A", "B" }, EditorTests.RootNames);
            Check.Equal(0, Directory.GetFileSystemEntries("Temp/scenegate").Length);
        }

        [Test]
        static void AsyncCodeGoesOnOnTheMainThread()
        {
            const string main = "static async Task<bool> Main() { await Task.Delay(20); return EditorApplication.isPaused; }";
            Run($"public class Script {{ {main} }}")["result"].Is(false);
            Run("await Task.Delay(20)")["result"].Is(null);
        }

        [Test]
        static void DiagnosticsPointIntoTheCallersCode()
        {
            var error = Calls.Fails(
                "script.execute", new { code = "using System.IO;\nvar a = 1; a + missing" }, "nothing ran")["errors"][0];
            Check.Equal(
                new object[] { "snippet", 2, 16, "CS0103" }, new[] { "file", "line", "column", "code" }.Select(key => error[key].Raw));
        }

        [Test]
        static void AnExceptionComesWithTheLogsBeforeIt()
        {
            const string code = "class Script { void Main() { Debug.Log(\"so far\"); throw new Exception(\"no further\"); } }";
            Calls.Fails("script.execute", new { code }, "no further")["logs"].Each("message").Is(new[] { "so far" });
        }
#endif

        [Test]
        static void AStaticMethodIsCalledWithTheOverloadThatFits()
        {
            Calls.Ok("script.execute", new { type = "MyClass", method = "MyStaticMethod", args = "[\"a, b\", 1]" })["result"].Is("a, b1");
            Calls.Ok("script.execute", new { method = "MyClass.MyStaticMethod", args = "[{\"y\": 1.5}]" })["result"].Is("Log 3");
            var unfit = Calls.Fails("script.execute", new { method = "MyClass.MyStaticMethod", args = "[\"a\", 1.5]" }, "No method");
            Check.Equal(2, unfit["candidates"].Count);
            Calls.Fails("script.execute", new { method = "MyClass.MyMethod", args = "a, b" }, "JSON array");
        }

        [Test]
        static void AComponentsPrivateMethodIsCalled()
        {
            var bell = (Bell)new GameObject("Tower").AddComponent(typeof(Bell));
            Calls.Ok("script.execute", new { target = "Tower", method = "Ring", args = "[3]" })["type"].Is("Bell");
            Check.Equal(3, bell.Rings);
        }

        sealed class Bell : MonoBehaviour
        {
            public int Rings { get; private set; }

            void Ring(int times) => Rings += times;
        }
    }
}
