using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using UnityEngine;

namespace Scenegate
{
    /// <summary>
    /// A caller's JSON value on its way to a typed place. The gateway cannot know that type, so a number, list or
    /// object that a client sent as a string is parsed here.
    /// </summary>
    sealed class GivenValue
    {
        readonly string place;

        /// <param name="place">What errors call it.</param>
        public GivenValue(object raw, string place)
        {
            Raw = raw;
            this.place = place;
            Parsed = raw is string text ? ParseOrKeep(text) : raw;
        }

        public object Raw { get; }

        public object Parsed { get; }

        public bool IsNull => Parsed == null;

        public static GivenValue Of(ToolCall call, string parameter) => new GivenValue(call.Args.Value(parameter), $"'{parameter}'");

        public ToolException Wrong(string expected)
        {
            return ToolException.InvalidArguments($"{place} takes {expected}, not {Json.Write(Raw).Shorten(80)}.");
        }

        public JsonObject Members() => Parsed as JsonObject ?? throw Wrong("an object");

        public GivenValue Member(string key) => new GivenValue(Members()[key], $"{place}.{key}");

        public List<GivenValue> Items()
        {
            var items = Parsed as List<object> ?? throw Wrong("a list");
            return items.Select((item, index) => new GivenValue(item, $"{place}[{index}]")).ToList();
        }

        public string Text()
        {
            return Raw switch
            {
                null => "",
                string text => text,
                _ => Raw is bool || Json.IsNumber(Raw) ? Json.Write(Raw) : throw Wrong("a string"),
            };
        }

        public bool Bool()
        {
            return Parsed switch
            {
                bool flag => flag,
                string text when bool.TryParse(text, out var flag) => flag,
                long number when number == 0 || number == 1 => number == 1,
                _ => throw Wrong("true or false"),
            };
        }

        public double Double()
        {
            return Parsed switch
            {
                "Infinity" => double.PositiveInfinity,
                "-Infinity" => double.NegativeInfinity,
                _ => Json.IsNumber(Parsed) ? Convert.ToDouble(Parsed) : throw Wrong("a number"),
            };
        }

        public float Float()
        {
            var number = Double();
            return double.IsInfinity(number) || Math.Abs(number) <= float.MaxValue
                ? (float)number
                : throw Wrong("a number that fits a float");
        }

        public decimal Whole(decimal min, decimal max)
        {
            var digits = Raw as string ?? Json.Write(Raw);
            var isNumber = decimal.TryParse(digits, NumberStyles.Float, CultureInfo.InvariantCulture, out var number);
            return isNumber && number % 1 == 0 && number >= min && number <= max
                ? number
                : throw Wrong(FormattableString.Invariant($"a whole number from {min} to {max}"));
        }

        /// <summary>A vector's parts, from a list of them all or an object with some. The rest keep their current values.</summary>
        public float[] Parts(string names, params float[] current)
        {
            var keys = names.Select(name => name.ToString()).ToList();
            if (Parsed is List<object> list && list.Count == keys.Count)
            {
                return Items().Select(item => item.Finite()).ToArray();
            }

            if (!(Parsed is JsonObject members) || !members.Keys.All(key => keys.Any(key.EqualsIgnoringCase)))
            {
                throw Wrong($"{{{string.Join(", ", keys)}}}");
            }

            var parts = current.ToArray();
            foreach (var key in members.Keys)
            {
                parts[keys.FindIndex(key.EqualsIgnoringCase)] = Member(key).Finite();
            }

            return parts;
        }

        public Vector3 Vector3(Vector3 current)
        {
            var parts = Parts("xyz", current.x, current.y, current.z);
            return new Vector3(parts[0], parts[1], parts[2]);
        }

        /// <summary>Four parts are a quaternion, and three are Euler angles.</summary>
        public Quaternion Rotation(Quaternion current)
        {
            var isQuaternion = Parsed is JsonObject members
                ? members.Keys.Any("w".EqualsIgnoringCase)
                : (Parsed as List<object>)?.Count == 4;
            if (!isQuaternion)
            {
                return Quaternion.Euler(Vector3(current.eulerAngles));
            }

            var parts = Parts("xyzw", current.x, current.y, current.z, current.w);
            return new Quaternion(parts[0], parts[1], parts[2], parts[3]);
        }

        public Color Color(Color current)
        {
            if (Parsed is JsonObject || Parsed is List<object>)
            {
                var parts = Parts((Parsed as List<object>)?.Count == 3 ? "rgb" : "rgba", current.r, current.g, current.b, current.a);
                return new Color(parts[0], parts[1], parts[2], parts.Length > 3 ? parts[3] : current.a);
            }

            // material.getInfo gives colours without the #.
            var text = (Raw as string ?? "").Trim();
            return ColorUtility.TryParseHtmlString(text, out var color) || ColorUtility.TryParseHtmlString("#" + text, out color)
                ? color
                : throw Wrong("a colour: #RRGGBB, #RRGGBBAA or a name such as red");
        }

        /// <summary>A number, or names: several, as a list or split by commas, make flags or a mask.</summary>
        public int Named(IReadOnlyList<string> names, Func<int, int> valueAt, bool mayCombine = true)
        {
            if (Json.IsNumber(Parsed))
            {
                return unchecked((int)(long)Whole(int.MinValue, uint.MaxValue));
            }

            var words = Parsed is List<object> ? Items().Select(item => item.Text()).ToArray() : Text().Split(',', '|');
            var keys = names.Select(name => name.Replace(" ", "")).ToList();
            var indexes = words.Select(word => keys.FindIndex(key => key.Length > 0 && key.EqualsIgnoringCase(word.Replace(" ", ""))))
                .ToList();
            if (indexes.Contains(-1) || (!mayCombine && indexes.Count != 1))
            {
                throw Wrong("a number or one of " + string.Join(", ", names.Where(name => name.Length > 0)).Shorten(1000));
            }

            return indexes.Aggregate(0, (bits, index) => bits | valueAt(index));
        }

        public int LayerMask() => Named(LayerNames(), layer => 1 << layer);

        public int Layer() => Json.IsNumber(Parsed) ? (int)Whole(0, 31) : Named(LayerNames(), layer => layer, mayCombine: false);

        static List<string> LayerNames() => Enumerable.Range(0, 32).Select(UnityEngine.LayerMask.LayerToName).ToList();

        static object ParseOrKeep(string text)
        {
            try
            {
                return Json.Parse(text);
            }
            catch (FormatException)
            {
                return text;
            }
        }

        float Finite() => float.IsInfinity(Float()) ? throw Wrong("a finite number") : Float();
    }
}
