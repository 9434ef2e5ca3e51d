using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>
    /// What the heartbeat thread says when the main thread stands still. It cannot see a dialog, so it names the latest call
    /// and the dialogs that such a call can lead to.
    /// </summary>
    sealed class BlockReport
    {
        // A dialog can open some ticks after the call that caused it has answered.
        const int RecentMs = 10000;

        static readonly string[] AfterImport =
        {
            "Script Updating Consent", "API Update Required", "The open scene(s) have been modified externally",
        };

        static readonly string[] InPrefabMode = { "Saving Failed", "Prefab Has Been Changed on Disk", "Prefab Has Been Modified" };

        volatile Step current;
        volatile Step lastChange;

        /// <summary>Kept up to date by the main thread.</summary>
        public bool IsInPrefabMode { get; set; }

        public void NoteRunning(string tool, bool isBuiltIn) => current = new Step(tool, isBuiltIn, finishedAt: null);

        /// <summary>Call when the main thread leaves a tool, with or without its result.</summary>
        public void NoteReturned(string tool, bool isBuiltIn, bool isChange, bool hasFinished)
        {
            current = null;
            if (isChange)
            {
                lastChange = new Step(tool, isBuiltIn, hasFinished ? Clock.Now : (long?)null);
            }
        }

        /// <summary>The heartbeat's blockedBy. Any thread may ask.</summary>
        public JsonObject Describe(long idleMs)
        {
            var step = current ?? lastChange;
            var report = new JsonObject();
            if (step?.FinishedAt < Clock.Now - idleMs - RecentMs)
            {
                step = null;
            }

            if (step != null)
            {
                report["tool"] = step.Tool;
                report["isRunning"] = step.FinishedAt == null;
            }

            // Unity also imports by itself, when it gets the focus.
            report["likelyDialogs"] = DialogsOf(step).Concat(IsInPrefabMode ? InPrefabMode : new string[0]).Union(AfterImport).ToList();
            return report;
        }

        static IEnumerable<string> DialogsOf(Step step) => step?.Tool switch
        {
            null => new string[0],
            _ when !step.IsBuiltIn || step.Tool is "script.execute" or "menu.execute" => new[] { "one that its code opened" },
            "package.add" => new[] { "the Input System's request to restart the Editor" },
            "scene.open" or "scene.create" or "test.run" or "build.player" => new[] { "Scene(s) Have Been Modified" },
            "asset.importPackage" => AfterImport,
            "editor.refresh" or "asset.refresh" or "editor.recompile" or "script.write" or "asset.import" => AfterImport,
            _ => new string[0],
        };

        sealed class Step
        {
            public Step(string tool, bool isBuiltIn, long? finishedAt) => (Tool, IsBuiltIn, FinishedAt) = (tool, isBuiltIn, finishedAt);

            public string Tool { get; }

            public bool IsBuiltIn { get; }

            public long? FinishedAt { get; }
        }
    }
}
