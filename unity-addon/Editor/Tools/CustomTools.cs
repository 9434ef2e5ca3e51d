using System.Collections.Generic;
using System.Linq;
using OpenClaw.Unity;
using UnityEngine;

namespace Scenegate
{
    /// <summary>The tools that the project has registered with <see cref="OpenClawCustomTools"/>.</summary>
    static class CustomTools
    {
        // The gateway turns this into input.clickUI.
        const string BuiltInAlias = "input.click";

        static readonly HashSet<string> Refused = new HashSet<string>();

        public static Tool Find(string name)
        {
            var custom = OpenClawCustomTools.Get(name);
            return custom == null ? null : new Tool(name, ToolEffect.Lasting, call => Run(custom, call));
        }

        /// <summary>The entries to announce. A tool with a built-in's name could never be called, so its author is told.</summary>
        public static IEnumerable<JsonObject> Describe(ToolRegistry builtIn)
        {
            foreach (var tool in OpenClawCustomTools.GetAll())
            {
                if (builtIn.Find(tool.Name) == null && !tool.Name.EqualsIgnoringCase(BuiltInAlias))
                {
                    var description = tool.Description ?? tool.Name;
                    yield return new JsonObject { ["name"] = tool.Name, ["description"] = description, ["custom"] = true };
                }
                else if (Refused.Add(tool.Name))
                {
                    Debug.LogWarning(
                        $"[scenegate] The custom tool '{tool.Name}' is ignored, because a built-in tool has that name. Rename it.");
                }
            }
        }

        static object Run(CustomTool custom, ToolCall call)
        {
            var arguments = call.Args.Values.Keys.ToDictionary(name => name, name => ToStockValue(call.Args.Value(name)));
            return TaskResult.Then(custom.Execute(arguments), Accept);
        }

        // Handlers written for the stock add-on cast numbers to int or float. A larger whole number stays a long.
        static object ToStockValue(object value) => value switch
        {
            long whole when whole == (int)whole => (int)whole,
            double number => (float)number,
            List<object> items => items.Select(ToStockValue).ToList(),
            JsonObject members => members.ToDictionary(member => member.Key, member => ToStockValue(member.Value)),
            _ => value,
        };

        // They report a failure in their result, which a batch must count as one.
        static object Accept(object result)
        {
            var tree = JsonTree.OfResult(result, EditorToolHost.StandIn);
            if (tree is JsonObject fields && fields["success"] is false)
            {
                throw new ToolException(fields.Text("error") ?? "The custom tool failed, and gave no reason.", fields);
            }

            return tree;
        }
    }
}
