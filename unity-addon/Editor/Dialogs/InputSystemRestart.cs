using System.Linq;
using UnityEditor;
using UnityEngine;
using PackageInfo = UnityEditor.PackageManager.PackageInfo;

namespace Scenegate
{
    /// <summary>When the Input System first loads in a project that has it turned off, it asks in a dialog to restart the Editor.</summary>
    static class InputSystemRestart
    {
        const string Package = "com.unity.inputsystem";
        const int OldInputOnly = 0;

        /// <param name="request">What the Package Manager is about to be given: a package's identifier, or a whole manifest.</param>
        public static void RefuseIfDue(string request)
        {
            var namesIt = request.Split('"', '@', '/', '\\', ':', '#').Any(word => word == Package || word == Package + ".git");
            var isInstalled = PackageInfo.GetAllRegisteredPackages().Any(other => other.name == Package);
            if (namesIt && !isInstalled && !Application.isBatchMode && IsTurnedOff())
            {
                throw new ToolException(
                    $"{Package} was not installed: it would block the Editor with a dialog that asks for a restart. Ask the user to set "
                    + "Project Settings > Player > Active Input Handling to Both, which restarts Unity, and then call again.");
            }
        }

        // The setting has no API.
        static bool IsTurnedOff()
        {
            var settings = Resources.FindObjectsOfTypeAll<PlayerSettings>().FirstOrDefault();
            if (settings == null)
            {
                return false;
            }

            using var serialized = new SerializedObject(settings);
            return serialized.FindProperty("activeInputHandler")?.intValue == OldInputOnly;
        }
    }
}
