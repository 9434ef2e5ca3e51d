using System.Collections.Generic;

namespace Scenegate
{
    /// <summary>What a handler is given.</summary>
    sealed class ToolCall
    {
        public ToolCall(string tool, JsonObject arguments)
            : this(new JsonObject { ["tool"] = tool, ["arguments"] = arguments })
        {
        }

        /// <summary>Restores what <see cref="Save"/> gave.</summary>
        public ToolCall(JsonObject saved)
        {
            Tool = saved.Text("tool");
            Args = new Arguments(saved.Object("arguments") ?? new JsonObject(), saved.Items<string>("read"));
            State = saved.Object("state") ?? new JsonObject();
            Warnings = saved.Items<string>("warnings");
            LastingEffects = saved.Items<string>("lasting");
        }

        public string Tool { get; }

        public Arguments Args { get; }

        /// <summary>A job's notes, which last across domain reloads. Keep JSON values here.</summary>
        public JsonObject State { get; }

        public List<string> Warnings { get; }

        public List<string> LastingEffects { get; }

        public void Warn(string warning)
        {
            if (!Warnings.Contains(warning))
            {
                Warnings.Add(warning);
            }
        }

        /// <summary>Notes something done that Undo cannot take back, such as "wrote Assets/Red.mat".</summary>
        public void CannotUndo(string effect) => LastingEffects.Add(effect);

        public JsonObject Save()
        {
            return new JsonObject
            {
                ["tool"] = Tool,
                ["arguments"] = Args.Values,
                ["read"] = new List<string>(Args.ReadNames),
                ["state"] = State,
                ["warnings"] = Warnings,
                ["lasting"] = LastingEffects,
            };
        }
    }
}
