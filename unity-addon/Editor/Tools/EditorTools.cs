using System;
using System.Collections.Generic;
using System.IO;
using UnityEditor;
using UnityEditor.Compilation;
using UnityEditor.PackageManager;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Refreshing, compiling, the Undo history, and which Editor this is.</summary>
    static class EditorTools
    {
        const int MaxUndoSteps = 1000;

        public static void Register(ToolRegistry tools)
        {
            tools.Job("editor.refresh", Refresh, Refresh);
            tools.Job("asset.refresh", Refresh, Refresh);
            tools.Job("editor.recompile", Recompile, Recompile);
            tools.Job("editor.domainReload", Reload, AwaitReload);
            tools.Add(new Tool("editor.undo", ToolEffect.History, call => MoveInHistory(call, "undo", Undo.PerformUndo)));
            tools.Add(new Tool("editor.redo", ToolEffect.History, call => MoveInHistory(call, "redo", Undo.PerformRedo)));
            tools.Read("session.getInfo", GetSessionInfo);
        }

        static object Refresh(ToolCall call)
        {
            var forceUpdate = call.Args.Bool("forceUpdate") ?? false;
            var hasRefreshed = RefreshGuard.RunOnce(call, "Nothing was imported", () =>
            {
                ResolveEditedManifest(call);
                AssetDatabase.Refresh(forceUpdate ? ImportAssetOptions.ForceUpdate : ImportAssetOptions.Default);
            });
            var result = new { success = true, action = "refresh", forceUpdate };
            return hasRefreshed ? CompileWatcher.Await(call, "The files were imported, but not compiled", result) : null;
        }

        // Refresh does not notice an edited manifest, and Resolve gives nothing to wait for.
        static void ResolveEditedManifest(ToolCall call)
        {
            var store = SessionStore.Instance;
            var edited = File.GetLastWriteTimeUtc(Project.PathOf("Packages/manifest.json")).Ticks;
            var locked = File.GetLastWriteTimeUtc(Project.PathOf("Packages/packages-lock.json")).Ticks;
            if (edited > locked && edited != store.Load("manifest").Whole("edited"))
            {
                InputSystemRestart.RefuseIfDue(File.ReadAllText(Project.PathOf("Packages/manifest.json")));
                store.Save("manifest", new { edited });
                Client.Resolve();
                call.Warn(
                    "Packages/manifest.json has changed, so Unity is resolving packages. package.list shows what is installed.");
            }
        }

        static object Recompile(ToolCall call)
        {
            var hasAsked = RefreshGuard.RunOnce(call, "Nothing was compiled", () =>
            {
                AssetDatabase.Refresh();
                CompilationPipeline.RequestScriptCompilation();
            });
            return hasAsked ? CompileWatcher.Await(call, "The compile failed", new { success = true, action = "recompile" }) : null;
        }

        static object Reload(ToolCall call)
        {
            CompileWatcher.RequireCompiled("The scripts cannot be reloaded");
            call.State["domain"] = CompileWatcher.DomainId;
            EditorUtility.RequestScriptReload();
            return null;
        }

        static object AwaitReload(ToolCall call)
        {
            var isDone = call.State.Text("domain") != CompileWatcher.DomainId && CompileWatcher.IsSettled;
            return isDone ? new { success = true, action = "domainReload", note = "The scripts have been reloaded." } : null;
        }

        static object MoveInHistory(ToolCall call, string verb, Action move)
        {
            var steps = call.Args.Int("steps", 1, MaxUndoSteps) ?? 1;
            var names = new List<string>();
            void Note(in UndoRedoInfo step) => names.Add(step.undoName);

            Undo.undoRedoEvent += Note;
            try
            {
                // Unity raises no event at the end of the history.
                for (var tried = 0; tried < steps && names.Count >= tried; tried++)
                {
                    move();
                }
            }
            finally
            {
                Undo.undoRedoEvent -= Note;
            }

            if (names.Count == 0)
            {
                throw new ToolException($"There is nothing to {verb}.");
            }

            if (names.Count < steps)
            {
                call.Warn($"The history held only {names.Count} of the {steps} steps.");
            }

            return new { success = true, steps = names.Count, names };
        }

        static object GetSessionInfo(ToolCall call)
        {
            return new
            {
                success = true,
                project = Application.productName,
                Application.unityVersion,
                Application.platform,
                Application.dataPath,
                EditorApplication.isPlaying,
                EditorApplication.isPaused,
                processId = AddOn.Instance?.Facts.ProcessId,
                machineName = Environment.MachineName,
                sessionId = AddOn.Instance?.Connection?.SessionId,
                projectPath = Project.Folder,
                addonVersion = EditorFacts.AddOnVersion,
            };
        }
    }
}
