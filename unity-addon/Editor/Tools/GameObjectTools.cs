using System.Linq;
using UnityEditor;
using UnityEditorInternal;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace Scenegate
{
    static class GameObjectTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Read("gameobject.find", Find);
            tools.Read("gameobject.getAll", GetAll);
            tools.Read("gameobject.getData", GetData);
            tools.Undoable("gameobject.create", Create);
            tools.Undoable("gameobject.destroy", Destroy);
            tools.Undoable("gameobject.delete", Destroy);
            tools.Undoable("gameobject.setActive", SetActive);
            tools.Undoable("gameobject.setParent", SetParent);
            tools.Undoable("gameobject.modify", Modify);
            tools.Undoable("gameobject.duplicate", Duplicate);
        }

        static object Find(ToolCall call)
        {
            var name = call.Args.String("name");
            var tag = Tag(call);
            var typeName = call.Args.String("type");
            var type = string.IsNullOrEmpty(typeName) ? null : TypeFinder.Component(typeName);
            var includeInactive = call.Args.Bool("includeInactive") ?? false;
            using var scope = SceneScope.Everything(call.Args.String("scene"));
            var matches = (string.IsNullOrEmpty(name) ? scope.Objects : ObjectFinder.All(scope, name))
                .Where(found => tag == null || found.tag == tag)
                .Where(found => type == null || found.GetComponents<Component>().Any(type.IsInstanceOfType))
                .ToList();
            var shown = matches.Where(found => includeInactive || Hierarchy.IsActive(found)).ToList();
            if (shown.Count == 0 && matches.Count > 0)
            {
                call.Warn($"Only inactive objects match ({matches.Count}). Pass includeInactive: true to see them.");
            }

            return Page.Of(call, shown).AsArray(new ObjectRows(call, defaultDepth: 1).Tree);
        }

        static object GetAll(ToolCall call)
        {
            var activeOnly = call.Args.Bool("activeOnly") ?? false;
            var withPosition = call.Args.Bool("includePosition") ?? true;
            var filter = call.Args.String("nameFilter") ?? "";
            using var scope = SceneScope.Everything(call.Args.String("scene"));
            var objects = (call.Args.Bool("rootOnly") ?? false ? scope.Roots : scope.Objects)
                .Where(found => (!activeOnly || Hierarchy.IsActive(found)) && found.name.ContainsIgnoringCase(filter));
            return Page.Of(call, objects).AsObject("objects", found => FlatRow(found, withPosition));
        }

        static JsonObject FlatRow(GameObject target, bool withPosition)
        {
            var row = ObjectRows.Brief(target);
            row["active"] = Hierarchy.IsActive(target);
            if (withPosition)
            {
                var position = target.transform.position;
                (row["x"], row["y"], row["z"]) = (position.x, position.y, position.z);
            }

            if (target.transform.parent != null)
            {
                row["parent"] = target.transform.parent.name;
            }

            return row;
        }

        static object GetData(ToolCall call)
        {
            var rows = new ObjectRows(call, defaultDepth: 3, call.Args.Bool("includeComponents") ?? true);
            return ObjectFinder.Read(call, "name", rows.Tree);
        }

        static object Create(ToolCall call)
        {
            var name = call.Args.String("name") ?? "New GameObject";
            var primitive = call.Args.Enum<PrimitiveType>("primitive");
            var given = GivenValue.Of(call, "position");
            var position = given.IsNull ? (Vector3?)null : given.Vector3(Vector3.zero);
            var parent = Parent(call);
            WriteGuard.RequireScene(call, parent == null ? SceneManager.GetActiveScene() : parent.gameObject.scene);
            var created = primitive == null ? new GameObject(name) : GameObject.CreatePrimitive(primitive.Value);
            created.name = name;
            Hierarchy.Adopt(created, parent);
            if (position != null)
            {
                Hierarchy.Edit(created.transform, () => created.transform.position = position.Value);
            }

            return new ObjectRows(call, defaultDepth: 1).Tree(created);
        }

        static object Destroy(ToolCall call)
        {
            var target = Hierarchy.BelowPrefabRoot(ObjectFinder.ToEdit(call, "name"), "destroyed");
            var (name, path) = (target.name, Hierarchy.PathOf(target));
            Undo.DestroyObjectImmediate(target);
            return target == null
                ? new { success = true, destroyed = name, path }
                : throw new ToolException(
                    $"Unity did not destroy '{path}'. If it is part of a prefab instance, open the prefab with prefab.open.");
        }

        static object SetActive(ToolCall call)
        {
            var target = ObjectFinder.ToEdit(call, "name");
            var active = call.Args.Bool("active") ?? true;
            call.NoteValues(target.activeSelf, active);
            Hierarchy.Edit(target, () => target.SetActive(active));
            if (active && !target.activeInHierarchy)
            {
                call.Warn($"'{target.name}' stays hidden, because one of its parents is inactive.");
            }

            return new { success = true, target.name, active };
        }

        static object SetParent(ToolCall call)
        {
            var child = ObjectFinder.ToEdit(call, "child");
            var before = Hierarchy.PathOf(child);
            Hierarchy.SetParent(call, child, Parent(call), call.Args.Bool("worldPositionStays") ?? true);
            call.NoteValues(before, Hierarchy.PathOf(child));
            return new { success = true, path = Hierarchy.PathOf(child) };
        }

        static object Modify(ToolCall call)
        {
            var target = ObjectFinder.ToEdit(call, "name");
            var name = NewName(call);
            var tag = Tag(call);
            var given = GivenValue.Of(call, "layer");
            var layer = given.IsNull ? target.layer : given.Layer();
            if (name != null)
            {
                Hierarchy.BelowPrefabRoot(target, "renamed apart from its file");
            }

            var before = new { target.name, target.tag, target.layer };
            Hierarchy.Edit(target, () => (target.name, target.tag, target.layer) = (name ?? target.name, tag ?? target.tag, layer));
            call.NoteValues(before, new { target.name, target.tag, target.layer });
            return Succeeded(ObjectRows.Brief(target));
        }

        static object Duplicate(ToolCall call)
        {
            var original = Hierarchy.BelowPrefabRoot(ObjectFinder.ToEdit(call, "name"), "duplicated");
            var name = NewName(call);
            var copy = DuplicateAsTheMenuDoes(original);
            if (name != null)
            {
                Hierarchy.Edit(copy, () => copy.name = name);
            }

            return Succeeded(new ObjectRows(call, defaultDepth: 1).Tree(copy));
        }

        // Object.Instantiate would cut every prefab link, and 2022.3 has no other call that keeps them.
        static GameObject DuplicateAsTheMenuDoes(GameObject original)
        {
            var selected = Selection.objects;
            try
            {
                Selection.objects = new Object[] { original };
                Unsupported.DuplicateGameObjectsUsingPasteboard();
                var copy = Selection.activeGameObject;
                return copy != null && copy != original ? copy : throw new ToolException($"Unity did not duplicate '{original.name}'.");
            }
            finally
            {
                Selection.objects = selected;
            }
        }

        static JsonObject Succeeded(JsonObject row)
        {
            row["success"] = true;
            return row;
        }

        static Transform Parent(ToolCall call)
        {
            var parent = call.Args.String("parent");
            return string.IsNullOrEmpty(parent) ? Hierarchy.DefaultParent() : ObjectFinder.ForChange(parent).transform;
        }

        static string NewName(ToolCall call)
        {
            return call.Args.String("newName") == "" ? throw Arguments.Missing("newName") : call.Args.String("newName");
        }

        static string Tag(ToolCall call)
        {
            var tag = call.Args.String("tag");
            var tags = InternalEditorUtility.tags;
            return string.IsNullOrEmpty(tag) ? null : tags.Contains(tag) ? tag : call.Args.Choice("tag", tags);
        }
    }
}
