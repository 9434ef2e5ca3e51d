using System.Linq;
using System.Threading.Tasks;
using UnityDouble;
using UnityEngine;

namespace Scenegate.Tests
{
    static class ConsoleTests
    {
        [Test]
        static void LogsAreReadOldestFirstAndWithoutTracesUnlessAsked()
        {
            Debug.Log("one");
            Task.Run(() => Debug.LogWarning("two")).Wait();
            Calls.Ok("debug.log", new { message = "three", level = "error" });

            var logs = Calls.Ok("console.getLogs", new { count = 2 });
            logs["logs"].Each("msg").Is(new[] { "two", "[scenegate] three" });
            logs["total"].Is(3);
            Check.True(!logs["logs"][0].Has("stack"), "no trace");
            var warnings = Calls.Ok("console.getLogs", new { type = "warning", includeStackTrace = true });
            warnings["logs"].Each("stack").Is(new[] { "UnityEngine.Debug:LogWarning (object)" });
        }

        [Test]
        static void ACursorGivesOnlyLaterEntries()
        {
            Debug.LogError("old");
            var since = Calls.Ok("console.getLogs")["cursor"].Text;
            Debug.LogError("new");
            Debug.LogWarning("careful");
            Debug.Log("chatter");

            Calls.Ok("console.getLogs", new { since })["logs"].Each("msg").Is(new[] { "new", "careful", "chatter" });
            Calls.Ok("console.getErrors", new { since })["errors"].Each("message").Is(new[] { "new" });
            var last = Calls.Ok("console.getErrors", new { since, includeWarnings = true, count = 1, includeStackTrace = true });
            last["errors"].Each("stackTrace").Is(new[] { "UnityEngine.Debug:LogWarning (object)" });
            Check.Contains(last.Warnings.Single(), "left out");
            Calls.Fails("console.getLogs", new { since = "99999999" }, "cursor of an earlier reply");
        }

        [Test]
        static void AFloodOfLogsDoesNotPushOutAnError()
        {
            Debug.LogError("the cause");
            for (var frame = 0; frame < 3000; frame++)
            {
                Debug.Log("frame");
            }

            Calls.Ok("console.getErrors")["errors"].Each("message").Is(new[] { "the cause" });
        }

        [Test]
        static void ClearingKeepsOnlyTheCompileErrors()
        {
            Debug.LogError("old");
            Calls.Send("script.write", new { path = "Assets/A.cs", content = "#error broken" });
            Calls.Ok("console.clear");

            Calls.Ok("console.getErrors")["errors"].Each("type").Is(new[] { "CompileError" });
            Check.Equal("cleared the Console", EditorDouble.Native.Events.Last());
            Calls.Ok("script.write", new { path = "Assets/A.cs", content = "", overwrite = true });
            Calls.Ok("console.getErrors")["count"].Is(0);
        }
    }
}
