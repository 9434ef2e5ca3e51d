using System;
using System.Collections.Generic;
using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>Matches project paths by whole segments, whatever their letter case or Unicode form.</summary>
    static class PathGlob
    {
        const string AnySegments = "**";

        static readonly Regex CodePoint = new Regex(@"[\uD800-\uDBFF][\uDC00-\uDFFF]|.", RegexOptions.Singleline);

        public static bool Matches(string glob, string path) => Matches(Segments(glob), Segments(path), AnySegments, MatchesSegment);

        /// <summary>Whether it matches the folder and all that could lie below it.</summary>
        public static bool Covers(string glob, string folder) => Segments(glob).Last() == AnySegments && Matches(glob, folder);

        static string[] Segments(string path) => path.Normalize().ToLowerInvariant().Normalize().Split('/');

        static string[] Characters(string text) => CodePoint.Matches(text).Cast<Match>().Select(match => match.Value).ToArray();

        static bool MatchesSegment(string pattern, string name)
        {
            return Matches(Characters(pattern), Characters(name), "*", (wanted, found) => wanted == "?" || wanted == found);
        }

        // Only the latest star is ever tried again, so that many stars cannot make it slow.
        static bool Matches(IReadOnlyList<string> pattern, IReadOnlyList<string> items, string star, Func<string, string, bool> fits)
        {
            var (next, at, afterStar, starEnd) = (0, 0, -1, 0);
            while (at < items.Count)
            {
                if (next < pattern.Count && pattern[next] == star)
                {
                    (afterStar, starEnd) = (++next, at);
                }
                else if (next < pattern.Count && fits(pattern[next], items[at]))
                {
                    (next, at) = (next + 1, at + 1);
                }
                else if (afterStar >= 0)
                {
                    (next, at) = (afterStar, ++starEnd);
                }
                else
                {
                    return false;
                }
            }

            return pattern.Skip(next).All(rest => rest == star);
        }
    }
}
