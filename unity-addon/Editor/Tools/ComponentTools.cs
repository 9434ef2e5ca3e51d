using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class ComponentTools
    {
        public static void Register(ToolRegistry tools)
        {
            tools.Undoable("component.add", Add);
            tools.Undoable("component.remove", Remove);
            tools.Undoable("component.set", Set);
            tools.Read("component.get", call => ObjectFinder.Read(call, "gameObject", owner => Get(call, owner)));
            tools.Read("component.list", List);
        }

        static object Add(ToolCall call)
        {
            var owner = ObjectFinder.ToEdit(call, "gameObject");
            var type = TypeFinder.RequireCreatable(TypeFinder.Component(call.Args.RequiredString("type")));
            var added = Undo.AddComponent(owner, type);
            if (added == null)
            {
                throw new ToolException(
                    $"Unity did not add {type.Name} to '{owner.name}', which has {Inventory(owner)}. "
                    + "It may allow only one, or clash with another of these.");
            }

            return new { success = true, component = type.Name, id = ObjectIds.Of(added) };
        }

        static object Remove(ToolCall call)
        {
            if (MissingScripts.IsTypeName(call.Args.RequiredString("type")))
            {
                return MissingScripts.Remove(call, ObjectFinder.ToEdit(call, "gameObject"));
            }

            var component = ForChange(call);
            var name = component.GetType().Name;
            if (component is Transform)
            {
                throw ToolException.InvalidArguments("Every object needs its Transform. gameobject.destroy removes the whole object.");
            }

            var others = ComponentsOf(component.gameObject).Where(other => other != component).ToList();
            bool WouldBeLost(Type needed) => needed.IsInstanceOfType(component) && !others.Any(needed.IsInstanceOfType);
            var dependent = others.FirstOrDefault(other => Needs(other).Any(WouldBeLost));
            if (dependent != null)
            {
                throw new ToolException($"{dependent.GetType().Name} depends on {name}. Remove it first.");
            }

            Undo.DestroyObjectImmediate(component);
            return component == null
                ? new { success = true }
                : throw new ToolException(
                    $"Unity did not remove {name}. Another component may depend on it; console.getErrors may say which.");
        }

        static object Set(ToolCall call)
        {
            FieldWriter.Set(call, ForChange(call));
            return new { success = true };
        }

        static object Get(ToolCall call, GameObject owner)
        {
            var matches = Matching(call, owner);
            if (matches.Count > 1)
            {
                call.Warn($"'{owner.name}' has {matches.Count} of this type, and the first was read. 'index' chooses another.");
            }

            var component = matches[0];
            return new
            {
                type = component.GetType().Name,
                fullType = component.GetType().FullName,
                id = ObjectIds.Of(component),
                gameObject = Hierarchy.PathOf(owner),
                fields = FieldReader.AllOf(call, component),
            };
        }

        static object List(ToolCall call)
        {
            var part = call.Args.String("prefix") ?? "";
            var names = TypeCache.GetTypesDerivedFrom(typeof(Component))
                .Where(type => TypeFinder.CanCreate(type) && (part.Contains(".") ? type.FullName : type.Name).ContainsIgnoringCase(part))
                .Select(type => type.FullName)
                .OrderBy(name => name, StringComparer.Ordinal);
            return Page.Of(call, names).AsArray(name => name);
        }

        static Component ForChange(ToolCall call)
        {
            var address = call.Args.RequiredString("gameObject");
            var matches = Matching(call, ObjectFinder.ToEdit(call, "gameObject"));
            return matches.Count == 1
                ? matches[0]
                : throw ToolException.InvalidArguments(
                    $"'{address}' has {matches.Count} components of this type. Give an 'index', from 0.");
        }

        // The object's own types are searched first, so a name that two namespaces share is no obstacle.
        static List<Component> Matching(ToolCall call, GameObject owner)
        {
            var name = call.Args.RequiredString("type");
            var components = ComponentsOf(owner);
            var ownTypes = components.SelectMany(component => TypeFinder.Lineage(component.GetType())).Distinct().ToList();
            var type = TypeFinder.Among(ownTypes, name)
                ?? throw new ToolException($"'{owner.name}' has no {name}. It has {Inventory(owner)}.");
            var matches = components.Where(type.IsInstanceOfType).ToList();
            var index = call.Args.Int("index", min: 0, max: matches.Count - 1);
            return index == null ? matches : matches.GetRange(index.Value, 1);
        }

        static List<Component> ComponentsOf(GameObject owner)
        {
            return owner.GetComponents<Component>().Where(component => component != null).ToList();
        }

        static string Inventory(GameObject owner) => string.Join(", ", ObjectRows.ComponentNames(owner));

        static IEnumerable<Type> Needs(Component component)
        {
            return component.GetType().GetCustomAttributes<RequireComponent>(inherit: true)
                .SelectMany(needs => new[] { needs.m_Type0, needs.m_Type1, needs.m_Type2 })
                .Where(type => type != null);
        }
    }
}
