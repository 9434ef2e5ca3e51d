using System;
using System.Collections.Generic;
using System.Linq;
using System.Threading;
using UnityEngine;

namespace OpenClaw.Unity
{
    /// <summary>
    /// The project's own tools. A domain reload empties the list, so register them from code that runs at load.
    /// </summary>
    public static class OpenClawCustomTools
    {
        static readonly Dictionary<string, CustomTool> Tools = new Dictionary<string, CustomTool>(StringComparer.Ordinal);
        static int revision;

        public static event Action<CustomTool> OnToolRegistered;

        public static event Action<string> OnToolUnregistered;

        public static int Count => GetAll().Count();

        /// <summary>Goes up with each change. Clear raises no event, so the Editor watches this.</summary>
        internal static int Revision => Volatile.Read(ref revision);

        /// <summary>Adds a tool, or replaces the one with the same name.</summary>
        public static void Register(CustomTool tool)
        {
            if (string.IsNullOrWhiteSpace(tool?.Name) || tool.Execute == null)
            {
                Debug.LogError("[scenegate] A custom tool needs a Name and an Execute handler.");
                return;
            }

            lock (Tools)
            {
                Tools[tool.Name] = tool;
                revision++;
            }

            OnToolRegistered?.Invoke(tool);
        }

        public static void Register(string name, string description, Func<Dictionary<string, object>, object> execute)
        {
            Register(new CustomTool { Name = name, Description = description, Execute = execute });
        }

        public static void Unregister(string name)
        {
            lock (Tools)
            {
                if (name == null || !Tools.Remove(name))
                {
                    return;
                }

                revision++;
            }

            OnToolUnregistered?.Invoke(name);
        }

        public static bool IsRegistered(string name) => Get(name) != null;

        /// <summary>The tool with exactly this name, or null.</summary>
        public static CustomTool Get(string name)
        {
            lock (Tools)
            {
                return name != null && Tools.TryGetValue(name, out var tool) ? tool : null;
            }
        }

        public static IEnumerable<CustomTool> GetAll()
        {
            lock (Tools)
            {
                return Tools.Values.ToList();
            }
        }

        /// <summary>Runs a tool. A missing or throwing one gives an object with <c>success</c> false and <c>error</c>.</summary>
        public static object Execute(string name, Dictionary<string, object> parameters)
        {
            var tool = Get(name);
            if (tool == null)
            {
                return new { success = false, error = $"No custom tool is named '{name}'." };
            }

            try
            {
                return tool.Execute(parameters ?? new Dictionary<string, object>());
            }
            catch (Exception error)
            {
                return new { success = false, error = error.Message };
            }
        }

        public static void Clear()
        {
            lock (Tools)
            {
                Tools.Clear();
                revision++;
            }
        }
    }
}
