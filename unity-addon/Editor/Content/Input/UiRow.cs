using System;
using UnityEngine;

namespace Scenegate
{
    /// <summary>One element of input.listUI, of either UI system.</summary>
    sealed class UiRow
    {
        const int MaxTextLength = 1000;

        public string UiSystem { get; set; }

        public string Path { get; set; }

        /// <summary>Null for an element that is not a GameObject.</summary>
        public string Id { get; set; }

        public string Type { get; set; }

        public string Text { get; set; }

        public bool IsInteractable { get; set; }

        public bool? IsOn { get; set; }

        /// <summary>In the mouse tools' pixels, from the bottom left. Null if it is not drawn straight to the screen.</summary>
        public Rect? Area { get; set; }

        public object Describe()
        {
            static double Round(float pixels) => Math.Round(pixels, 1);
            var rect = Area is Rect area && !float.IsNaN(area.x + area.y + area.width + area.height)
                ? new { x = Round(area.x), y = Round(area.y), width = Round(area.width), height = Round(area.height) }
                : null;
            var text = Text.Shorten(MaxTextLength);
            return new { system = UiSystem, path = Path, id = Id, type = Type, text, interactable = IsInteractable, isOn = IsOn, rect };
        }
    }
}
