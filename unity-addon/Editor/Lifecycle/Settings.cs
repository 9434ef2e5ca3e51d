using UnityEditor;

namespace Scenegate
{
    /// <summary>The user's choices. They live in EditorPrefs, so that a project cannot bring its own.</summary>
    static class Settings
    {
        const string HomeKey = "scenegate.home";
        const string TokenFolderKey = "scenegate.tokenFolder";

        public static bool Connects
        {
            get => EditorPrefs.GetBool(ConnectsKey, true);
            set => EditorPrefs.SetBool(ConnectsKey, value);
        }

        // An Editor started from the Hub does not see the variables of the user's shell.
        public static string Home
        {
            get => EditorPrefs.GetString(HomeKey, "");
            set => EditorPrefs.SetString(HomeKey, value);
        }

        public static string TokenFolder
        {
            get => EditorPrefs.GetString(TokenFolderKey, "");
            set => EditorPrefs.SetString(TokenFolderKey, value);
        }

        static string ConnectsKey => "scenegate.connects:" + Project.Folder;
    }
}
