using System.Linq;
using UnityEngine;

public class Script
{
    // args holds the arguments that were given, then each option as "--name" and its value, if it takes one.
    public static object Main(string[] args)
    {
        var who = args.FirstOrDefault(arg => arg != "--loud") ?? "world";
        var greeting = $"Hello, {who}, from Unity {Application.unityVersion}.";
        return args.Contains("--loud") ? greeting.ToUpperInvariant() : greeting;
    }
}
