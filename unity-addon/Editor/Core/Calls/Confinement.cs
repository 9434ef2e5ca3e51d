using System.Collections.Generic;
using System.Linq;

namespace Scenegate
{
    /// <summary>The write paths that bind one command: a list of globs from each profile that does not exempt its tool.</summary>
    sealed class Confinement
    {
        readonly List<List<string>> lists = new List<List<string>>();

        /// <param name="tag">The <c>confinement</c> key of a polled call, or null.</param>
        /// <param name="tool">The tool's name as the catalogue spells it.</param>
        public Confinement(object tag, string tool)
        {
            IsMalformed = tag != null && !(tag is List<object> items && items.All(IsWellFormed));
            if (IsMalformed)
            {
                lists.Add(new List<string>());
            }
            else if (tag is List<object> entries)
            {
                lists.AddRange(entries.Cast<JsonObject>()
                    .Where(entry => !entry.Items<string>("exempt").Contains(tool))
                    .Select(entry => entry.Items<string>("paths")));
            }
        }

        public bool IsMalformed { get; }

        public bool Binds => lists.Count > 0;

        /// <summary>Completes "This caller may change …".</summary>
        public string Permitted => lists.Any(globs => globs.Count == 0)
            ? "no file"
            : "only " + string.Join(", and of that only ", lists.Select(globs => string.Join(" or ", globs))).Shorten(1000);

        public bool PermitsFile(string path) => lists.All(globs => globs.Any(glob => PathGlob.Matches(glob, path)));

        public bool PermitsAllIn(string folder) => lists.All(globs => globs.Any(glob => PathGlob.Covers(glob, folder)));

        static bool IsWellFormed(object item)
        {
            return item is JsonObject entry && IsTexts(entry["paths"]) && (!entry.ContainsKey("exempt") || IsTexts(entry["exempt"]));
        }

        static bool IsTexts(object value) => value is List<object> items && items.All(item => item is string);
    }
}
