using System;
using System.Collections.Generic;
using System.Runtime.ExceptionServices;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Paces one call's input by the game's frames, which an Editor in the background may barely run.</summary>
    sealed class GameClock
    {
        readonly ToolCall call;
        readonly int firstFrame = Time.frameCount;
        bool isStalled;

        public GameClock(ToolCall call)
        {
            this.call = call;
        }

        /// <summary>Waits that long, and for a frame at least, so that the game sees what was just done.</summary>
        public IEnumerable<object> Wait(double seconds = 0)
        {
            var frame = Time.frameCount;
            var start = EditorApplication.timeSinceStartup;
            while (EditorApplication.timeSinceStartup - start < seconds || (Time.frameCount == frame && !isStalled))
            {
                NoticeStall();
                yield return null;
                RequirePlaying();
            }
        }

        /// <summary>Waits until the work has run in the game's next frame, or between frames if they stand still.</summary>
        public IEnumerable<object> RunInFrame(Action work)
        {
            var hasRun = false;
            ExceptionDispatchInfo failure = null;
            void Run()
            {
                hasRun = true;
                try
                {
                    work();
                }
                catch (Exception error)
                {
                    // It belongs to the caller, and not in the game's loop.
                    failure = ExceptionDispatchInfo.Capture(error);
                }
            }

            GameFrame.Schedule(Run);
            try
            {
                while (!hasRun && !isStalled)
                {
                    NoticeStall();
                    yield return null;
                    RequirePlaying();
                }
            }
            finally
            {
                GameFrame.Cancel(Run);
            }

            if (!hasRun)
            {
                Run();
            }

            failure?.Throw();
        }

        /// <summary>Marks a result as a success, and adds how far the game ran.</summary>
        public JsonObject Stamp(JsonObject result)
        {
            result["success"] = true;
            result["frames"] = Time.frameCount - firstFrame;
            result["frameCount"] = Time.frameCount;
            result["time"] = Time.time;
            result["focused"] = Application.isFocused;
            return result;
        }

        static void RequirePlaying()
        {
            if (!Application.isPlaying)
            {
                throw new ToolException("Play mode ended while the input was being sent.");
            }
        }

        void NoticeStall()
        {
            if (EditorApplication.isPaused || PlayWatcher.IsStalled)
            {
                isStalled = true;
                call.Warn(
                    "The game's frames stand still, so it may miss this input. "
                    + "It is paused, or the Editor is throttled in the background.");
            }
        }
    }
}
