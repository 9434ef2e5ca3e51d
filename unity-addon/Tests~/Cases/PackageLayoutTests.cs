using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate.Tests
{
    static class PackageLayoutTests
    {
        static IEnumerable<string> Imported(string folder)
        {
            return Directory.GetFileSystemEntries(folder)
                .Where(path => !path.EndsWith("~", StringComparison.Ordinal))
                .Where(path => !Path.GetFileName(path).StartsWith(".", StringComparison.Ordinal))
                .SelectMany(path => Directory.Exists(path) ? Imported(path).Prepend(path) : new[] { path });
        }

        [Test]
        static void EveryFileHasAMetaWithItsOwnGuid()
        {
            var paths = Imported(Scratch.AddOnFolder).ToLookup(path => path.EndsWith(".meta", StringComparison.Ordinal));
            var unmatched = new HashSet<string>(paths[true]);
            unmatched.SymmetricExceptWith(paths[false].Select(path => path + ".meta"));
            Check.True(
                unmatched.Count == 0, "no missing or orphaned meta (run.sh --metas mends them), but found " + string.Join(", ", unmatched));

            var guids = paths[true].Select(path => Regex.Match(File.ReadAllText(path), "(?m)^guid: ([0-9a-f]{32})$").Groups[1].Value);
            Check.Equal(paths[true].Count(), guids.Where(guid => guid != "").Distinct().Count());
        }

        [Test]
        static void ThePackageIsSourceOnly()
        {
            var allowed = new[] { ".cs", ".meta", ".asmdef", ".json", ".md" };
            Check.Equal(
                new string[0], Imported(Scratch.AddOnFolder).Where(path => File.Exists(path) && !allowed.Contains(Path.GetExtension(path))));
        }

        [Test]
        static void TheAddOnReportsThePackagesVersion()
        {
            var manifest = Json.ParseObject(File.ReadAllText(Path.Combine(Scratch.AddOnFolder, "package.json")));
            Calls.Gateway.Sessions.Single()["addonVersion"].Is(manifest["version"]);
        }

        [Test]
        static void TheToolsAreExactlyTheCatalogues()
        {
            var tools = new EditorToolHost().BuiltIn;
            Check.Equal(Coverage.Catalogue.Select(tool => tool.Text("name")).OrderBy(name => name), tools.Names.OrderBy(name => name));
        }

        [Test]
        static void TheFeaturesAreWhatTheCatalogueMarksAsAnnounced()
        {
            var announced = Coverage.Catalogue.SelectMany(tool => tool.Object("params")
                .Select(parameter => (Name: $"{tool["name"]}.{parameter.Key}", Entry: (JsonObject)parameter.Value))
                .Append((Name: tool.Text("name"), Entry: tool))
                .Where(part => part.Entry.Flag("announced"))
                .Select(part => part.Name));
            Check.Equal(announced.Append("writePaths").Append("placeholderIds").OrderBy(name => name), Features.All.OrderBy(name => name));
        }

#if SCENEGATE_TEST_FRAMEWORK
        [Test]
        static void OnlyTheCataloguesReadsStartAgainAfterAReload()
        {
            var tools = new EditorToolHost().BuiltIn;
            var repeatable = Coverage.Catalogue.Where(tool => tools.Find(tool.Text("name")).Effect == ToolEffect.Read);
            Check.Equal(new string[0], repeatable.Where(tool => tool.Text("risk") != "read-only").Select(tool => tool["name"]));
        }
#endif
    }
}
