using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Finds a type by its short or full name.</summary>
    static class TypeFinder
    {
        public static Type Component(string name) => Derived(typeof(UnityEngine.Component), name);

        public static Type Derived(Type parent, string name)
        {
            var types = TypeCache.GetTypesDerivedFrom(parent).Append(parent).ToList();
            var match = Among(types, name);
            if (match != null)
            {
                return match;
            }

            var similar = types.Where(type => type.Name.ContainsIgnoringCase(name)).Take(5).ToList();
            var advice = similar.Count > 0
                ? $"Similar: {Names(similar)}."
                : "If its script is new, call editor.refresh and check that it compiles.";
            throw ToolException.InvalidArguments($"No {parent.Name} type is named '{name}'. {advice}");
        }

        /// <summary>The one type with this name, or null. The more exact spelling wins.</summary>
        public static Type Among(IReadOnlyList<Type> types, string name)
        {
            var dotted = name.Trim().Replace('+', '.');
            var spellings = new Func<string, bool>[]
            {
                full => full == dotted,
                full => full == "UnityEngine." + dotted,
                full => full.EndsWith("." + dotted, StringComparison.Ordinal),
                full => ("." + full).EndsWith("." + dotted, StringComparison.OrdinalIgnoreCase),
            };
            var matches = spellings
                .Select(fits => types.Where(type => type.FullName != null && fits(type.FullName.Replace('+', '.'))).ToList())
                .FirstOrDefault(found => found.Count > 0);
            if (matches?.Count > 1)
            {
                throw ToolException.InvalidArguments($"Several types are named '{name}': {Names(matches)}. Give one's full name.");
            }

            return matches?[0];
        }

        /// <summary>The type and its base types.</summary>
        public static IEnumerable<Type> Lineage(Type type)
        {
            for (; type != null; type = type.BaseType)
            {
                yield return type;
            }
        }

        public static bool CanCreate(Type type) => !type.IsAbstract && !type.ContainsGenericParameters;

        public static Type RequireCreatable(Type type)
        {
            return CanCreate(type)
                ? type
                : throw ToolException.InvalidArguments($"{type.Name} is abstract. Name a type that derives from it.");
        }

        static string Names(IEnumerable<Type> types) => string.Join(", ", types.Select(type => type.FullName));
    }
}
