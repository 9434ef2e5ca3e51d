using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;
using UnityEngine.Rendering;
using UnityEngine.SceneManagement;

namespace UnityDouble
{
    public static partial class EditorDouble
    {
        public static bool GameViewIsShown { get; set; } = true;

        /// <summary>The Auto Save box of Prefab Mode.</summary>
        public static bool AutoSavesPrefabs { get; set; }

        /// <summary>An import has found that something other than Unity wrote the file.</summary>
        internal static void NoticeEdit(string path)
        {
            var open = SceneManager.Open.Where(scene => scene.Path == path).ToList();
            open.ForEach(scene => scene.IsOutdated = true);
            if (PrefabStageUtility.Current?.assetPath == path && PrefabStageUtility.Current.scene.isDirty)
            {
                Native.OpenDialog("Prefab Has Been Changed on Disk");
            }
        }

        static partial void AdvanceObjects()
        {
            PrefabStageUtility.Current?.Advance();
            foreach (var scene in SceneManager.Open.Where(scene => scene.IsOutdated))
            {
                scene.IsOutdated = false;
                Native.OpenDialog("The open scene(s) have been modified externally");
            }
        }

        static partial void ResetObjects()
        {
            AutoSavesPrefabs = false;
            PlayerSettings.ActiveInputHandler = 2;
            PrefabStageUtility.Current = null;
            SceneManager.Add(new SceneState(), alone: true);
            SceneManager.Kept.Roots.Clear();
            EditorBuildSettings.scenes = new EditorBuildSettingsScene[0];
            AssetDatabase.Clear();
            AssetImporter.ByPath.Clear();
            PrefabUtility.RecordedOverrides.Clear();
            Selection.objects = new Object[0];
            GraphicsSettings.currentRenderPipeline = null;
            RenderTexture.active = null;
            GameViewIsShown = true;
            SceneView.lastActiveSceneView = null;
            UnityEditor.Build.Profile.BuildProfile.Active = null;

            // Windows and other loose ScriptableObjects belong to the Editor, not to the project.
            foreach (var gone in Object.All.Values.Where(found => !(found is ScriptableObject) || found.AssetPath != null).ToList())
            {
                gone.Destroyed = true;
                Object.All.Remove(gone.Number);
            }

            Shader.AddBuiltIn();
        }
    }
}
