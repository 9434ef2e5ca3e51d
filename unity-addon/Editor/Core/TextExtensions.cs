using System;

namespace Scenegate
{
    /// <summary>Comparisons that give the same answer in every culture, Turkish included.</summary>
    static class TextExtensions
    {
        public static bool EqualsIgnoringCase(this string text, string other)
        {
            return string.Equals(text, other, StringComparison.OrdinalIgnoreCase);
        }

        public static bool ContainsIgnoringCase(this string text, string part)
        {
            return text != null && text.IndexOf(part, StringComparison.OrdinalIgnoreCase) >= 0;
        }

        public static string Shorten(this string text, int length)
        {
            return text == null || text.Length <= length ? text : text.Substring(0, length) + "…";
        }
    }
}
