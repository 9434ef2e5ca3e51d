using System;
using UnityEditor;

namespace Scenegate
{
    /// <summary>The types in [SerializeReference] fields, which Unity spells "Assembly Namespace.Outer/Inner".</summary>
    static class ManagedTypes
    {
        /// <summary>The key that names such a value's type in JSON.</summary>
        public const string Key = "$type";

        public static string FullName(string typename) => typename.Substring(typename.IndexOf(' ') + 1).Replace('/', '+');

        /// <summary>A new value of the named type, which must fit the field.</summary>
        public static object Create(SerializedProperty field, string name)
        {
            var declared = field.managedReferenceFieldTypename;
            var parent = Type.GetType($"{FullName(declared)}, {declared.Split(' ')[0]}", throwOnError: true);
            var type = TypeFinder.RequireCreatable(TypeFinder.Derived(parent, name));
            return type.IsSerializable && !typeof(UnityEngine.Object).IsAssignableFrom(type)
                ? Activator.CreateInstance(type, nonPublic: true)
                : throw ToolException.InvalidArguments(
                    $"{type.Name} is not a plain [Serializable] class, so {field.propertyPath} cannot hold it.");
        }
    }
}
