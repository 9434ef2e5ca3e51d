using UnityDouble;

namespace Scenegate.Tests
{
    /// <summary>Calls a tool, ticking the Editor until it answers.</summary>
    static class Calls
    {
        public static Reply Ok(string tool, object arguments = null) => Send(tool, arguments).Succeeded();

        public static Reply Fails(string tool, object arguments, string messagePart) => Send(tool, arguments).Failed(messagePart);

        public static Reply Send(string tool, object arguments = null)
        {
            var run = new ToolRun(new EditorToolHost(), new ToolCall(tool, (JsonObject)JsonTree.From(arguments)));
            Outcome outcome;
            while ((outcome = run.Step()) == null)
            {
                EditorDouble.Tick();
                System.Threading.Thread.Sleep(1);
            }

            outcome.Code ??= outcome.Success ? null : "tool-failed";
            return new Reply(Json.ParseObject(outcome.AddTo(new JsonObject()).ToString()));
        }
    }
}
