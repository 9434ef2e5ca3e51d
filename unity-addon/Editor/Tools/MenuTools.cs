using System;
using System.Linq;
using System.Reflection;
using UnityEditor;

namespace Scenegate
{
    static class MenuTools
    {
        // Unity tells what a menu holds, but not which menus there are.
        static readonly string[] UnitysMenus = { "File", "Edit", "Assets", "GameObject", "Component", "Services", "Window", "Help" };

        // Items under these are not in the menu bar.
        static readonly string[] HiddenMenus = { "CONTEXT", "internal:" };

        public static void Register(ToolRegistry tools)
        {
            tools.Read("menu.list", List);
            tools.Lasting("menu.execute", Execute);
        }

        // Whether an item is enabled is not asked, since that would run the project's code in a read.
        static object List(ToolCall call)
        {
            var filter = call.Args.String("filter") ?? "";
            var added = TypeCache.GetMethodsWithAttribute<MenuItem>()
                .SelectMany(method => method.GetCustomAttributes<MenuItem>())
                .Select(item => item.menuItem.Split('/')[0])
                .Where(menu => !HiddenMenus.Any(hidden => menu.StartsWith(hidden, StringComparison.Ordinal)))
                .OrderBy(menu => menu, StringComparer.Ordinal);
            var paths = UnitysMenus.Union(added)
                .SelectMany(menu => Unsupported.GetSubmenus(menu))
                .Distinct()
                .Where(path => path.ContainsIgnoringCase(filter));
            return Page.Of(call, paths).AsObject("menuPaths", path => path);
        }

        static object Execute(ToolCall call)
        {
            var menuPath = call.Args.RequiredString("menuPath");
            return EditorApplication.ExecuteMenuItem(menuPath)
                ? new { success = true, menuPath }
                : throw new ToolException(
                    $"The menu item '{menuPath}' does not exist or is disabled. Spell it as the English menus do, without its shortcut.");
        }
    }
}
