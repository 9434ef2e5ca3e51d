using UnityEngine;

namespace UnityEditor
{
    /// <summary>As in Unity, Active Input Handling has no API, and is only a saved field of this one object.</summary>
    public sealed class PlayerSettings : ScriptableObject
    {
        [SerializeField] int activeInputHandler;

        static readonly PlayerSettings Instance = new PlayerSettings();

        /// <summary>0 is the old Input class alone, 1 the Input System, and 2 both.</summary>
        public static int ActiveInputHandler { get => Instance.activeInputHandler; set => Instance.activeInputHandler = value; }
    }
}
