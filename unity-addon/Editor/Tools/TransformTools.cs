using System;
using UnityEngine;

namespace Scenegate
{
    static class TransformTools
    {
        public static void Register(ToolRegistry tools)
        {
            Register(tools, "Position", "position", target => target.position, (target, value) => target.position = value);
            Register(tools, "Rotation", "rotation", target => target.eulerAngles, (target, value) => target.eulerAngles = value);
            Register(tools, "Scale", "scale", target => target.localScale, (target, value) => target.localScale = value);
        }

        /// <summary>The call's x, y and z, each in place of the current one where it is given.</summary>
        public static Vector3 Axes(ToolCall call, Vector3 current)
        {
            return new Vector3(call.Args.Float("x") ?? current.x, call.Args.Float("y") ?? current.y, call.Args.Float("z") ?? current.z);
        }

        static void Register(ToolRegistry tools, string aspect, string key, Func<Transform, Vector3> get, Action<Transform, Vector3> set)
        {
            tools.Read("transform.get" + aspect, call => ObjectFinder.Read(call, "name", target =>
            {
                var value = get(target.transform);
                return new { success = true, value.x, value.y, value.z };
            }));

            tools.Undoable("transform.set" + aspect, call =>
            {
                var transform = ObjectFinder.ToEdit(call, "name").transform;
                var before = get(transform);
                var value = Axes(call, before);
                Hierarchy.Edit(transform, () => set(transform, value));
                call.NoteValues(before, get(transform));
                return new JsonObject { ["success"] = true, [key] = get(transform) };
            });
        }
    }
}
