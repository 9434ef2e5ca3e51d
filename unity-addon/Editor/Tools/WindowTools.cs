using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    static class WindowTools
    {
        // Most of these types are internal, so they are known by name. Unity 6000.5 has a second Hierarchy.
        static readonly Dictionary<string, string[]> TypeNames = new Dictionary<string, string[]>(StringComparer.OrdinalIgnoreCase)
        {
            ["Game"] = new[] { "GameView" },
            ["GameView"] = new[] { "GameView" },
            ["Scene"] = new[] { "SceneView" },
            ["SceneView"] = new[] { "SceneView" },
            ["Console"] = new[] { "ConsoleWindow" },
            ["Hierarchy"] = new[] { "SceneHierarchyWindow", "HierarchyWindow" },
            ["Project"] = new[] { "ProjectBrowser" },
            ["Inspector"] = new[] { "InspectorWindow" },
            ["Animation"] = new[] { "AnimationWindow" },
            ["Animator"] = new[] { "AnimatorControllerTool" },
            ["Profiler"] = new[] { "ProfilerWindow" },
            ["Audio"] = new[] { "AudioMixerWindow" },
            ["Asset"] = new[] { "AssetStoreWindow" },
            ["Package"] = new[] { "PackageManagerWindow" },
        };

        public static void Register(ToolRegistry tools)
        {
            tools.Read("editor.focusWindow", Focus);
            tools.Read("editor.listWindows", List);
        }

        static object Focus(ToolCall call)
        {
            var name = call.Args.String("window") ?? "Game";
            if (!TypeNames.TryGetValue(name, out var typeNames))
            {
                throw ToolException.InvalidArguments(
                    $"'{name}' is not one of the windows {string.Join(", ", TypeNames.Keys)}.",
                    new { availableWindows = TypeNames.Keys });
            }

            // A read must not open a project's window of the same name, and so run its code.
            var types = TypeCache.GetTypesDerivedFrom(typeof(EditorWindow))
                .Where(type => typeNames.Contains(type.Name) && type.Assembly.FullName.StartsWith("Unity", StringComparison.Ordinal))
                .OrderBy(type => Array.IndexOf(typeNames, type.Name))
                .ToList();
            if (types.Count == 0)
            {
                throw new ToolException($"This version of Unity has no {name} window.");
            }

            var open = Resources.FindObjectsOfTypeAll<EditorWindow>().FirstOrDefault(window => types.Contains(window.GetType()));
            var shown = open != null ? open : EditorWindow.GetWindow(types[0]);
            shown.Focus();
            return new { success = true, window = name, focused = EditorWindow.focusedWindow == shown };
        }

        static object List(ToolCall call)
        {
            var windows = Resources.FindObjectsOfTypeAll<EditorWindow>().Select(Describe).ToList();
            return new { success = true, windows, count = windows.Count };
        }

        static object Describe(EditorWindow window)
        {
            var place = window.position;
            return new
            {
                title = window.titleContent.text,
                type = window.GetType().Name,
                focused = window == EditorWindow.focusedWindow,
                position = FormattableString.Invariant($"{place.x},{place.y},{place.width},{place.height}"),
            };
        }
    }
}
