using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>In the atomic batch that applies a plan, "id:plan:N" stands for the object that command N has made.</summary>
    static class Placeholders
    {
        public const string Feature = "placeholderIds";

        static readonly Regex Placeholder = new Regex(@"\Aid:plan:([0-9]+)\z");

        /// <summary>
        /// Puts the real ids into a command's arguments. One that no earlier command has given stays as it is, and
        /// names no object.
        /// </summary>
        public static void Resolve(JsonObject arguments, IReadOnlyList<JsonObject> earlierResults)
        {
            foreach (var key in arguments.Keys.ToList())
            {
                arguments[key] = Resolved(arguments[key], earlierResults);
            }
        }

        static object Resolved(object value, IReadOnlyList<JsonObject> earlierResults)
        {
            switch (value)
            {
                case string text:
                    return IdFor(text, earlierResults) ?? text;
                case List<object> items:
                    return items.Select(item => Resolved(item, earlierResults)).ToList();
                case JsonObject fields:
                    Resolve(fields, earlierResults);
                    return fields;
                default:
                    return value;
            }
        }

        static string IdFor(string text, IReadOnlyList<JsonObject> earlierResults)
        {
            var isPlaceholder = int.TryParse(Placeholder.Match(text).Groups[1].Value, out var number);
            return isPlaceholder ? earlierResults.ElementAtOrDefault(number - 1)?.Object("result")?.Text("id") : null;
        }
    }
}
