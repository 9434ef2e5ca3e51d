using System;

namespace Scenegate
{
    enum ToolEffect
    {
        /// <summary>Changes nothing, so it starts again if a reload cuts it off.</summary>
        Read,

        /// <summary>One named Undo step, taken back if the tool fails.</summary>
        Undoable,

        /// <summary>Does what Undo cannot restore. Whatever it does record is still one step.</summary>
        Lasting,

        /// <summary>Moves through the Undo history, so it cannot be part of a step.</summary>
        History,
    }

    sealed class Tool
    {
        public Tool(string name, ToolEffect effect, Func<ToolCall, object> start, Func<ToolCall, object> poll = null)
        {
            Name = name;
            Effect = effect;
            Start = start;
            Poll = poll;
        }

        public string Name { get; }

        public ToolEffect Effect { get; }

        /// <summary>Returns the result or a <see cref="Later"/>. A job returns null to be polled.</summary>
        public Func<ToolCall, object> Start { get; }

        /// <summary>A job's check, made on each tick and after reloads too: the result, or null to wait.</summary>
        public Func<ToolCall, object> Poll { get; }
    }
}
