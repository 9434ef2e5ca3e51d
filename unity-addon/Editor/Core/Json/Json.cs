using System;
using System.Collections.Generic;
using System.Globalization;
using System.Text;

namespace Scenegate
{
    /// <summary>
    /// JSON that ignores the machine's culture. A parsed tree holds JsonObject, List&lt;object&gt;, string, bool,
    /// long, double and null. Unity ships no general JSON library, and a bundled one clashes with other packages.
    /// </summary>
    static class Json
    {
        /// <exception cref="FormatException">The text is not JSON.</exception>
        public static object Parse(string text) => new JsonParser(text).ParseDocument();

        public static JsonObject ParseObject(string text)
        {
            return Parse(text) as JsonObject ?? throw new FormatException("Expected a JSON object.");
        }

        /// <summary>Writes anything that <see cref="JsonTree"/> can convert.</summary>
        public static string Write(object value)
        {
            var text = new StringBuilder();
            Append(text, JsonTree.From(value));
            return text.ToString();
        }

        public static bool IsNumber(object value) => value is long || value is double || value is int || value is float;

        static void Append(StringBuilder text, object node)
        {
            switch (node)
            {
                case null:
                    text.Append("null");
                    break;
                case bool flag:
                    text.Append(flag ? "true" : "false");
                    break;
                case long whole:
                    text.Append(whole.ToString(CultureInfo.InvariantCulture));
                    break;
                case double number:
                    text.Append(number.ToString("R", CultureInfo.InvariantCulture));
                    break;
                case JsonObject members:
                    AppendObject(text, members);
                    break;
                case List<object> items:
                    AppendArray(text, items);
                    break;
                default:
                    AppendString(text, (string)node);
                    break;
            }
        }

        static void AppendObject(StringBuilder text, JsonObject members)
        {
            text.Append('{');
            var separator = "";
            foreach (var member in members)
            {
                AppendString(text.Append(separator), member.Key);
                Append(text.Append(':'), member.Value);
                separator = ",";
            }

            text.Append('}');
        }

        static void AppendArray(StringBuilder text, List<object> items)
        {
            text.Append('[');
            var separator = "";
            foreach (var item in items)
            {
                Append(text.Append(separator), item);
                separator = ",";
            }

            text.Append(']');
        }

        // Half a surrogate pair is left as it is: encoding to UTF-8 replaces it, while its escape would be refused.
        static void AppendString(StringBuilder text, string value)
        {
            text.Append('"');
            foreach (var character in value)
            {
                if (character == '"' || character == '\\')
                {
                    text.Append('\\').Append(character);
                }
                else if (character == '\n')
                {
                    text.Append("\\n");
                }
                else if (character < ' ')
                {
                    text.Append("\\u").Append(((int)character).ToString("x4", CultureInfo.InvariantCulture));
                }
                else
                {
                    text.Append(character);
                }
            }

            text.Append('"');
        }
    }
}
