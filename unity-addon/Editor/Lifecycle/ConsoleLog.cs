using System.Linq;
using UnityEngine;

namespace Scenegate
{
    /// <summary>The add-on's copy of the Console.</summary>
    static class ConsoleLog
    {
        const string SeenKey = "consoleSeen";

        static LogStore lines;

        public static LogStore Lines => lines ??= new LogStore(SessionStore.Instance);

        /// <summary>True if the errors from before the add-on loaded could not be read.</summary>
        public static bool LacksEarlierErrors { get; private set; }

        public static void Start()
        {
            // Made here, on the main thread, since Unity calls the handler from whichever thread logs.
            var store = Lines;
            AddMissedErrors();
            Application.logMessageReceivedThreaded += (message, stackTrace, type) => store.Add(type.ToString(), message, stackTrace);
        }

        /// <summary>Keeps the copy for after a reload, with how far the Console had got.</summary>
        public static void Save()
        {
            Lines.Save(SessionStore.Instance);
            var errors = ConsoleEntries.ReadErrors(limit: 1);
            SessionStore.Instance.Save(SeenKey, new { total = errors?.Total, last = errors?.Newest.LastOrDefault()?.Message });
        }

        // Nothing of ours listens between one domain's end and our turn in the next, when other load-time code runs.
        static void AddMissedErrors()
        {
            if (!(ConsoleEntries.ReadErrors() is var (total, newest)))
            {
                LacksEarlierErrors = true;
                return;
            }

            // If the last one seen is no longer in its place, the Console has been cleared since, and all are new.
            var seen = SessionStore.Instance.Load(SeenKey);
            var known = (int)seen.Whole("total") - (total - newest.Count);
            var isInPlace = known > 0 && known <= newest.Count && newest[known - 1].Message == seen.Text("last");
            foreach (var line in newest.Skip(isInPlace ? known : 0))
            {
                Lines.Add(line.Type, line.Message, line.StackTrace);
            }
        }
    }
}
