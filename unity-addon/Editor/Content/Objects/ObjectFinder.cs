using System;
using System.Collections.Generic;
using System.Linq;
using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    /// <summary>Finds objects, inactive ones included, by name, hierarchy path or id.</summary>
    static class ObjectFinder
    {
        const int MaxCandidates = 20;

        /// <summary>The one object that the text names. A change never guesses between several, or at letter case.</summary>
        public static GameObject ForChange(string text)
        {
            using var scope = SceneScope.Everything();
            var matches = Closest(Matching(scope, text, StringComparison.Ordinal), text);
            if (matches.Count == 0)
            {
                throw NotFound(scope, text);
            }

            if (matches.Count > 1)
            {
                throw ToolException.InvalidArguments(
                    $"{matches.Count} objects match '{text}': {Summary(matches)}. Give one's id.", Candidates(matches));
            }

            if (EditorUtility.IsPersistent(matches[0]))
            {
                throw ToolException.InvalidArguments(
                    $"'{text}' is part of the asset {AssetDatabase.GetAssetPath(matches[0])}. "
                    + "Open it with prefab.open, and find the object there.");
            }

            return matches[0];
        }

        /// <summary>The object that a parameter names, if the call may change the scene or prefab that holds it.</summary>
        public static GameObject ToEdit(ToolCall call, string parameter)
        {
            var target = WriteGuard.RequireHolder(call, ForChange(call.Args.RequiredString(parameter)));
            call.Change["object"] = Hierarchy.PathOf(target);
            return target;
        }

        /// <summary>Whether any object matches as exactly as a change requires.</summary>
        public static bool Exists(string text)
        {
            using var scope = SceneScope.Everything();
            return Matching(scope, text, StringComparison.Ordinal).Count > 0;
        }

        /// <summary>Reads from the object that a parameter names, within the call's scene. Of several, the first is taken.</summary>
        public static object Read(ToolCall call, string parameter, Func<GameObject, object> read)
        {
            var text = call.Args.RequiredString(parameter);
            using var scope = SceneScope.Everything(call.Args.String("scene"));
            var matches = Closest(All(scope, text), text).OrderBy(match => !IsWholePath(match, text)).ToList();
            if (matches.Count == 0)
            {
                throw NotFound(scope, text);
            }

            if (matches.Count > 1)
            {
                call.Warn($"{matches.Count} objects match '{text}', and the first was read: {Summary(matches)}.");
            }

            return read(matches[0]);
        }

        /// <summary>Every match. Letter case is ignored only when nothing matches exactly.</summary>
        public static List<GameObject> All(SceneScope scope, string text)
        {
            var exact = Matching(scope, text, StringComparison.Ordinal);
            return exact.Count > 0 ? exact : Matching(scope, text, StringComparison.OrdinalIgnoreCase);
        }

        static List<GameObject> Matching(SceneScope scope, string text, StringComparison comparison)
        {
            var identified = Hierarchy.OwnerOf(ObjectIds.Find(text));
            if (identified != null && (!scope.IsNamed || scope.Objects.Contains(identified)))
            {
                return new List<GameObject> { identified };
            }

            var isId = ObjectIds.IsId(text);
            return scope.Objects.Where(found => (isId && ObjectIds.Of(found) == text) || EndsIn(found, text, comparison)).ToList();
        }

        // Names can hold slashes, so paths are compared as text and never split.
        static bool EndsIn(GameObject candidate, string text, StringComparison comparison)
        {
            if (!text.EndsWith(candidate.name, comparison))
            {
                return false;
            }

            var path = "/" + Hierarchy.PathOf(candidate);
            return path.Equals(text, comparison) || path.EndsWith("/" + text, comparison);
        }

        static bool IsWholePath(GameObject candidate, string text) => Hierarchy.PathOf(candidate).EqualsIgnoringCase(text);

        // A path that a result gave must lead back to its object, even when it is also the tail of a longer one.
        static List<GameObject> Closest(List<GameObject> matches, string text)
        {
            var whole = matches.Where(match => text.Contains("/") && IsWholePath(match, text)).ToList();
            return whole.Count > 0 ? whole : matches;
        }

        static ToolException NotFound(SceneScope scope, string text)
        {
            if (ObjectIds.IsId(text))
            {
                return new ToolException(
                    $"No object in {scope.Description} has the id '{text}'. "
                    + "Ids last while their scene stays loaded: get a new one from gameobject.find.");
            }

            var lastName = text.Substring(text.LastIndexOf('/') + 1).Trim();
            var similar = scope.Objects.Where(found => found.name.ContainsIgnoringCase(lastName)).ToList();
            var advice = similar.Count > 0 ? $"Similar: {Summary(similar)}." : "debug.hierarchy lists what is there.";
            return new ToolException($"No object '{text}' is in {scope.Description}. {advice}", Candidates(similar));
        }

        static string Summary(List<GameObject> objects)
        {
            var shown = objects.Take(5).Select(found => $"{Hierarchy.PathOf(found)} ({ObjectIds.Of(found)})");
            return string.Join(", ", objects.Count > 5 ? shown.Append("…") : shown);
        }

        static object Candidates(List<GameObject> objects)
        {
            var candidates = objects.Take(MaxCandidates).Select(found => new
            {
                id = ObjectIds.Of(found),
                path = Hierarchy.PathOf(found),
                scene = found.scene.name,
                active = found.activeInHierarchy,
            });
            return new { candidates = candidates.ToList() };
        }
    }
}
