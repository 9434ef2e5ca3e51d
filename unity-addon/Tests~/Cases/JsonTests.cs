using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate.Tests
{
    static class JsonTests
    {
        [Test]
        static void NumbersIgnoreTheCulture()
        {
            Check.Equal("[0.5,0.1,-1234567.25,1E+30]", Json.Write(new object[] { 0.5, 0.1f, -1234567.25m, 1e30 }));
            Check.True(Json.Parse("0.5") is 0.5, "0.5 read as a half");
            Check.True(Json.Parse("568105584918935294") is 568105584918935294L, "a 64-bit number kept exactly");
        }

        [Test]
        static void NumbersThatJsonLacksBecomeStrings()
        {
            var numbers = new object[] { float.NaN, float.PositiveInfinity, double.NegativeInfinity };
            Check.Equal("[\"NaN\",\"Infinity\",\"-Infinity\"]", Json.Write(numbers));
        }

        [Test]
        static void EscapesAndNestedArraysAreReadExactly()
        {
            var parsed = Json.ParseObject(@"{""a:b"": ""C:\\new\\"", ""u"": ""\u00e9\ud83d\ude00\/\f"", ""m"": [[1, 2], [3]]}");
            Check.True(parsed.Text("a:b") == @"C:\new\", "a Windows path intact");
            Check.True(parsed.Text("u") == "é😀/\f", "escapes decoded");
            Check.Equal(new[] { new[] { 1, 2 }, new[] { 3 } }, parsed["m"]);
        }

        [Test]
        static void MalformedTextIsRefused()
        {
            var texts = new[] { "", "{", "[1,]", "[1 x]", "{a:1}", "01", "1.", "NaN", "\"\\x\"", "\"\\u12\"", "\"a\nb\"", "{} x" };
            foreach (var text in texts.Append("\"\\u123\0\"").Append(new string('[', 100000)))
            {
                Check.Throws<FormatException>(() => Json.Parse(text));
            }
        }

        [Test]
        static void AnyStringComesBackUnchanged()
        {
            const string alphabet = "\"\\/\0\b\n\r\t\u001f u{}[],:İıé日";
            var random = new Random(1);
            for (var round = 0; round < 2000; round++)
            {
                var text = string.Concat(Enumerable.Range(0, random.Next(12)).Select(_ => alphabet[random.Next(alphabet.Length)]));
                var copy = Json.ParseObject(Json.Write(new JsonObject { [text] = text }));
                Check.True(copy.Text(text) == text, "a round trip of " + Json.Write(text));
            }
        }

        /// <summary>SCENEGATE_FUZZ_ROUNDS makes it longer, and SCENEGATE_FUZZ_SEED makes it different.</summary>
        [Test]
        static void FuzzedTextIsRefusedOrComesBackTheSame()
        {
            static int Setting(string name, int usual) => int.TryParse(Environment.GetEnvironmentVariable(name), out var set) ? set : usual;
            var random = new Random(Setting("SCENEGATE_FUZZ_SEED", 1));
            var pieces = new[]
            {
                "{", "}", "[", "]", ",", ":", "\"", "\\", "\\u", "\\ud83d", "\\u0000", "00e9", "\0", "\n", " ", "\ud83d", "İ", "٣",
                "true", "null", "-", "+", ".", "0", "7", "e", "E-", "e308", "e-324", "e99999999999",
                "9223372036854775807", "0.1234567890123456789",
                "\"k\":", "[[", "]]", new string('[', JsonParser.MaxDepth),
            };
            var texts = new List<string> { "{\"a\":[1,-2.5e3,{\"b\":null}],\"c\":\"x\\n\\u00e9\",\"d\":true}", "[]", "0", "\"\"" };
            var (rounds, accepted) = (Setting("SCENEGATE_FUZZ_ROUNDS", 10000), 0);
            for (var round = 0; round < rounds; round++)
            {
                var text = texts[random.Next(texts.Count)];
                for (var edits = random.Next(1, 4); edits > 0; edits--)
                {
                    var at = random.Next(text.Length + 1);
                    var piece = random.Next(8) == 0 ? texts[random.Next(texts.Count)] : pieces[random.Next(pieces.Length)];
                    text = text.Remove(at, Math.Min(random.Next(3), text.Length - at)).Insert(at, piece);
                }

                if (ComesBackTheSame(text))
                {
                    accepted++;
                    texts.AddRange(text.Length < 200 && texts.Count < 5000 ? new[] { text } : new string[0]);
                }
            }

            Check.True(accepted > rounds / 50 && accepted < rounds, $"both kinds of text, but {accepted} of {rounds} were JSON");
        }

        /// <summary>False if the text is refused.</summary>
        static bool ComesBackTheSame(string text)
        {
            object parsed;
            try
            {
                parsed = Json.Parse(text);
            }
            catch (FormatException)
            {
                return false;
            }

            Check.True(AreSame(parsed, Json.Parse(Json.Write(parsed))), $"a round trip of {Json.Write(text)}");
            Check.True(!Regex.IsMatch(text, @"(?<!\\)(\\\\)*\\u(?![0-9a-fA-F]{4})"), $"a bad escape refused in {Json.Write(text)}");
            return true;
        }

        static bool AreSame(object left, object right) => (left, right) switch
        {
            (JsonObject first, JsonObject second) => first.Keys.SequenceEqual(second.Keys)
                && first.All(member => AreSame(member.Value, second[member.Key])),
            (List<object> first, List<object> second) => first.Count == second.Count && first.Zip(second, AreSame).All(same => same),
            (double first, long second) => first == second,
            _ => Equals(left, right),
        };

        [Test]
        static void ACycleIsMarked()
        {
            var list = new List<object> { 1 };
            list.Add(list);
            Check.Equal("[1,\"(cycle)\"]", Json.Write(list));
        }
    }
}
