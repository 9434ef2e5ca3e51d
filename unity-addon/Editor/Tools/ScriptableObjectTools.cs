using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class ScriptableObjectTools
    {
        const string Noun = nameof(ScriptableObject);

        public static void Register(ToolRegistry tools)
        {
            tools.Lasting("scriptableobject.create", Create);
            tools.Lasting("scriptableobject.save", Save);
            tools.Undoable("scriptableobject.setField", SetField);
            tools.Read("scriptableobject.load", Load);
            tools.Read("scriptableobject.getField", GetField);
            tools.Read("scriptableobject.list", List);
        }

        static object Create(ToolCall call)
        {
            var type = TypeFinder.RequireCreatable(TypeFinder.Derived(typeof(ScriptableObject), call.Args.RequiredString("type")));
            if (TypeFinder.Lineage(type).Any(parent => parent.FullName is "UnityEditor.EditorWindow" or "UnityEditor.Editor"))
            {
                throw ToolException.InvalidArguments($"{type.Name} is part of the Editor's interface, and cannot be an asset.");
            }

            var path = AssetPaths.ForNewFile(call.Args.String("path"), call.Args.String("name") ?? "NewScriptableObject", ".asset");
            WriteGuard.RequireFile(call, path);
            var asset = ScriptableObject.CreateInstance(type);
            AssetPaths.Create(asset, path);
            return new { success = true, path, type = type.Name, asset.name };
        }

        static object Save(ToolCall call)
        {
            var asset = ToEdit(call);
            AssetPaths.Save(call, asset);
            return new { success = true, path = AssetDatabase.GetAssetPath(asset) };
        }

        static object SetField(ToolCall call)
        {
            var asset = ToEdit(call);
            var saved = call.Args.Bool("save") ?? true;
            FieldWriter.Set(call, asset);
            if (saved)
            {
                AssetPaths.Save(call, asset);
            }

            return new { success = true, field = call.Args.String("field"), saved };
        }

        static object Load(ToolCall call)
        {
            var asset = AssetFinder.ByPathOrName<ScriptableObject>(call, Noun, isRead: true);
            var path = AssetDatabase.GetAssetPath(asset);
            return new { success = true, path, type = asset.GetType().Name, asset.name, fields = FieldReader.AllOf(call, asset) };
        }

        static object GetField(ToolCall call)
        {
            using var serialized = new SerializedObject(AtPath(call));
            var field = call.Args.RequiredString("field");
            var property = FieldPaths.Find(serialized, field);
            return new { success = true, field, value = new FieldReader(call).Read(property), type = FieldPaths.TypeName(property) };
        }

        static object List(ToolCall call)
        {
            var name = call.Args.String("type");
            var type = string.IsNullOrEmpty(name) ? typeof(ScriptableObject) : TypeFinder.Derived(typeof(ScriptableObject), name);
            var assets = AssetFinder.Search(null, Noun, AssetFinder.Folder(call))
                .Select(path => (Path: path, Type: AssetDatabase.GetMainAssetTypeAtPath(path)))
                .Where(asset => type.IsAssignableFrom(asset.Type));
            return Page.Of(call, assets)
                .AsObject("assets", asset => new { path = asset.Path, name = AssetPaths.NameOf(asset.Path), type = asset.Type.Name });
        }

        static ScriptableObject ToEdit(ToolCall call)
        {
            var asset = AtPath(call);
            WriteGuard.RequireFile(call, AssetDatabase.GetAssetPath(asset));
            return asset;
        }

        static ScriptableObject AtPath(ToolCall call) => AssetFinder.Load<ScriptableObject>(call.Args.RequiredString("path"), Noun);
    }
}
