using UnityEditor;
using UnityEngine;

namespace Scenegate
{
    sealed class StatusWindow : EditorWindow
    {
        Vector2 scroll;

        [MenuItem("Window/scenegate")]
        static void Open() => GetWindow(typeof(StatusWindow), false, "scenegate");

        static void DrawConnection(Connection connection)
        {
            EditorGUILayout.LabelField("Connection", EditorStyles.boldLabel);
            if (connection?.SessionId == null)
            {
                EditorGUILayout.HelpBox(connection?.Problem ?? "Turned off for this project.", MessageType.Warning);
                return;
            }

            var changes = connection.ChangesAllowed
                ? "Changes are allowed, when the caller confirms them."
                : "Changes are blocked. To allow them, start the gateway with OPENCLAW_UNITY_ALLOW_DESTRUCTIVE=1.";
            EditorGUILayout.HelpBox($"Connected to {connection.Address} as {connection.SessionId}.\n{changes}", MessageType.Info);
        }

        static void DrawSettings(AddOn addOn)
        {
            EditorGUILayout.LabelField("Settings", EditorStyles.boldLabel);
            var before = (Settings.Connects, Settings.Home, Settings.TokenFolder);
            var after = (
                EditorGUILayout.Toggle("Connect this project", before.Connects),
                EditorGUILayout.DelayedTextField("Gateway folder", before.Home),
                EditorGUILayout.DelayedTextField("Token folder", before.TokenFolder));
            var defaults = new GatewayLocator(null, null);
            EditorGUILayout.LabelField(
                $"Left empty, the folders are {defaults.Home} and {defaults.TokenFolder}.", EditorStyles.wordWrappedLabel);
            if (after != before)
            {
                (Settings.Connects, Settings.Home, Settings.TokenFolder) = after;
                addOn.ApplySettings();
            }
        }

        void OnInspectorUpdate() => Repaint();

        void OnGUI()
        {
            var addOn = AddOn.Instance;
            if (addOn == null)
            {
                EditorGUILayout.HelpBox("This is one of Unity's helper processes, so it does not connect.", MessageType.Info);
                return;
            }

            DrawConnection(addOn.Connection);
            DrawSettings(addOn);
            EditorGUILayout.LabelField("Recent calls", EditorStyles.boldLabel);
            scroll = EditorGUILayout.BeginScrollView(scroll);
            foreach (var tool in addOn.Dispatcher.RunningTools)
            {
                EditorGUILayout.LabelField(tool + ": running", EditorStyles.wordWrappedLabel);
            }

            foreach (var line in addOn.RecentCalls)
            {
                EditorGUILayout.LabelField(line, EditorStyles.wordWrappedLabel);
            }

            EditorGUILayout.EndScrollView();
        }
    }
}
