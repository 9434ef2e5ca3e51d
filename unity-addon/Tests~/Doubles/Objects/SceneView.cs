using System;
using System.Linq;
using UnityEngine;

namespace UnityEngine
{
    public enum HideFlags { None = 0, HideAndDontSave = 61 }
}

namespace UnityEditor
{
    public sealed class SceneView : EditorWindow
    {
        /// <summary>Null until the user has had one open.</summary>
        public static SceneView lastActiveSceneView { get; set; }

        public Camera camera { get; } =
            EditorUtility.CreateGameObjectWithHideFlags("SceneCamera", HideFlags.HideAndDontSave, typeof(Camera)).GetComponent<Camera>();
    }

    public static partial class EditorUtility
    {
        /// <summary>As in Unity, an object that is not saved belongs to no scene.</summary>
        public static GameObject CreateGameObjectWithHideFlags(string name, HideFlags flags, params Type[] components)
        {
            var created = new GameObject(name);
            created.transform.Place(null, flags == HideFlags.HideAndDontSave ? null : created.scene.State);
            components.ToList().ForEach(type => created.AddComponent(type));
            return created;
        }
    }
}
