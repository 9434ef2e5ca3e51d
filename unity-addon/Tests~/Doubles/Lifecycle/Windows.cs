using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using UnityEngine;

namespace UnityEngine
{
    public sealed class GUIStyle
    {
    }

    public static class GUIUtility
    {
        public static int hotControl { get; set; }
    }

    public sealed class GUIContent
    {
        public string text { get; set; }
    }
}

namespace UnityEditor
{
    public enum MessageType { None, Info, Warning, Error }

    public partial class EditorWindow : ScriptableObject
    {
        public static EditorWindow focusedWindow { get; private set; }

        public GUIContent titleContent { get; } = new GUIContent();

        public Rect position { get; set; } = new Rect(10.5f, 20, 640, 480);

        public static EditorWindow GetWindow(Type type, bool utility = false, string title = null)
        {
            var window = Resources.FindObjectsOfTypeAll<EditorWindow>().FirstOrDefault(type.IsInstanceOfType)
                ?? (EditorWindow)CreateInstance(type);
            window.titleContent.text = title ?? type.Name;
            return window;
        }

        public void Focus() => focusedWindow = this;

        public void Repaint() => Draw();

        /// <summary>Runs OnGUI and gives the text that it drew.</summary>
        public string Draw()
        {
            EditorGUILayout.Drawn.Clear();
            GetType().GetMethod("OnGUI", BindingFlags.Instance | BindingFlags.NonPublic)?.Invoke(this, null);
            return string.Join("\n", EditorGUILayout.Drawn);
        }
    }

    public static class EditorStyles
    {
        public static GUIStyle boldLabel { get; } = new GUIStyle();

        public static GUIStyle wordWrappedLabel { get; } = new GUIStyle();
    }

    public static class EditorGUILayout
    {
        /// <summary>What the user enters at the next drawing, by the control's label.</summary>
        public static readonly Dictionary<string, object> Entered = new Dictionary<string, object>();

        internal static readonly List<string> Drawn = new List<string>();

        public static void LabelField(string text, GUIStyle style) => Drawn.Add(text);

        public static void HelpBox(string text, MessageType type) => Drawn.Add(text);

        public static bool Toggle(string label, bool value) => Control(label, value);

        public static string DelayedTextField(string label, string value) => Control(label, value);

        public static Vector2 BeginScrollView(Vector2 position) => position;

        public static void EndScrollView()
        {
        }

        static T Control<T>(string label, T value)
        {
            Drawn.Add($"{label}: {value}");
            return Entered.TryGetValue(label, out var entered) && Entered.Remove(label) ? (T)entered : value;
        }
    }

    sealed class ConsoleWindow : EditorWindow
    {
    }

    sealed class InspectorWindow : EditorWindow
    {
    }
}
