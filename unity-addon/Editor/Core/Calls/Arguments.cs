using System;
using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>
    /// A call's arguments by type. An absent one, or JSON null, reads as null. It remembers which were read,
    /// so that the caller is told of one that had no effect.
    /// </summary>
    sealed class Arguments
    {
        readonly HashSet<string> read;

        public Arguments(JsonObject values, IEnumerable<string> alreadyRead = null)
        {
            Values = values;
            read = new HashSet<string>(alreadyRead ?? Enumerable.Empty<string>());
        }

        /// <summary>Every argument. Looking here does not count as reading.</summary>
        public JsonObject Values { get; }

        public IEnumerable<string> ReadNames => read;

        public IEnumerable<string> UnreadNames => Values.Keys.Where(name => !read.Contains(name));

        /// <summary>Whether it was given, even as null. Asking does not count as reading.</summary>
        public bool Has(string name) => Values.ContainsKey(name);

        /// <summary>The value as parsed JSON, of any type.</summary>
        public object Value(string name)
        {
            read.Add(name);
            return Values[name];
        }

        public string String(string name) => Typed<string>(name, "a string");

        public string RequiredString(string name)
        {
            var text = String(name);
            return string.IsNullOrEmpty(text) ? throw Missing(name) : text;
        }

        public JsonObject Object(string name) => Typed<JsonObject>(name, "an object");

        public List<object> Array(string name) => Typed<List<object>>(name, "an array");

        public bool? Bool(string name)
        {
            var value = Value(name);
            return value == null || value is bool ? (bool?)value : throw Wrong(name, "true or false");
        }

        public double? Double(string name)
        {
            var value = Value(name);
            if (value == null)
            {
                return null;
            }

            return Json.IsNumber(value) ? Convert.ToDouble(value) : throw Wrong(name, "a number");
        }

        public float? Float(string name)
        {
            var number = Double(name);
            return number > float.MaxValue || number < float.MinValue
                ? throw Wrong(name, "within the range of a float")
                : (float?)number;
        }

        public int? Int(string name, int min = int.MinValue, int max = int.MaxValue)
        {
            var number = Double(name);
            if (number != null && (number % 1 != 0 || number < min || number > max))
            {
                throw Wrong(name, FormattableString.Invariant($"a whole number from {min} to {max}"));
            }

            return (int?)number;
        }

        /// <summary>One of the choices, in any letter case, spelt as the choice is.</summary>
        public string Choice(string name, params string[] choices)
        {
            var text = String(name);
            if (text == null)
            {
                return null;
            }

            return choices.FirstOrDefault(choice => choice.EqualsIgnoringCase(text))
                ?? throw Wrong(name, "one of " + string.Join(", ", choices));
        }

        public T? Enum<T>(string name) where T : struct, Enum
        {
            var choice = Choice(name, System.Enum.GetNames(typeof(T)));
            return choice == null ? (T?)null : (T)System.Enum.Parse(typeof(T), choice);
        }

        public static ToolException Missing(string name) => ToolException.InvalidArguments($"'{name}' is required.");

        T Typed<T>(string name, string expected) where T : class
        {
            var value = Value(name);
            return value == null ? null : value as T ?? throw Wrong(name, expected);
        }

        ToolException Wrong(string name, string expected)
        {
            return ToolException.InvalidArguments($"'{name}' must be {expected}, not {Json.Write(Values[name]).Shorten(80)}.");
        }
    }
}
