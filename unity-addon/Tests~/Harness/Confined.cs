using System.IO;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate.Tests
{
    /// <summary>Runs a tool under write paths with no gateway in between, which would refuse much of it first.</summary>
    sealed class Confined
    {
        public static readonly Confined Sandbox = To("assets/sandbox/**");

        readonly object tag;

        public Confined(object tag)
        {
            this.tag = Json.Parse(Json.Write(tag));
        }

        public static Confined To(params string[] paths) => new Confined(new[] { new { paths, exempt = new string[0] } });

        public ToolRun Start(string tool, object arguments = null)
        {
            var call = new ToolCall(tool, Json.ParseObject(Json.Write(arguments ?? new JsonObject()))) { ConfinementTag = tag };
            return new ToolRun(new EditorToolHost(), call);
        }

        public static Reply Finish(ToolRun run)
        {
            var outcome = run.Step();
            if (outcome == null)
            {
                Calls.TickUntil(() => (outcome = run.Step()) != null, "the call to finish");
            }

            return new Reply(Json.ParseObject(outcome.AddTo(new JsonObject()).ToString()));
        }

        public Reply Send(string tool, object arguments = null) => Finish(Start(tool, arguments));

        public Reply Ok(string tool, object arguments = null) => Send(tool, arguments).Succeeded();

        /// <summary>Requires a refusal that names the file, and that left the files, scenes and Undo history as they were.</summary>
        public Reply Refuses(string tool, object arguments, string file)
        {
            var before = Snapshot();
            var reply = Send(tool, arguments).Failed(file);
            Check.Equal(new object[] { tool, "refused", new { outsideWritePaths = file } }, new[] { tool, reply.Code, reply.Raw });
            Check.Equal(before, Snapshot());
            return reply;
        }

        static object Snapshot()
        {
            var files = new DirectoryInfo(Application.dataPath).GetFileSystemInfos("*", SearchOption.AllDirectories);
            using var scope = SceneScope.Everything();
            return new
            {
                files = files.Select(file => $"{file.FullName} {file.LastWriteTimeUtc.Ticks}").OrderBy(line => line).ToList(),
                scenes = SceneScope.OpenScenes().Select(scene => $"{scene.path} {scene.isDirty}").ToList(),
                objects = scope.Objects.Select(Hierarchy.PathOf).ToList(),
                steps = Undo.StepCount,
            };
        }
    }
}
