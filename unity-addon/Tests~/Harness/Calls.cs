using System.Threading.Tasks;
using UnityDouble;

namespace Scenegate.Tests
{
    /// <summary>Calls a tool of this domain's Editor through the gateway, ticking the Editor until the answer comes.</summary>
    static class Calls
    {
        public static Gateway Gateway { get; set; }

        public static Reply Ok(string tool, object arguments = null) => Send(tool, arguments).Succeeded();

        public static Reply Fails(string tool, object arguments, string messagePart) => Send(tool, arguments).Failed(messagePart);

        public static Reply Send(string tool, object arguments = null) => Finish(Gateway.Begin(tool, arguments));

        public static Reply Finish(Task<Reply> reply)
        {
            var native = EditorDouble.Native;
            reply.ContinueWith(_ => native.SignalTick(), TaskContinuationOptions.ExecuteSynchronously);
            while (!reply.IsCompleted)
            {
                EditorDouble.Tick();
                native.WaitForSignal(2);
            }

            return reply.GetAwaiter().GetResult();
        }

        public static void TickUntil(System.Func<bool> condition, string expectation)
        {
            Check.Eventually(
                () =>
                {
                    EditorDouble.Tick();
                    return condition();
                },
                expectation);
        }
    }
}
