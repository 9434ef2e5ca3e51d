using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>The app family, and its twins in the editor family.</summary>
    static class PlayTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Read("app.getState", GetState);
            tools.Read("editor.getState", GetState);
            tools.Job("app.play", call => Switch(call, call.Args.Bool("state") ?? true), AwaitSwitch);
            tools.Job("editor.play", call => Switch(call, true), AwaitSwitch);
            tools.Job("app.stop", call => Switch(call, false), AwaitSwitch);
            tools.Job("editor.stop", call => Switch(call, false), AwaitSwitch);
            tools.Lasting("app.pause", call => SetPaused(call, !EditorApplication.isPaused));
            tools.Lasting("editor.pause", call => SetPaused(call, true));
            tools.Lasting("editor.unpause", call => SetPaused(call, false));
        }

        public static void RequireEditMode(ToolCall call)
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
            {
                throw new ToolException($"{call.Tool} does not work in Play mode. Call app.stop first.");
            }
        }

        static object GetState(ToolCall call)
        {
            PlayWatcher.WarnIfStalled(call);
            var frameSeconds = EditorApplication.isPlaying ? Time.unscaledDeltaTime : 0;
            return new
            {
                EditorApplication.isPlaying,
                EditorApplication.isPaused,
                Application.platform,
                Application.unityVersion,
                Application.productName,
                Application.dataPath,
                fps = frameSeconds > 0 ? 1 / frameSeconds : 0,
                Time.time,
                Time.frameCount,
                Application.isFocused,
                EditorApplication.isCompiling,
                hasCompileErrors = CompileWatcher.HasErrors,
            };
        }

        static object Switch(ToolCall call, bool play)
        {
            if (play && !EditorApplication.isPlaying)
            {
                CompileWatcher.RequireCompiled("Play mode cannot start");
            }

            call.State["play"] = play;
            call.ClosedScenes = play != EditorApplication.isPlaying;
            if (play)
            {
                RunInBackground.KeepOn();
            }

            EditorApplication.isPlaying = play;
            CompileWatcher.ExpectWork();
            return null;
        }

        static object AwaitSwitch(ToolCall call)
        {
            // The two differ while Unity is between modes, with or without a reload.
            var isPlaying = EditorApplication.isPlaying;
            if (isPlaying != EditorApplication.isPlayingOrWillChangePlaymode || !CompileWatcher.IsSettled)
            {
                return null;
            }

            if (isPlaying == call.State.Flag("play"))
            {
                return new { success = true, isPlaying, EditorApplication.isPaused, Time.frameCount };
            }

            if (isPlaying)
            {
                throw new ToolException("The Editor is still in Play mode: a script, or the user, has started it again.");
            }

            CompileWatcher.RequireCompiled("Play mode did not start");
            throw new ToolException("Play mode did not start, or ended at once. console.getErrors may say why.");
        }

        static object SetPaused(ToolCall call, bool paused)
        {
            EditorApplication.isPaused = paused;
            if (paused && !EditorApplication.isPlaying)
            {
                call.Warn("The Editor is not playing, so the next Play will start paused.");
            }

            return new { success = true, EditorApplication.isPaused };
        }
    }
}
