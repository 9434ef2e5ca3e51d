using System;
using System.Collections;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;

namespace Scenegate
{
    /// <summary>Turns what a tool returns (anonymous objects, collections, enums, structs) into a plain JSON tree.</summary>
    sealed class JsonTree
    {
        // Project code can return an endless sequence, or getters that make new objects for ever.
        const int MaxResultValues = 3000000;

        // The gateway reads 128 levels, and a result travels inside an envelope.
        const int MaxResultDepth = 120;

        readonly int maxDepth;
        readonly int maxValues;
        readonly Func<object, object> substitute;
        readonly List<object> ancestors = new List<object>();
        int values;

        JsonTree(int maxDepth, int maxValues, Func<object, object> substitute)
        {
            this.maxDepth = maxDepth;
            this.maxValues = maxValues;
            this.substitute = substitute;
        }

        public static object From(object value) => new JsonTree(JsonParser.MaxDepth, int.MaxValue, same => same).ToNode(value);

        /// <param name="substitute">Gives a stand-in for an object that must not be walked, or else the object itself.</param>
        public static object OfResult(object value, Func<object, object> substitute)
        {
            return new JsonTree(MaxResultDepth, MaxResultValues, substitute).ToNode(value);
        }

        object ToNode(object value)
        {
            if (++values > maxValues || ancestors.Count >= maxDepth)
            {
                throw new ToolException("The tool ran, but its result is too large or too deeply nested to send. Ask for less.");
            }

            value = substitute(value);
            switch (value)
            {
                case null:
                case string _:
                case bool _:
                case long _:
                    return value;
                case double number:
                    return Finite(number);
                case float single:
                    // Through its shortest text, so that 0.1f is 0.1 and not 0.10000000149.
                    return Finite(double.Parse(single.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture));
                case decimal exact:
                    return (double)exact;
                case int _:
                case uint _:
                case short _:
                case ushort _:
                case byte _:
                case sbyte _:
                    return Convert.ToInt64(value);
                case ulong large:
                    return large <= long.MaxValue ? (object)(long)large : large.ToString(CultureInfo.InvariantCulture);
                case DateTime _:
                case DateTimeOffset _:
                    return ((IFormattable)value).ToString("o", CultureInfo.InvariantCulture);
                case Enum _:
                case char _:
                case Guid _:
                case TimeSpan _:
                case Uri _:
                case MemberInfo _:
                case Assembly _:
                case Delegate _:
                case Exception _:
                case System.IO.FileSystemInfo _:
                    return value.ToString();
            }

            if (ancestors.Any(ancestor => ReferenceEquals(ancestor, value)))
            {
                return "(cycle)";
            }

            ancestors.Add(value);
            var node = ToContainer(value);
            ancestors.RemoveAt(ancestors.Count - 1);
            return node;
        }

        object ToContainer(object value)
        {
            var members = new JsonObject();
            switch (value)
            {
                case IEnumerable<KeyValuePair<string, object>> pairs:
                    foreach (var pair in pairs)
                    {
                        members[pair.Key] = ToNode(pair.Value);
                    }

                    return members;
                case IDictionary dictionary:
                    foreach (DictionaryEntry entry in dictionary)
                    {
                        members[Convert.ToString(entry.Key, CultureInfo.InvariantCulture)] = ToNode(entry.Value);
                    }

                    return members;
                case IEnumerable items:
                    return items.Cast<object>().Select(ToNode).ToList();
                default:
                    return ToMembers(value);
            }
        }

        JsonObject ToMembers(object value)
        {
            const BindingFlags visible = BindingFlags.Public | BindingFlags.Instance;
            var type = value.GetType();
            var members = new JsonObject();
            foreach (var field in type.GetFields(visible))
            {
                members[field.Name] = ToNode(field.GetValue(value));
            }

            // The properties of a struct with public fields are derived ones, such as Vector3.normalized.
            if (type.IsValueType && members.Count > 0)
            {
                return members;
            }

            foreach (var property in type.GetProperties(visible))
            {
                var derivesItself = type.IsValueType && property.PropertyType == type;
                if (property.GetGetMethod() != null && property.GetIndexParameters().Length == 0 && !derivesItself)
                {
                    members[property.Name] = ToNode(Read(property, value));
                }
            }

            return members;
        }

        static object Read(PropertyInfo property, object owner)
        {
            try
            {
                return property.GetValue(owner);
            }
            catch (TargetInvocationException error)
            {
                return $"(threw {error.InnerException?.GetType().Name})";
            }
        }

        static object Finite(double number)
        {
            var isFinite = !double.IsNaN(number) && !double.IsInfinity(number);
            return isFinite ? (object)number : number.ToString(CultureInfo.InvariantCulture);
        }
    }
}
