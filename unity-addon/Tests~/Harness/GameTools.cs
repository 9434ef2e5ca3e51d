using System.Collections.Generic;
using System.Threading.Tasks;
using OpenClaw.Unity;
using UnityDouble;
using UnityEditor;

namespace Scenegate.Tests
{
    /// <summary>The custom tools of the pretend project. They are registered after the add-on has loaded.</summary>
    static class GameTools
    {
        [InitializeOnLoadMethod]
        public static void Register()
        {
            OpenClawCustomTools.Register("game.ping", "Answers.", arguments => "pong");
            OpenClawCustomTools.Register("game.change", "Notes that it ran.", Change);
        }

        /// <summary>
        /// With then "reload" the answer is still unsent at the reload; "cut" and "hang" never have one.
        /// "dialog" holds the main thread until the test answers it.
        /// </summary>
        static object Change(Dictionary<string, object> arguments)
        {
            EditorDouble.Native.Note("change " + arguments["id"]);
            arguments.TryGetValue("then", out var then);
            if (then is "reload" or "cut")
            {
                EditorDouble.Native.RequestReload();
            }

            if (then is "dialog")
            {
                Check.Eventually(() => EditorDouble.Native.Get("dialog") != null, "an answer to the dialog");
            }

            return then is "cut" or "hang" ? new TaskCompletionSource<object>().Task : new { id = arguments["id"] };
        }
    }
}
