using System;
using System.Linq;
using UnityEngine;
using Object = UnityEngine.Object;

public class Script
{
    public static object Main(string[] args)
    {
        // The argument comes before the options, and is missing when it was not given.
        var scene = args.TakeWhile(arg => arg != "--verbose" && arg != "--format").FirstOrDefault();
        var format = args.SkipWhile(arg => arg != "--format").Skip(1).FirstOrDefault() ?? "text";
        var names = Object.FindObjectsByType<GameObject>(FindObjectsSortMode.None)
            .Where(found => scene == null || found.scene.name == scene)
            .Select(found => found.name)
            .OrderBy(name => name, StringComparer.Ordinal)
            .ToList();
        var shown = args.Contains("--verbose") ? names : names.Take(0);

        return format switch
        {
            "json" => (object)new { scene, count = names.Count, names = shown.ToArray() },
            "text" => string.Join("\n", shown.Prepend($"GameObjects in {scene ?? "the open scenes"}: {names.Count}")),
            _ => throw new ArgumentException($"--format is text or json, not {format}."),
        };
    }
}
