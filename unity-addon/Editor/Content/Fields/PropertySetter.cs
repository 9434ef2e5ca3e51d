using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Scenegate
{
    /// <summary>Sets a public C# property, for names such as Transform.position that no serialized field has.</summary>
    sealed class PropertySetter
    {
        // Current values are asked for only where a value can be given in part. No reference's getter is run.
        static readonly Dictionary<Type, Func<GivenValue, Func<object>, object>> Conversions =
            new Dictionary<Type, Func<GivenValue, Func<object>, object>>
            {
                [typeof(bool)] = (given, _) => given.Bool(),
                [typeof(int)] = (given, _) => (int)given.Whole(int.MinValue, int.MaxValue),
                [typeof(float)] = (given, _) => given.Float(),
                [typeof(double)] = (given, _) => given.Double(),
                [typeof(string)] = (given, _) => given.Text(),
                [typeof(LayerMask)] = (given, _) => (LayerMask)given.LayerMask(),
                [typeof(Color)] = (given, current) => given.Color((Color)current()),
                [typeof(Quaternion)] = (given, current) => given.Rotation((Quaternion)current()),
                [typeof(Vector3)] = (given, current) => given.Vector3((Vector3)current()),
                [typeof(Vector2)] = (given, current) => ToVector2(given, (Vector2)current()),
            };

        readonly Object target;
        readonly PropertyInfo property;

        PropertySetter(Object target, PropertyInfo property)
        {
            this.target = target;
            this.property = property;
        }

        public bool IsEnum => property.PropertyType.IsEnum;

        /// <summary>The setter of that name, or null. Those of Object and Component, such as name, act on something else.</summary>
        public static PropertySetter Find(Object target, string name)
        {
            var property = target.GetType().GetProperties(BindingFlags.Public | BindingFlags.Instance)
                .Where(found => found.Name.EqualsIgnoringCase(name) && !found.DeclaringType.IsAssignableFrom(typeof(Component)))
                .Where(found => found.CanRead && found.GetSetMethod() != null && found.GetIndexParameters().Length == 0)
                .Where(found => CanConvertTo(found.PropertyType))
                .OrderBy(found => found.Name != name)
                .FirstOrDefault();
            return property == null ? null : new PropertySetter(target, property);
        }

        public void Set(GivenValue given)
        {
            var value = Convert(given);
            Hierarchy.Edit(target, () => property.SetValue(target, value));
        }

        static bool CanConvertTo(Type type) => type.IsEnum || Conversions.ContainsKey(type) || typeof(Object).IsAssignableFrom(type);

        static Vector2 ToVector2(GivenValue given, Vector2 current)
        {
            var parts = given.Parts("xy", current.x, current.y);
            return new Vector2(parts[0], parts[1]);
        }

        object Convert(GivenValue given)
        {
            var type = property.PropertyType;
            if (type.IsEnum)
            {
                var names = Enum.GetNames(type);
                int ValueAt(int index) => unchecked((int)System.Convert.ToInt64(Enum.Parse(type, names[index])));
                return Enum.ToObject(type, given.Named(names, ValueAt));
            }

            return Conversions.TryGetValue(type, out var convert)
                ? convert(given, () => property.GetValue(target))
                : References.Resolve(given, type.Name, target);
        }
    }
}
