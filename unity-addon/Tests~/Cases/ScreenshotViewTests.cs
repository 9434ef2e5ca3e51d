using System;
using UnityDouble;
using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine;

namespace Scenegate.Tests
{
    static class ScreenshotViewTests
    {
        /// <summary>Takes a picture, and gives what was seen of the camera while it drew.</summary>
        static T Through<T>(object arguments, Func<Camera, T> look)
        {
            var seen = default(T);
            void Note(Camera camera) => seen = look(camera);
            Camera.Rendered += Note;
            var reply = Calls.Send("debug.screenshot", arguments);
            Camera.Rendered -= Note;
            reply.Succeeded()["mode"].Is("camera");
            return seen;
        }

        [Test]
        static void ANamedCameraIsUsedEvenWhileTheGamePlays()
        {
            Samples.With<Camera>("Main").gameObject.tag = "MainCamera";
            Samples.With<Camera>("Rig/Map").enabled = false;
            EditorDouble.SetPlaying(true);
            Check.Equal("Map", Through(new { camera = "Map" }, camera => camera.name));
            Calls.Fails("debug.screenshot", new { camera = "Rig" }, "has no Camera");
            Calls.Fails("debug.screenshot", new { camera = "Map", method = "screencapture" }, "only the Game view");
        }

        [Test]
        static void TheSceneViewHasItsOwnCameraAndSize()
        {
            Calls.Fails("debug.screenshot", new { view = "scene" }, "No Scene view");
            SceneView.lastActiveSceneView = new SceneView();
            Check.Equal("SceneCamera", Through(new { view = "scene" }, camera => camera.name));
            Calls.Ok("debug.screenshot", new { view = "scene", width = 32 })["height"].Is(24);
            Calls.Fails("debug.screenshot", new { view = "scene", camera = "Main" }, "its own camera");
            UnityEngine.Object.DestroyImmediate(SceneView.lastActiveSceneView);
        }

        [Test]
        static void AFramedObjectFitsThePictureAndNoCameraIsMovedOrLeft()
        {
            var main = Samples.With<Camera>("Main");
            Samples.With<MeshRenderer>("Train/Front").transform.position = new Vector3(14, 0, 0);
            Samples.With<MeshRenderer>("Train/Back").transform.position = new Vector3(6, 0, 0);
            var upright = new { frame = "Train", camera = "Main", width = 10, height = 20 };
            var (at, angle) = Through(upright, camera => (camera.transform.position, camera.fieldOfView));
            Check.Equal(new[] { 10, 0 }, new[] { at.x, at.y });
            var halfWidthSeen = -at.z * Math.Tan(angle * Math.PI / 360) / 2;
            Check.True(halfWidthSeen > 4.5 && halfWidthSeen < 6, "the train to just fit, but half the width seen is " + halfWidthSeen);
            Check.Equal(Vector3.zero, main.transform.position);
            Check.Equal(1, Resources.FindObjectsOfTypeAll<Camera>().Length);
            Calls.Fails("debug.screenshot", new { frame = "Main" }, "cannot be framed");
        }

        [Test]
        static void AnObjectInPrefabModeIsDrawnInItsOwnScene()
        {
            Samples.Prefab("Assets/Car.prefab").AddComponent<MeshRenderer>();
            Calls.Ok("prefab.open", new { name = "Car" });
            var scene = Through(new { frame = "Car" }, camera => camera.scene);
            Check.True(scene == PrefabStageUtility.GetCurrentPrefabStage().scene, "the prefab's scene");
        }
    }
}
