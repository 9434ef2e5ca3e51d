using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Text;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>A strict RFC 8259 reader: malformed text is refused, never guessed at.</summary>
    sealed class JsonParser
    {
        // Above the gateway's 128, since the journal wraps what the gateway sent.
        public const int MaxDepth = 192;

        static readonly Regex Number = new Regex(@"\G-?(0|[1-9][0-9]*)(\.[0-9]+)?([eE][+-]?[0-9]+)?");

        readonly string text;
        int position;

        public JsonParser(string text)
        {
            this.text = text;
        }

        public object ParseDocument()
        {
            var value = ParseValue(0);
            SkipSpace();
            return position == text.Length ? value : throw Expected("the end of the text");
        }

        object ParseValue(int depth)
        {
            if (depth > MaxDepth)
            {
                throw Expected("less nesting");
            }

            if (Take("\""))
            {
                return ParseString();
            }

            if (Take("{"))
            {
                return ParseObject(depth);
            }

            if (Take("["))
            {
                return ParseArray(depth);
            }

            if (Take("true"))
            {
                return true;
            }

            if (Take("false"))
            {
                return false;
            }

            return Take("null") ? null : ParseNumber();
        }

        JsonObject ParseObject(int depth)
        {
            var members = new JsonObject();
            if (Take("}"))
            {
                return members;
            }

            do
            {
                Require("\"");
                var key = ParseString();
                Require(":");
                members[key] = ParseValue(depth + 1);
            }
            while (Take(","));

            Require("}");
            return members;
        }

        List<object> ParseArray(int depth)
        {
            var items = new List<object>();
            if (Take("]"))
            {
                return items;
            }

            do
            {
                items.Add(ParseValue(depth + 1));
            }
            while (Take(","));

            Require("]");
            return items;
        }

        string ParseString()
        {
            var value = new StringBuilder();
            while (position < text.Length && text[position] >= ' ')
            {
                var character = text[position++];
                if (character == '"')
                {
                    return value.ToString();
                }

                value.Append(character == '\\' ? ParseEscape() : character);
            }

            throw Expected("a closing quote");
        }

        char ParseEscape()
        {
            var kind = position < text.Length ? text[position++] : '\0';
            var simple = "\"\\/bfnrt".IndexOf(kind);
            if (simple >= 0)
            {
                return "\"\\/\b\f\n\r\t"[simple];
            }

            if (kind == 'u' && position + 4 <= text.Length && text.Substring(position, 4).All(Uri.IsHexDigit))
            {
                position += 4;
                return (char)Convert.ToUInt16(text.Substring(position - 4, 4), 16);
            }

            throw Expected("an escape");
        }

        object ParseNumber()
        {
            var digits = Number.Match(text, position).Value;
            position += digits.Length;
            if (long.TryParse(digits, NumberStyles.AllowLeadingSign, CultureInfo.InvariantCulture, out var whole))
            {
                return whole;
            }

            if (double.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number))
            {
                return number;
            }

            throw Expected("a value");
        }

        bool Take(string token)
        {
            SkipSpace();
            if (string.CompareOrdinal(text, position, token, 0, token.Length) != 0)
            {
                return false;
            }

            position += token.Length;
            return true;
        }

        void Require(string token)
        {
            if (!Take(token))
            {
                throw Expected(token);
            }
        }

        void SkipSpace()
        {
            while (position < text.Length && " \t\r\n".IndexOf(text[position]) >= 0)
            {
                position++;
            }
        }

        FormatException Expected(string what) => new FormatException($"Expected {what} at character {position + 1}.");
    }
}
