using System;
using System.Collections.Generic;

namespace Scenegate
{
    /// <summary>The built-in tools by name. Handlers run on the main thread and fail by throwing.</summary>
    sealed class ToolRegistry
    {
        readonly Dictionary<string, Tool> tools = new Dictionary<string, Tool>(StringComparer.OrdinalIgnoreCase);

        public IEnumerable<string> Names => tools.Keys;

        /// <summary>The tool with this name in any letter case, or null.</summary>
        public Tool Find(string name) => tools.TryGetValue(name, out var tool) ? tool : null;

        public void Add(Tool tool) => tools.Add(tool.Name, tool);

        /// <inheritdoc cref="ToolEffect.Read"/>
        public void Read(string name, Func<ToolCall, object> handler) => Add(new Tool(name, ToolEffect.Read, handler));

        /// <inheritdoc cref="ToolEffect.Undoable"/>
        public void Undoable(string name, Func<ToolCall, object> handler) => Add(new Tool(name, ToolEffect.Undoable, handler));

        /// <inheritdoc cref="ToolEffect.Lasting"/>
        public void Lasting(string name, Func<ToolCall, object> handler) => Add(new Tool(name, ToolEffect.Lasting, handler));

        /// <summary>A lasting change that goes on across domain reloads, with its notes in <see cref="ToolCall.State"/>.</summary>
        public void Job(string name, Func<ToolCall, object> start, Func<ToolCall, object> poll)
        {
            Add(new Tool(name, ToolEffect.Lasting, start, poll));
        }
    }
}
