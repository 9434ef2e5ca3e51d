using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Scenegate.Tests
{
    /// <summary>
    /// Holds replies to the catalogue's result schemas. It is stricter than they are: a key that a schema lacks is a fault,
    /// so that none goes undocumented.
    /// </summary>
    static class ResultSchemas
    {
        static readonly JsonObject Table =
            Json.ParseObject(File.ReadAllText(Path.Combine(Scratch.AddOnFolder, "../host/gate/results.json")));

        static readonly List<JsonObject> Catalogue = Coverage.Catalogue;

        /// <summary>Fails the test unless the reply fits. A custom tool or a plugin's tool has no schema.</summary>
        public static void Require(string tool, Reply reply)
        {
            var faults = Faults(tool, reply.Success, reply.Raw).Take(10).ToList();
            Check.True(faults.Count == 0, "a result that fits host/gate/results.json, but " + string.Join("; ", faults));
        }

        static IEnumerable<string> Faults(string spelling, bool succeeded, object result)
        {
            var tool = Catalogue.Find(entry => entry.Items<string>("aliases").Append(entry.Text("name")).Any(spelling.EqualsIgnoringCase));
            var name = tool?.Text("name");

            // These two fail with their usual result as the details, once they have run something.
            var isSummary = (name == Batch.Name || name == "test.run") && result is JsonObject details && details.ContainsKey("success");
            if (tool == null || !(succeeded || isSummary))
            {
                return Enumerable.Empty<string>();
            }

            var schema = Table.Object("tools").Object(name);
            var faults = schema == null ? new[] { $"{name} has no schema" } : Mismatches(schema, result, name);
            var commands = name == Batch.Name && result is JsonObject batch ? batch.Items<JsonObject>("results") : new List<JsonObject>();
            return faults.Concat(commands.SelectMany(row => Faults(row.Text("tool") ?? "", row.Flag("success"), row["result"])));
        }

        static IEnumerable<string> Mismatches(JsonObject schema, object value, string place)
        {
            var parts = WithSharedShapes(schema).ToList();
            object Keyword(string name) => parts.Select(part => part[name]).FirstOrDefault(found => found != null);

            if (Keyword("anyOf") is List<object> forms)
            {
                var attempts = forms.Select(form => Mismatches((JsonObject)form, value, place).ToList()).ToList();
                return attempts.Any(faults => faults.Count == 0) ? Enumerable.Empty<string>() : attempts.SelectMany(faults => faults);
            }

            var type = Keyword("type");
            var hasType = type == null || (type as List<object> ?? new List<object> { type }).Any(one => HasType(value, (string)one));
            if (!hasType || (Keyword("enum") is List<object> allowed && !allowed.Contains(value)))
            {
                return new[] { $"{place} is {Json.Write(value).Shorten(100)}, not {Json.Write(type ?? Keyword("enum"))}" };
            }

            return value switch
            {
                List<object> items when Keyword("items") is JsonObject each =>
                    items.SelectMany((item, index) => Mismatches(each, item, $"{place}[{index}]")),
                JsonObject members when Keyword("properties") != null =>
                    KeyMismatches(parts, Keyword("additionalProperties") as JsonObject, members, place),
                _ => Enumerable.Empty<string>(),
            };
        }

        static IEnumerable<string> KeyMismatches(List<JsonObject> parts, JsonObject others, JsonObject members, string place)
        {
            var absent = parts.SelectMany(part => part.Items<string>("required")).Where(key => !members.ContainsKey(key));
            var wrong = members.SelectMany(member =>
            {
                var schema = parts.Select(part => part.Object("properties")?.Object(member.Key)).FirstOrDefault(found => found != null);
                return (schema ?? others) == null
                    ? new[] { $"{place}.{member.Key} is not in the schema" }
                    : Mismatches(schema ?? others, member.Value, $"{place}.{member.Key}");
            });
            return absent.Select(key => $"{place}.{key} is missing").Concat(wrong);
        }

        /// <summary>A schema, then the shape that it refers to, and so on.</summary>
        static IEnumerable<JsonObject> WithSharedShapes(JsonObject schema)
        {
            yield return schema;
            while (schema.Text("$ref") is string target)
            {
                schema = Table.Object("$defs").Object(target.Split('/').Last()) ?? throw new Exception($"There is no shape {target}.");
                yield return schema;
            }
        }

        static bool HasType(object value, string type) => type switch
        {
            "null" => value == null,
            "boolean" => value is bool,
            "integer" => value is long,
            "number" => Json.IsNumber(value),
            "string" => value is string,
            "array" => value is List<object>,
            "object" => value is JsonObject,
            _ => throw new Exception($"JSON Schema has no type {type}."),
        };
    }
}
