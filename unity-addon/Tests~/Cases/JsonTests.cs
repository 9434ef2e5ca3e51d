using System;
using System.Collections.Generic;
using System.Linq;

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
            foreach (var text in texts.Append(new string('[', 100000)))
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

        [Test]
        static void ACycleIsMarked()
        {
            var list = new List<object> { 1 };
            list.Add(list);
            Check.Equal("[1,\"(cycle)\"]", Json.Write(list));
        }
    }
}
