using System;
using System.Linq;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenegate
{
    /// <summary>What a screenshot looks through: the game's camera, a named one or the Scene view's, perhaps moved to an object.</summary>
    sealed class CameraView
    {
        const float FieldOfView = 30;

        // Leaves a border around a framed object.
        const float Margin = 1.1f;

        static readonly Vector3 FromAboveRight = new Vector3(25, -35, 0);

        readonly Camera chosen;
        readonly GameObject framed;

        public CameraView(ToolCall call)
        {
            var isSceneView = call.Args.Choice("view", "game", "scene") == "scene";
            if (isSceneView && !string.IsNullOrEmpty(call.Args.String("camera")))
            {
                throw ToolException.InvalidArguments("The Scene view has its own camera. Leave out 'view' or 'camera'.");
            }

            chosen = isSceneView ? SceneViewCamera() : CameraOn(Named(call, "camera"));
            framed = Named(call, "frame");
            var hasOwnSize = isSceneView && chosen.pixelWidth > 0 && chosen.pixelHeight > 0;
            Size = hasOwnSize ? new Vector2(chosen.pixelWidth, chosen.pixelHeight) : Handles.GetMainGameViewSize();
        }

        /// <summary>Whether it is what the Game view shows.</summary>
        public bool IsGames => chosen == null && framed == null;

        /// <summary>In pixels, for a picture that is given no size.</summary>
        public Vector2 Size { get; }

        /// <summary>Gives a PNG.</summary>
        public byte[] Render(int width, int height)
        {
            if (framed != null)
            {
                return RenderFramed(width, height);
            }

            var camera = chosen != null ? chosen : Camera.main != null ? Camera.main : Camera.allCameras.FirstOrDefault();
            return camera != null
                ? Render(camera, width, height)
                : throw new ToolException("The open scenes have no enabled camera to take a picture with.");
        }

        static GameObject Named(ToolCall call, string parameter)
        {
            var isGiven = !string.IsNullOrEmpty(call.Args.String(parameter));
            return !isGiven ? null : (GameObject)ObjectFinder.Read(call, parameter, found => found);
        }

        static Camera CameraOn(GameObject owner)
        {
            return owner == null ? null
                : owner.TryGetComponent(out Camera camera) ? camera
                : throw new ToolException($"'{owner.name}' has no Camera. It has {string.Join(", ", ObjectRows.ComponentNames(owner))}.");
        }

        static Camera SceneViewCamera()
        {
            var view = SceneView.lastActiveSceneView;
            return view != null && view.camera != null
                ? view.camera
                : throw new ToolException("No Scene view is open. editor.focusWindow opens one.");
        }

        static Bounds BoundsOf(GameObject root)
        {
            var drawn = Hierarchy.Walk(new[] { root })
                .Where(entry => entry.Object.activeInHierarchy)
                .SelectMany(entry => entry.Object.GetComponents<Renderer>())
                .Where(renderer => renderer.enabled)
                .Select(renderer => renderer.bounds)
                .ToList();
            if (drawn.Count == 0)
            {
                throw new ToolException($"'{root.name}' cannot be framed: neither it nor a child has an active Renderer in an open scene.");
            }

            var all = drawn[0];
            drawn.ForEach(bounds => all.Encapsulate(bounds));
            return all;
        }

        static byte[] Render(Camera camera, int width, int height)
        {
            var (previousTarget, previousActive) = (camera.targetTexture, RenderTexture.active);
            var target = RenderTexture.GetTemporary(width, height, 24);
            using var scratch = new ScratchTexture(width, height, TextureFormat.RGB24);
            try
            {
                camera.targetTexture = target;
                camera.Render();
                RenderTexture.active = target;
                scratch.Texture.ReadPixels(new Rect(0, 0, width, height), 0, 0);
                return scratch.Texture.EncodeToPNG();
            }
            finally
            {
                camera.targetTexture = previousTarget;
                RenderTexture.active = previousActive;
                RenderTexture.ReleaseTemporary(target);
            }
        }

        // A read must not move a camera of the user's, so this one is hidden and lasts for one picture.
        byte[] RenderFramed(int width, int height)
        {
            var bounds = BoundsOf(framed);
            var radius = Math.Max(bounds.extents.magnitude, 0.01f) * Margin;
            var narrowerHalfAngle = Math.Atan(Math.Tan(FieldOfView * Math.PI / 360) * Math.Min(1, width / (double)height));
            var distance = radius / (float)Math.Sin(narrowerHalfAngle);
            var rotation = chosen != null ? chosen.transform.rotation : Quaternion.Euler(FromAboveRight);
            var holder = EditorUtility.CreateGameObjectWithHideFlags("scenegate camera", HideFlags.HideAndDontSave, typeof(Camera));
            try
            {
                var camera = holder.GetComponent<Camera>();
                (camera.enabled, camera.fieldOfView) = (false, FieldOfView);
                (camera.nearClipPlane, camera.farClipPlane) = (distance - radius, distance + Math.Max(radius, 1000));
                holder.transform.rotation = rotation;
                holder.transform.position = bounds.center - rotation * new Vector3(0, 0, distance);

                // No camera draws Prefab Mode's scene unless it is told to.
                if (EditorSceneManager.IsPreviewScene(framed.scene))
                {
                    camera.scene = framed.scene;
                }

                return Render(camera, width, height);
            }
            finally
            {
                UnityEngine.Object.DestroyImmediate(holder);
            }
        }
    }
}
