using System;
using System.Collections.Generic;
using OpenClaw.Unity;
using UnityEngine;

namespace Scenegate
{
    /// <summary>One input call. Its steps yield a wait for the game, and at last the result.</summary>
    sealed class InputTools
    {
        // A call has to answer within the gateway's minute.
        const double MaxSeconds = 30;

        // Longer text is typed at once unless the caller sets an interval.
        const int LongText = 200;

        const string Unseen = "Unity's old Input class cannot be simulated, so game code sees this only through OpenClawTools. "
            + "The Input System package would see it.";

        static readonly object NextFrame = new object();

        readonly ToolCall call;
        readonly SimulatedInput input;
        readonly GameClock clock;

        InputTools(ToolCall call)
        {
            this.call = call;
            input = SimulatedInput.For(call);
            clock = new GameClock(call);
        }

        public static void Register(ToolRegistry tools)
        {
            void Add(string name, Func<InputTools, IEnumerable<object>> steps)
            {
                tools.Lasting(name, call =>
                {
                    var run = new InputTools(call);
                    return new Later(run.Follow(steps(run)));
                });
            }

            Add("input.keyPress", run => run.KeyPress());
            Add("input.keyDown", run => run.SetKey(isDown: true));
            Add("input.keyUp", run => run.SetKey(isDown: false));
            Add("input.type", run => run.Type());
            Add("input.mouseMove", run => run.InFrames(run.Move()));
            Add("input.mouseClick", run => run.InFrames(run.Click()));
            Add("input.mouseDrag", run => run.InFrames(run.Drag()));
            Add("input.mouseScroll", run => run.InFrames(run.Scroll()));
            Add("input.clickUI", run => run.InFrames(run.ClickUi()));
            tools.Read("input.getMousePosition", GetMousePosition);
        }

        static object GetMousePosition(ToolCall call)
        {
            var (at, screen) = (SimulatedInput.Position, SimulatedInput.ScreenSize);
            return new
            {
                at.x,
                at.y,
                normalizedX = at.x / screen.x,
                normalizedY = at.y / screen.y,
                screenWidth = screen.x,
                screenHeight = screen.y,
                simulated = OpenClawTools.Pointer != null,
            };
        }

        // Every call ends with a frame, so that the next call's input never lands in the same one.
        IEnumerable<object> Follow(IEnumerable<object> steps)
        {
            foreach (var step in steps)
            {
                foreach (var tick in step as IEnumerable<object> ?? clock.Wait())
                {
                    yield return tick;
                }

                if (step is JsonObject result)
                {
                    yield return clock.Stamp(result);
                }
            }
        }

        // The pointer's steps each run inside a frame of their own, where uGUI can tell what lies under it.
        IEnumerable<object> InFrames(IEnumerable<object> steps)
        {
            using var step = steps.GetEnumerator();
            do
            {
                yield return clock.RunInFrame(() => step.MoveNext());
            }
            while (step.Current == NextFrame);

            yield return step.Current;
        }

        IEnumerable<object> KeyPress()
        {
            var (key, result) = Key();
            var duration = Seconds("duration", 0.1, times: 1);
            result["duration"] = duration;
            try
            {
                input.SetKey(key, true);
                yield return clock.Wait(duration);
            }
            finally
            {
                input.SetKey(key, false);
            }

            yield return result;
        }

        IEnumerable<object> SetKey(bool isDown)
        {
            var (key, result) = Key();
            input.SetKey(key, isDown);
            result["state"] = isDown ? "down" : "up";
            yield return result;
        }

        IEnumerable<object> Type()
        {
            var text = call.Args.RequiredString("text");
            var interval = Seconds("interval", text.Length > LongText ? 0 : 0.05, times: text.Length);
            var field = UiElements.Field(call.Args.String("elementName"));
            if (field == null && !input.HasDevices)
            {
                throw new ToolException("No input field is selected. Name one with 'elementName'.");
            }

            var expected = field?.Text() + text;
            foreach (var character in text)
            {
                if (field == null)
                {
                    input.Type(character);
                }
                else
                {
                    Usable(field).Receive(new Event { type = EventType.KeyDown, character = character });
                }

                if (interval > 0)
                {
                    yield return clock.Wait(interval);
                }
            }

            yield return field == null ? TypedOnKeyboard(text) : TypedInto(field, text, expected);
        }

        static TextField Usable(TextField field)
        {
            return field.Field != null ? field : throw new ToolException("The field was destroyed during the typing.");
        }

        JsonObject TypedOnKeyboard(string text)
        {
            call.Warn("No input field is selected, so the text went only to the Input System's onTextInput. 'elementName' names a field.");
            return new JsonObject { ["text"] = text, ["method"] = "character_events", ["length"] = text.Length };
        }

