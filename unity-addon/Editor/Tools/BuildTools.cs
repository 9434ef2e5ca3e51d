using System.Collections.Generic;
using System.IO;
using System.Linq;
using UnityEditor;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace Scenegate
{
    static class BuildTools
    {
        const int MaxErrorsReported = 50;

        public static void Register(ToolRegistry tools) => tools.Lasting("build.player", call => new Later(BuildPlayer(call)));

        static IEnumerable<object> BuildPlayer(ToolCall call)
        {
            var target = call.Args.Enum<BuildTarget>("target") ?? EditorUserBuildSettings.activeBuildTarget;
            var output = $"Builds/{target}/{OutputName(call, target)}";
            var options = new BuildPlayerOptions
            {
                scenes = SceneFiles.InBuild().ToArray(),
                locationPathName = Project.PathOf(output),
                target = target,
                targetGroup = BuildPipeline.GetBuildTargetGroup(target),
                options = call.Args.Bool("development") ?? false ? BuildOptions.Development : BuildOptions.None,
            };
            RequireBuildable(call, options);
            call.CanRestart = true;
            while (!RefreshGuard.TryPass(call, "The build did not start"))
            {
                yield return null;

                // The Editor goes on being used meanwhile.
                RequireBuildable(call, options);
            }

            call.CanRestart = false;
            call.OpenUndoStep();
            var report = BuildPipeline.BuildPlayer(options);
            call.CannotUndo("wrote " + output);
            var summary = report.summary;
            if (summary.result != BuildResult.Succeeded)
            {
                var errors = report.steps.SelectMany(step => step.messages)
                    .Where(message => message.type == LogType.Error || message.type == LogType.Exception)
                    .Select(message => message.content)
                    .Take(MaxErrorsReported)
                    .ToList();
                throw new ToolException(
                    $"The build ended as {summary.result}. {errors.FirstOrDefault() ?? "console.getErrors may say why."}", new { errors });
            }

            yield return new
            {
                success = true,
                target,
                path = output,
                bytes = summary.totalSize,
                seconds = summary.totalTime.TotalSeconds,
                warnings = summary.totalWarnings,
            };
        }

        static void RequireBuildable(ToolCall call, BuildPlayerOptions options)
        {
            if (!BuildPipeline.IsBuildTargetSupported(options.targetGroup, options.target))
            {
                throw new ToolException($"This Editor cannot build for {options.target}. Add that module in the Unity Hub.");
            }

            if (options.scenes.Length == 0)
            {
                throw new ToolException("No scene is enabled in the build settings. Add one there first.");
            }

            PlayTools.RequireEditMode(call);
            CompileWatcher.RequireCompiled("The build cannot start");
            Project.RequireSavedScenes();
        }

        static string OutputName(ToolCall call, BuildTarget target)
        {
            var chosen = call.Args.String("name") ?? Application.productName;
            var name = string.Join("_", chosen.Split(Path.GetInvalidFileNameChars())).Trim(' ', '.');
            return AssetPaths.WithExtension(name.Length > 0 ? name : "Player", ExtensionFor(target));
        }

        static string ExtensionFor(BuildTarget target) => target switch
        {
            BuildTarget.StandaloneWindows or BuildTarget.StandaloneWindows64 => ".exe",
            BuildTarget.StandaloneOSX => ".app",
            BuildTarget.StandaloneLinux64 => ".x86_64",
            BuildTarget.Android when EditorUserBuildSettings.exportAsGoogleAndroidProject => "",
            BuildTarget.Android => EditorUserBuildSettings.buildAppBundle ? ".aab" : ".apk",
            _ => "",
        };
    }
}
