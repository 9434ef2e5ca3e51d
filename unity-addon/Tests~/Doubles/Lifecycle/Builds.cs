using System;
using System.IO;
using System.Linq;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace UnityEditor
{
    public enum BuildTarget { StandaloneOSX, StandaloneWindows, iOS, Android, StandaloneWindows64, WebGL, StandaloneLinux64 }

    public enum BuildTargetGroup { Unknown, Standalone, iOS, Android }

    public enum BuildOptions { None, Development }

    public struct BuildPlayerOptions
    {
        public string[] scenes;
        public string locationPathName;
        public BuildTarget target;
        public BuildTargetGroup targetGroup;
        public BuildOptions options;
    }

    public static class EditorUserBuildSettings
    {
        public static BuildTarget activeBuildTarget => BuildTarget.StandaloneLinux64;

        public static bool buildAppBundle => false;

        public static bool exportAsGoogleAndroidProject => false;
    }

    /// <summary>Only the desktop modules are installed. The "player" is a file that lists its options and scenes.</summary>
    public static class BuildPipeline
    {
        public static BuildTargetGroup GetBuildTargetGroup(BuildTarget target)
        {
            return target.ToString().Contains("Standalone") ? BuildTargetGroup.Standalone : BuildTargetGroup.Unknown;
        }

        public static bool IsBuildTargetSupported(BuildTargetGroup group, BuildTarget target) => group == BuildTargetGroup.Standalone;

        public static BuildReport BuildPlayer(BuildPlayerOptions options)
        {
            var errors = options.scenes.Where(scene => !File.Exists(scene))
                .Select(scene => new BuildStepMessage { type = LogType.Error, content = $"'{scene}' is an incorrect path." })
                .ToArray();
            var report = new BuildReport { steps = new[] { new BuildStep { messages = errors } } };
            report.summary.result = errors.Length == 0 ? BuildResult.Succeeded : BuildResult.Failed;
            if (errors.Length == 0)
            {
                Directory.CreateDirectory(Path.GetDirectoryName(options.locationPathName));
                File.WriteAllLines(options.locationPathName, options.scenes.Prepend(options.options.ToString()));
                report.summary.totalSize = (ulong)new FileInfo(options.locationPathName).Length;
            }

            return report;
        }
    }
}

namespace UnityEditor.Build.Reporting
{
    public enum BuildResult { Unknown, Succeeded, Failed, Cancelled }

    public struct BuildSummary
    {
        public BuildResult result;
        public ulong totalSize;
        public TimeSpan totalTime;
        public int totalWarnings;
    }

    public struct BuildStepMessage
    {
        public LogType type;
        public string content;
    }

    public struct BuildStep
    {
        public BuildStepMessage[] messages;
    }

    public sealed class BuildReport
    {
        public BuildSummary summary;
        public BuildStep[] steps;
    }
}

namespace UnityEditor.Build.Profile
{
    public sealed class BuildProfile : UnityEngine.ScriptableObject
    {
        public static BuildProfile Active { get; set; }

#if UNITY_6000_0_OR_NEWER
        public static BuildProfile GetActiveBuildProfile() => Active;
#endif
    }
}
