using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Scenegate
{
    static class KeyNames
    {
        static readonly Dictionary<string, KeyCode> Shortcuts = new Dictionary<string, KeyCode>(StringComparer.OrdinalIgnoreCase)
        {
            ["left"] = KeyCode.LeftArrow,
            ["right"] = KeyCode.RightArrow,
            ["up"] = KeyCode.UpArrow,
            ["down"] = KeyCode.DownArrow,
            ["enter"] = KeyCode.Return,
            ["esc"] = KeyCode.Escape,
            ["ctrl"] = KeyCode.LeftControl,
            ["alt"] = KeyCode.LeftAlt,
            ["shift"] = KeyCode.LeftShift,
            ["lmb"] = KeyCode.Mouse0,
            ["rmb"] = KeyCode.Mouse1,
            ["mmb"] = KeyCode.Mouse2,
        };

        // Enum.Parse would take a digit as the enum's number.
        public static KeyCode Parse(string text)
        {
            if (Shortcuts.TryGetValue(text, out var key))
            {
                return key;
            }

            var wanted = text.Length == 1 && char.IsDigit(text[0]) ? "Alpha" + text : text == " " ? "Space" : text.Replace(" ", "");
            var name = Enum.GetNames(typeof(KeyCode)).FirstOrDefault(wanted.EqualsIgnoringCase);
            return name != null && name != nameof(KeyCode.None)
                ? (KeyCode)Enum.Parse(typeof(KeyCode), name)
                : throw ToolException.InvalidArguments(
                    $"'{text}' is not a key. Give a KeyCode name such as Space or W, a digit, "
                    + $"or one of {string.Join(", ", Shortcuts.Keys)}.");
        }
    }
}
