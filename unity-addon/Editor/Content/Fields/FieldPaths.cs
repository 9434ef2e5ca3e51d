using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text.RegularExpressions;
using UnityEditor;

namespace Scenegate
{
    /// <summary>Finds serialized fields by paths such as items[0].count, under their saved names or their API names.</summary>
    static class FieldPaths
    {
        // Unity's own links between objects. Writing one would corrupt the scene.
        static readonly HashSet<string> Bookkeeping = new HashSet<string>
        {
            "m_ObjectHideFlags", "m_CorrespondingSourceObject", "m_PrefabInstance", "m_PrefabAsset", "m_GameObject", "m_Script",
            "m_Name", "m_EditorHideFlags", "m_EditorClassIdentifier", "m_Children", "m_Father",
        };

        static readonly Regex Step = new Regex(@"^(?<name>[^\[\]]+)(\[(?<index>[0-9]{1,9})\])*$");
        static readonly Regex ReferenceType = new Regex(@"^PPtr<\$?(.+)>$");
        static readonly Regex Decoration = new Regex("^m_|>k__BackingField$|[<_ ]");

        /// <summary>The fields of an object's iterator or of a struct, those that the Inspector hides included.</summary>
        public static IEnumerable<SerializedProperty> Children(SerializedProperty parent)
        {
            var isRoot = parent.depth < 0;
            var at = parent.Copy();
            for (var more = at.Next(true); more && at.depth > parent.depth; more = at.Next(false))
            {
                if (!isRoot || !Bookkeeping.Contains(at.name))
                {
                    yield return at.Copy();
                }
            }
        }

        /// <summary>Unity treats a string as an array too.</summary>
        public static bool IsList(SerializedProperty field) => field.isArray && field.propertyType != SerializedPropertyType.String;

        /// <summary>The short name of what the field holds. Unity spells a reference to a script "PPtr&lt;$Name&gt;".</summary>
        public static string TypeName(SerializedProperty field) => IsList(field) ? "List" : ReferenceType.Replace(field.type, "$1");

        /// <summary>A saved name without its prefix and punctuation.</summary>
        public static string Plain(string name) => Decoration.Replace(name, "");

        /// <param name="mayAppend">Lets the index just past a list's end add an item.</param>
        public static SerializedProperty Find(SerializedObject owner, string path, bool mayAppend = false)
        {
            var at = owner.GetIterator();
            foreach (var step in path.Replace(".Array.data[", "[").Split('.').Select(text => Step.Match(text)))
            {
                if (!step.Success)
                {
                    throw ToolException.InvalidArguments($"'{path}' is not a field path, such as speed or items[0].count.");
                }

                at = Child(at, step.Groups["name"].Value);
                foreach (Capture index in step.Groups["index"].Captures)
                {
                    at = Item(at, int.Parse(index.Value, CultureInfo.InvariantCulture), mayAppend);
                }
            }

            return at;
        }

        /// <summary>The saved name of the top-level field that a name stands for, or null.</summary>
        public static string SavedName(SerializedObject owner, string name)
        {
            return Named(Children(owner.GetIterator()).ToList(), name).FirstOrDefault()?.name;
        }

        public static SerializedProperty Child(SerializedProperty parent, string name)
        {
            var isRoot = parent.depth < 0;
            var fields = isRoot || HasFields(parent) ? Children(parent).ToList() : new List<SerializedProperty>();
            var matches = Named(fields, name);
            if (matches.Count == 1)
            {
                return matches[0];
            }

            var owner = isRoot ? parent.serializedObject.targetObject.GetType().Name : parent.propertyPath;
            var names = string.Join(", ", (matches.Count > 1 ? matches : fields).Select(field => field.name)).Shorten(1000);
            throw ToolException.InvalidArguments(matches.Count > 1
                ? $"'{name}' could mean several fields of {owner}: {names}."
                : $"{owner} has no serialized field '{name}'. It has: {(fields.Count > 0 ? names : "none")}.");
        }

        static bool HasFields(SerializedProperty field) => !field.isArray && field.propertyType != SerializedPropertyType.ObjectReference;

        static List<SerializedProperty> Named(List<SerializedProperty> fields, string name)
        {
            var exact = fields.Where(field => field.name == name).ToList();
            return exact.Count > 0
                ? exact
                : fields.Where(field => Plain(field.name).Equals(Plain(name), StringComparison.OrdinalIgnoreCase)).ToList();
        }

        static SerializedProperty Item(SerializedProperty list, int index, bool mayAppend)
        {
            if (!IsList(list))
            {
                throw ToolException.InvalidArguments($"{list.propertyPath} is not a list.");
            }

            if (mayAppend && index == list.arraySize)
            {
                list.arraySize++;
            }

            return index < list.arraySize
                ? list.GetArrayElementAtIndex(index)
                : throw ToolException.InvalidArguments(
                    $"{list.propertyPath} has {list.arraySize} items, so there is none at index {index}.");
        }
    }
}