        JsonObject TypedInto(TextField field, string text, string expected)
        {
            var value = Usable(field).Text();
            if (value != expected)
            {
                call.Warn(
                    "The field did not keep the text as typed; its validation or character limit may apply. 'value' is what it holds.");
            }

            return new JsonObject
            {
                ["text"] = text,
                ["target"] = field.Field.name,
                ["method"] = field.Field.GetType().Name,
                ["value"] = value,
            };
        }

        IEnumerable<object> Move()
        {
            var (at, screen) = (Point("x", "y"), SimulatedInput.ScreenSize);
            input.MoveTo(at);
            yield return new JsonObject { ["x"] = at.x, ["y"] = at.y, ["screenWidth"] = screen.x, ["screenHeight"] = screen.y };
        }

        IEnumerable<object> Click()
        {
            var (given, now) = (Point("x", "y", fallback: -1), SimulatedInput.Position);
            var at = new Vector2(given.x < 0 ? now.x : given.x, given.y < 0 ? now.y : given.y);
            var (button, clicks) = (Button(), call.Args.Int("clicks", 1, 100) ?? 1);
            var result = new JsonObject { ["x"] = at.x, ["y"] = at.y, ["button"] = button, ["clicks"] = clicks };
            input.MoveTo(at);
            result["method"] = NoteTarget(result) ? "UI_EventSystem" : "raw_events";
            for (var click = 1; click <= clicks; click++)
            {
                yield return NextFrame;
                try
                {
                    input.SetKey(KeyCode.Mouse0 + button, true, clickCount: click);
                    yield return NextFrame;
                }
                finally
                {
                    input.SetKey(KeyCode.Mouse0 + button, false);
                }
            }

            yield return result;
        }

        IEnumerable<object> Drag()
        {
            var (start, end) = (Point("startX", "startY"), Point("endX", "endY"));
            var (button, steps) = (Button(), call.Args.Int("steps", 1, 200) ?? 10);
            var result = new JsonObject
            {
                ["startX"] = start.x,
                ["startY"] = start.y,
                ["endX"] = end.x,
                ["endY"] = end.y,
                ["button"] = button,
                ["steps"] = steps,
            };
            input.MoveTo(start);
            NoteTarget(result);
            yield return NextFrame;
            try
            {
                input.SetKey(KeyCode.Mouse0 + button, true);
                yield return NextFrame;
                for (var step = 1; step <= steps; step++)
                {
                    input.MoveTo(Vector2.Lerp(start, end, step / (float)steps));
                    yield return NextFrame;
                }
            }
            finally
            {
                input.SetKey(KeyCode.Mouse0 + button, false);
            }

            yield return result;
        }

        IEnumerable<object> Scroll()
        {
            var notches = new Vector2(call.Args.Float("deltaX") ?? 0, call.Args.Float("deltaY") ?? 0);
            var result = new JsonObject { ["deltaX"] = notches.x, ["deltaY"] = notches.y };
            NoteTarget(result);
            input.Scroll(notches);
            yield return result;
        }

        IEnumerable<object> ClickUi()
        {
            var path = call.Args.String("path");
            var address = string.IsNullOrEmpty(path) ? call.Args.RequiredString("name") : path;
            JsonObject result = null;
#if SCENEGATE_UI_TOOLKIT
            result = ObjectFinder.Exists(address) ? null : ToolkitElements.Click(address, Button());
#endif
            yield return result ?? UiElements.Click(address, Button());
        }

        (KeyCode Key, JsonObject Result) Key()
        {
            var name = call.Args.RequiredString("key");
            var key = KeyNames.Parse(name);
            if (!input.HasDevices)
            {
                call.Warn(Unseen);
            }

            return (key, new JsonObject { ["key"] = name, ["keyCode"] = key });
        }

        /// <summary>Names the UI element under the pointer in the result, and tells whether there is one.</summary>
        bool NoteTarget(JsonObject result)
        {
            var target = input.UiTarget();
            if (target != null)
            {
                result["target"] = target.name;
            }
            else if (!input.HasDevices)
            {
                call.Warn("No UI element is under the pointer. " + Unseen);
            }

            return target != null;
        }

        int Button() => call.Args.Int("button", 0, 2) ?? 0;

        Vector2 Point(string x, string y, float fallback = 0)
        {
            var scale = call.Args.Bool("normalized") ?? false ? SimulatedInput.ScreenSize : new Vector2(1, 1);
            return new Vector2((call.Args.Float(x) ?? fallback) * scale.x, (call.Args.Float(y) ?? fallback) * scale.y);
        }

        double Seconds(string parameter, double fallback, int times)
        {
            var seconds = call.Args.Double(parameter) ?? fallback;
            return seconds >= 0 && seconds * times <= MaxSeconds
                ? seconds
                : throw ToolException.InvalidArguments(
                    $"'{parameter}' must be 0 or more, and the call can last {MaxSeconds} seconds at most.");
        }
    }
}
