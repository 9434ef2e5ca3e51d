using System.Collections.Generic;
using System.IO;
using System.Linq;

namespace Scenegate.Tests
{
    /// <summary>Which of the catalogue's tools and parameters an Editor has accepted and used.</summary>
    static class Coverage
    {
        static readonly HashSet<string> Seen = new HashSet<string>();

        /// <summary>Without the tools that go to Unity's CLI or to the saved files.</summary>
        public static List<JsonObject> Catalogue
        {
            get
            {
                var text = File.ReadAllText(Path.Combine(Scratch.AddOnFolder, "../host/gate/catalogue.json"));
                return ((List<object>)Json.Parse(text)).Cast<JsonObject>().Where(tool => !tool.Flag("cli") && !tool.Flag("saved")).ToList();
            }
        }

        /// <summary>Every call passes here, so this is also where a result is held to its schema.</summary>
        public static void Note(string tool, JsonObject parameters, Reply reply)
        {
            ResultSchemas.Require(tool, reply);
            if (!reply.Success || reply.Body.Text("source") != "editor")
            {
                return;
            }

            var used = parameters.Keys.Where(
                name => !reply.Warnings.Any(warning => warning.Contains($"did not use the parameter '{name}'")));
            lock (Seen)
            {
                Seen.UnionWith(used.Select(name => $"{tool}({name})").Append(tool));
            }
        }

        public static void EveryToolAndParameterWasUsed()
        {
            var expected = Catalogue.SelectMany(
                tool => tool.Object("params").Keys.Select(name => $"{tool["name"]}({name})").Prepend(tool.Text("name")));
            var missing = expected.Except(Seen).ToList();
            Check.True(missing.Count == 0, "a successful call that uses each of " + string.Join(" ", missing));
        }
    }
}
