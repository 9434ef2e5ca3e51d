#if SCENEGATE_UI_TOOLKIT
using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;
using UnityEngine.UIElements;

namespace Scenegate
{
    /// <summary>Lists and clicks the game's UI Toolkit elements. A path is that of the document's object, then of the element.</summary>
    static class ToolkitElements
    {
        const int MaxCandidates = 20;

        // PanelRenderer is only in the newest versions, and keeps its root to itself.
        static readonly string[] DocumentTypes = { typeof(UIDocument).FullName, "UnityEngine.UIElements.PanelRenderer" };

        public static IEnumerable<UiRow> List()
        {
            return All().Where(entry => IsShown(entry.Element) && IsListed(entry.Element)).Select(entry => new UiRow
            {
                UiSystem = "UI Toolkit",
                Path = entry.Path,
                Type = entry.Element.GetType().Name,
                Text = TextOf(entry.Element),
                IsInteractable = entry.Element.focusable && entry.Element.enabledInHierarchy,
                IsOn = (entry.Element as Toggle)?.value,
                Area = IsOnScreen(entry.Document) ? AreaOf(entry.Element) : (Rect?)null,
            });
        }

        /// <summary>Null if no element has this name or path.</summary>
        public static JsonObject Click(string address, int button)
        {
            var tail = "/" + address.TrimStart('/');
            var matches = All().FindAll(entry => ("/" + entry.Path).EndsWith(tail, StringComparison.Ordinal));
            if (matches.Count == 0)
            {
                return null;
            }

            var shown = matches.FindAll(entry => IsShown(entry.Element));
            if (shown.Count > 1)
            {
                var candidates = shown.Take(MaxCandidates).Select(entry => new { path = entry.Path }).ToList();
                throw ToolException.InvalidArguments($"{shown.Count} elements match '{address}'. Give one's path.", new { candidates });
            }

            var element = shown.Count == 1 ? shown[0].Element : throw Unusable(address, "hidden");
            if (!element.enabledInHierarchy)
            {
                throw Unusable(address, "disabled");
            }

            // A control acts only if the pointer is over it, so a click that missed would pass for a success.
            var (panel, at) = (element.panel, element.worldBound.center);
            var hit = panel.Pick(at);
            if (hit == null || !Lineage(hit).Contains(element))
            {
                throw Unusable(address, "covered or out of view");
            }

            using (var down = PointerDownEvent.GetPooled(Mouse(EventType.MouseDown, at, button)))
            {
                panel.visualTree.SendEvent(down);
            }

            using (var up = PointerUpEvent.GetPooled(Mouse(EventType.MouseUp, at, button)))
            {
                panel.visualTree.SendEvent(up);
            }

            var result = new JsonObject { ["target"] = shown[0].Path, ["method"] = "UIToolkit" };
            if (element is Toggle toggle)
            {
                result["isOn"] = toggle.value;
            }

            return result;
        }

        static ToolException Unusable(string address, string state)
        {
            return new ToolException($"'{address}' is {state}, so a player could not use it.");
        }

        static Event Mouse(EventType type, Vector2 at, int button)
        {
            return new Event { type = type, mousePosition = at, button = button, clickCount = 1 };
        }

        static object Property(object owner, string name)
        {
            return owner.GetType().GetProperty(name, BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic)?.GetValue(owner);
        }

        static List<(VisualElement Element, string Path, Component Document)> All()
        {
            using var scope = SceneScope.Everything();
            var documents = scope.Objects.SelectMany(owner => owner.GetComponents<Component>())
                .Where(part => part != null && DocumentTypes.Contains(part.GetType().FullName))
                .Select(part => (Part: part, Root: Property(part, nameof(UIDocument.rootVisualElement)) as VisualElement))
                .Where(document => document.Root?.panel != null)
                .ToList();
            var roots = new HashSet<VisualElement>(documents.Select(document => document.Root));
            return documents
                .SelectMany(document => Below(document.Root, Hierarchy.PathOf(document.Part.gameObject), roots)
                    .Select(entry => (entry.Element, entry.Path, document.Part)))
                .ToList();
        }

        // A nested document is listed under its own object. What lies inside a text field would give its password away.
        static IEnumerable<(VisualElement Element, string Path)> Below(VisualElement parent, string path, HashSet<VisualElement> roots)
        {
            var children = parent.hierarchy.Children().Where(child => !roots.Contains(child)).ToList();
            var byName = children.ToLookup(NameOf);
            var seen = new Dictionary<string, int>();
            foreach (var child in children)
            {
                var name = NameOf(child);
                seen[name] = seen.TryGetValue(name, out var earlier) ? earlier + 1 : 0;
                var own = byName[name].Count() == 1 ? $"{path}/{name}" : $"{path}/{name}[{seen[name]}]";
                yield return (child, own);
                if (!(child is Toggle || child is UnityEngine.UIElements.TextField))
                {
                    foreach (var entry in Below(child, own, roots))
                    {
                        yield return entry;
                    }
                }
            }
        }

        static string NameOf(VisualElement element) => string.IsNullOrEmpty(element.name) ? element.GetType().Name : element.name;

        static IEnumerable<VisualElement> Lineage(VisualElement element)
        {
            for (; element != null; element = element.hierarchy.parent)
            {
                yield return element;
            }
        }

        static bool IsShown(VisualElement element)
        {
            return element.visible && Lineage(element).All(above => above.resolvedStyle.display != DisplayStyle.None);
        }

        static bool IsListed(VisualElement element) => element.focusable || !string.IsNullOrEmpty(TextOf(element));

        static string TextOf(VisualElement element) => element switch
        {
            TextElement label => label.text,
            Toggle toggle => string.IsNullOrEmpty(toggle.label) ? toggle.text : toggle.label,
            UnityEngine.UIElements.TextField field => field.isPasswordField ? null : field.value,
            _ => null,
        };

        static bool IsOnScreen(Component document)
        {
            return Property(document, nameof(UIDocument.panelSettings)) is PanelSettings settings
                && settings.targetTexture == null
                && Property(settings, "renderMode")?.ToString() != "WorldSpace";
        }

        // A panel has its own scale, and counts from the top.
        static Rect AreaOf(VisualElement element)
        {
            var (screen, bounds) = (SimulatedInput.ScreenSize, element.worldBound);
            var scale = screen.x / RuntimePanelUtils.ScreenToPanel(element.panel, screen).x;
            return new Rect(bounds.x * scale, screen.y - (bounds.y + bounds.height) * scale, bounds.width * scale, bounds.height * scale);
        }
    }
}
#endif
