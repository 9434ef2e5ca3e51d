using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class SelectionTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Read("editor.getSelection", Get);
            tools.Lasting("editor.setSelection", Set);
        }

        static object Get(ToolCall call)
        {
            var result = Page.Of(call, Selection.objects.Where(selected => selected != null)).AsObject("objects", ObjectRows.Handle);
            result["active"] = ObjectRows.Handle(Selection.activeObject);
            return result;
        }

        static object Set(ToolCall call)
        {
            var given = call.Args.Array("objects") ?? throw Arguments.Missing("objects");
            if (!given.All(item => item is string text && text != ""))
            {
                throw ToolException.InvalidArguments("'objects' must list names, hierarchy paths, ids or asset paths, as strings.");
            }

            var objects = given.Cast<string>().Select(Find).Distinct().ToArray();
            Selection.objects = objects;
            return new { success = true, objects = objects.Select(ObjectRows.Handle).ToList() };
        }

        static Object Find(string text)
        {
            var path = AssetPaths.Clean(text);
            var isAssetPath = AssetPaths.IsWithin(path, "Assets") || AssetPaths.IsWithin(path, "Packages");
            var found = isAssetPath ? AssetDatabase.LoadMainAssetAtPath(path) : ObjectIds.Find(text);
            if (found != null)
            {
                return Hierarchy.OwnerOf(found) ?? found;
            }

            return isAssetPath && !ObjectFinder.Exists(text)
                ? throw ToolException.InvalidArguments($"There is no asset at {path}. asset.find searches the project.")
                : ObjectFinder.ForChange(text);
        }
    }
}
