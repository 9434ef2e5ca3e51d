using System;
using System.Collections.Generic;
using System.Linq;
using OpenClaw.Unity;
using UnityDouble;
using UnityEngine;
#if SCENEGATE_INPUT_SYSTEM
using UnityEngine.InputSystem;
using UnityEngine.InputSystem.LowLevel;
#endif

namespace Scenegate.Tests
{
    static class InputTests
    {
        [Test]
        static void InputNeedsARunningGame()
        {
            Calls.Fails("input.keyDown", new { key = "W" }, "editor.play");
            Check.True(!OpenClawTools.IsKeyPressed(KeyCode.W), "no key");
        }

        [Test]
        static void GameCodeSeesOneDownFrameAndOneUpFrame()
        {
            EditorDouble.SetPlaying(true);
            var frames = Watch(KeyCode.Space, () => Calls.Ok("input.keyPress", new { key = "space", duration = 0 })["keyCode"].Is("Space"));
            Check.Equal(new[] { "down", "up" }, frames);
        }

        [Test]
        static void AKeyIsHeldForItsDuration()
        {
            EditorDouble.SetPlaying(true);
            var frames = Watch(KeyCode.W, () => Calls.Ok("input.keyPress", new { key = "w", duration = 0.3 })["duration"].Is(0.3));
            Check.Equal(new[] { "down", "held", "up" }, frames.Distinct());
            Calls.Fails("input.keyPress", new { key = "w", duration = 600 }, "30 seconds");
        }

        [Test]
        static void KeysAreHeldUntilReleasedOrPlayEnds()
        {
            EditorDouble.SetPlaying(true);
            var keys = new[] { ("1", KeyCode.Alpha1), ("i", KeyCode.I), ("SHIFT", KeyCode.LeftShift), ("rmb", KeyCode.Mouse1) };
            foreach (var (key, code) in keys)
            {
                Calls.Ok("input.keyDown", new { key })["state"].Is("down");
                Check.True(OpenClawTools.IsKeyPressed(code), key + " to be held");
            }

            Calls.Fails("input.keyDown", new { key = "32" }, "not a key");
            Calls.Ok("input.keyUp", new { key = "1" })["state"].Is("up");
            Check.True(!OpenClawTools.IsKeyPressed(KeyCode.Alpha1) && OpenClawTools.IsKeyPressed(KeyCode.I), "one key to be released");
            EditorDouble.SetPlaying(false);
            Check.True(!OpenClawTools.IsKeyPressed(KeyCode.I) && !Application.runInBackground, "everything to be put back");
        }

        [Test]
        static void FramesThatStandStillAreReported()
        {
            EditorDouble.SetPlaying(true);
            EditorDouble.Native.FramesStandStill = true;
            var reply = Calls.Ok("input.keyPress", new { key = "A", duration = 0 });
            reply["frames"].Is(0);
            Check.Contains(string.Concat(reply.Warnings), "stand still");
        }

        [Test]
        static void ThePointerIsTheRealOneUntilItIsMoved()
        {
            Input.mousePosition = new Vector3(20, 10, 0);
            Calls.Ok("input.getMousePosition")
                .Is(new { x = 20, y = 10, normalizedX = 0.1, normalizedY = 0.1, screenWidth = 200, screenHeight = 100, simulated = false });
            EditorDouble.SetPlaying(true);
            Calls.Ok("input.mouseMove", new { x = 0.5, y = 0.25, normalized = true })["x"].Is(100);
            Calls.Ok("input.getMousePosition")["y"].Is(25);
            Check.Equal(new Vector3(100, 25, 0), OpenClawTools.GetSimulatedMousePosition());
        }

        [Test]
        static void AClickOnNothingStillReachesGameCode()
        {
            EditorDouble.SetPlaying(true);
            var frames = Watch(
                KeyCode.Mouse2,
                () => Calls.Ok("input.mouseClick", new { x = 5, y = 5, button = 2, clicks = 2 })["method"].Is("raw_events"));
            Check.Equal(new[] { "down", "up", "down", "up" }, frames);
        }

#if SCENEGATE_INPUT_SYSTEM
        [Test]
        static void TheInputSystemGetsDevicesOfOurOwnUntilPlayEnds()
        {
            EditorDouble.SetPlaying(true);
            Calls.Ok("input.keyDown", new { key = "ctrl" });
            Calls.Ok("input.keyPress", new { key = "1", duration = 0 });
            Check.Contains(Calls.Ok("input.type", new { text = "hi", interval = 0 }).Warnings[0], "onTextInput");
            var keyboard = InputSystem.devices.OfType<Keyboard>().Single().Received;
            Check.Equal(
                new[] { "LeftCtrl", "LeftCtrl Digit1", "LeftCtrl" },
                keyboard.OfType<KeyboardState>().Select(state => string.Join(" ", state.Keys)));
            Check.Equal("hi", string.Concat(keyboard.OfType<char>()));

            Calls.Ok("input.mouseDrag", new { startX = 10, endX = 30, steps = 2 });
            Calls.Ok("input.mouseScroll", new { deltaY = 1 });
            var mouse = InputSystem.devices.OfType<Mouse>().Single().Received.Cast<MouseState>();
            Check.Equal(
                new[] { "10 0 0 0", "10 0 1 0", "20 10 1 0", "30 10 1 0", "30 0 0 0", "30 0 0 1" },
                mouse.Select(state => $"{state.position.x} {state.delta.x} {state.buttons} {state.scroll.y}"));

            EditorDouble.SetPlaying(false);
            Check.Equal(0, InputSystem.devices.Count);
            Check.Equal(new InputSettings(), InputSystem.settings);
        }
#else
        [Test]
        static void WithoutTheInputSystemTheCallerIsToldWhoSeesAKey()
        {
            EditorDouble.SetPlaying(true);
            Check.Contains(Calls.Ok("input.keyDown", new { key = "W" }).Warnings[0], "OpenClawTools");
            Calls.Fails("input.type", new { text = "hi" }, "No input field");
        }
#endif

#if !SCENEGATE_UGUI
        [Test]
        static void WithoutUguiItsToolsNameThePackage()
        {
            EditorDouble.SetPlaying(true);
            Calls.Fails("input.clickUI", new { name = "Play" }, "com.unity.ugui");
            Calls.Fails("input.type", new { text = "hi", elementName = "Name" }, "com.unity.ugui");
        }
#endif

        /// <summary>What a script polling the key sees, in each frame in which it sees anything.</summary>
        static List<string> Watch(KeyCode key, Action act)
        {
            var seen = new List<string>();
            void Poll()
            {
                var steady = OpenClawTools.IsKeyPressed(key) ? "held" : null;
                seen.Add(OpenClawTools.IsKeyDown(key) ? "down" : OpenClawTools.IsKeyUp(key) ? "up" : steady);
            }

            EditorDouble.Frame += Poll;
            act();
            EditorDouble.Frame -= Poll;
            return seen.FindAll(state => state != null);
        }
    }
}
