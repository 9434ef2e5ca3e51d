using System.Linq;
using System.Text.RegularExpressions;

namespace Scenegate
{
    /// <summary>Load-time code also runs in Unity's helper processes, which must not pass for the user's Editor.</summary>
    static class StartupGuard
    {
        // Import workers, and the extra players of Multiplayer Play Mode.
        static readonly Regex HelperName = new Regex(@"^(AssetImportWorker|Player ?[0-9]+$)");

        public static bool MayConnect(string[] commandLine, bool isBatchMode)
        {
            var name = commandLine.SkipWhile(word => !word.EqualsIgnoringCase("-name")).ElementAtOrDefault(1);
            var isRequested = commandLine.Any(word => word.EqualsIgnoringCase("-scenegate"));
            return !HelperName.IsMatch(name ?? "") && (!isBatchMode || isRequested);
        }
    }
}
