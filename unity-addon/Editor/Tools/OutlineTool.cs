using System.Linq;
using UnityEngine;

namespace Scenegate
{
    static class OutlineTool
    {
        public static void Register(ToolRegistry tools) => tools.Read("debug.hierarchy", Outline);

        static object Outline(ToolCall call)
        {
            using var scope = SceneScope.One(call.Args.String("scene"));
            var page = Page.Of(call, Hierarchy.Walk(scope.Roots, call.Args.Int("depth", min: 0) ?? 3));
            var lines = page.Items.Select(entry => Line(entry.Object, entry.Level)).ToList();
            var isPaged = call.Args.Has("limit") || call.Args.Has("cursor");
            return page.AsBare(isPaged ? lines : (object)string.Concat(lines.Select(line => line + "\n")));
        }

        static string Line(GameObject target, int level)
        {
            var components = ObjectRows.ComponentNames(target).Where(name => name != nameof(Transform)).ToList();
            var list = components.Count > 0 ? $" [{string.Join(", ", components)}]" : "";

            // A line break in a name would read as another object.
            var name = target.name.Replace("\r", "\\r").Replace("\n", "\\n");
            return $"{new string(' ', level * 2)}{(target.activeSelf ? '▶' : '▷')} {name}{list}";
        }
    }
}
