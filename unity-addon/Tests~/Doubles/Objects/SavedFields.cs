using System;
using System.Collections;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace UnityDouble
{
    /// <summary>Unity's rules for which fields are saved, and deep copies of their values.</summary>
    static class SavedFields
    {
        const BindingFlags Declared = BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        public static IEnumerable<FieldInfo> Of(Type type) => AllFields(type).Where(IsSaved);

        /// <param name="copies">Objects already copied. A reference to any other engine object is kept.</param>
        public static Dictionary<FieldInfo, object> Capture(object owner, Dictionary<object, object> copies = null)
        {
            copies ??= new Dictionary<object, object>();
            return Of(owner.GetType()).ToDictionary(field => field, field => Copy(field.GetValue(owner), copies));
        }

        public static void Restore(object owner, Dictionary<FieldInfo, object> values)
        {
            var copies = new Dictionary<object, object>();
            foreach (var pair in values)
            {
                pair.Key.SetValue(owner, Copy(pair.Value, copies));
            }
        }

        public static object Copy(object value, Dictionary<object, object> copies)
        {
            if (value == null || value is string || value.GetType().IsPrimitive || value is Enum)
            {
                return value;
            }

            if (copies.TryGetValue(value, out var known) || value is Object)
            {
                return known ?? value;
            }

            if (value is IList items)
            {
                return List(value.GetType(), items.Cast<object>().Select(item => Copy(item, copies)).ToList());
            }

            var copy = Activator.CreateInstance(value.GetType(), true);
            if (!value.GetType().IsValueType)
            {
                copies[value] = copy;
            }

            foreach (var field in AllFields(value.GetType()))
            {
                field.SetValue(copy, Copy(field.GetValue(value), copies));
            }

            return copy;
        }

        public static bool AreEqual(object a, object b)
        {
            if (a == null || b == null || a is string || a is Object || a is Enum || a.GetType().IsPrimitive || a.GetType() != b.GetType())
            {
                return Equals(a, b);
            }

            return a is IList left && b is IList right
                ? left.Count == right.Count && Enumerable.Range(0, left.Count).All(index => AreEqual(left[index], right[index]))
                : AllFields(a.GetType()).All(field => AreEqual(field.GetValue(a), field.GetValue(b)));
        }

        public static Type ItemType(Type list) => list.GetElementType() ?? list.GetGenericArguments()[0];

        public static IList List(Type type, List<object> items)
        {
            var array = Array.CreateInstance(ItemType(type), items.Count);
            Array.Copy(items.ToArray(), array, items.Count);
            return type.IsArray ? array : (IList)Activator.CreateInstance(type, array);
        }

        static IEnumerable<FieldInfo> AllFields(Type type)
        {
            return type == null ? Enumerable.Empty<FieldInfo>() : AllFields(type.BaseType).Concat(type.GetFields(Declared));
        }

        static bool IsSaved(FieldInfo field)
        {
            var isMarked = field.IsDefined(typeof(SerializeField)) || field.IsDefined(typeof(SerializeReference));
            return (field.IsPublic || isMarked) && !field.IsNotSerialized && !field.IsInitOnly;
        }
    }
}
