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
            var name = string.Concat(target.name.Select(Escaped));
            return $"{new string(' ', level * 2)}{(target.activeSelf ? '▶' : '▷')} {name}{list}";
        }

        // A line break in a name would read as another object, and a terminal acts on other control characters.
        static string Escaped(char character) => character switch
        {
            '\n' => @"\n",
            '\r' => @"\r",
            '\t' => @"\t",
            _ when char.IsControl(character) || character is '\u2028' or '\u2029' => $@"\u{(int)character:x4}",
            _ => character.ToString(),
        };
    }
}
