using System;
using System.Collections.Generic;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Turns a caller's value into a C# value of a type that holds no reference.</summary>
    static class PlainValues
    {
        // Current values are asked for only where a value can be given in part. No reference's getter is run.
        static readonly Dictionary<Type, Func<GivenValue, Func<object>, object>> Conversions =
            new Dictionary<Type, Func<GivenValue, Func<object>, object>>
            {
                [typeof(bool)] = (given, _) => given.Bool(),
                [typeof(int)] = (given, _) => (int)given.Whole(int.MinValue, int.MaxValue),
                [typeof(uint)] = (given, _) => (uint)given.Whole(0, uint.MaxValue),
                [typeof(float)] = (given, _) => given.Float(),
                [typeof(double)] = (given, _) => given.Double(),
                [typeof(string)] = (given, _) => given.Text(),
                [typeof(LayerMask)] = (given, _) => (LayerMask)given.LayerMask(),
                [typeof(Color)] = (given, current) => given.Color((Color)current()),
                [typeof(Quaternion)] = (given, current) => given.Rotation((Quaternion)current()),
                [typeof(Vector3)] = (given, current) => given.Vector3((Vector3)current()),
                [typeof(Vector2)] = (given, current) => ToVector2(given, (Vector2)current()),
            };

        public static bool Includes(Type type) => type.IsEnum || Conversions.ContainsKey(type);

        public static object Convert(GivenValue given, Type type, Func<object> current)
        {
            if (!type.IsEnum)
            {
                return Conversions[type](given, current);
            }

            var names = Enum.GetNames(type);
            int ValueAt(int index) => unchecked((int)System.Convert.ToInt64(Enum.Parse(type, names[index])));
            return Enum.ToObject(type, given.Named(names, ValueAt));
        }

        static Vector2 ToVector2(GivenValue given, Vector2 current)
        {
            var parts = given.Parts("xy", current.x, current.y);
            return new Vector2(parts[0], parts[1]);
        }
    }
}
