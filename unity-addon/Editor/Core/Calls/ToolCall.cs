using System;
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
            UndoName = saved.Text("undoName") ?? "scenegate: " + Tool;
            ConfinementTag = saved["confinement"];
        }

        public string Tool { get; }

        public Arguments Args { get; }

        /// <summary>A job's notes, which last across domain reloads. Keep JSON values here.</summary>
        public JsonObject State { get; }

        /// <summary>A job's notes that a reload loses. They are disposed of when the run ends.</summary>
        public object Scratch { get; set; }

        /// <summary>True while a change has done nothing yet, so that it starts again if a reload cuts it off.</summary>
        public bool CanRestart
        {
            get => State.Flag("canRestart");
            set => State["canRestart"] = value;
        }

        /// <summary>True once it has closed a scene or left one, which puts earlier changes out of Undo's reach.</summary>
        public bool ClosedScenes
        {
            get => State.Flag("closedScenes");
            set => State["closedScenes"] = value;
        }

        /// <summary>True once the caller has stopped waiting.</summary>
        public bool IsAbandoned { get; set; }

        public string UndoName { get; set; }

        /// <summary>The write paths as the gateway sent them, or null.</summary>
        public object ConfinementTag { get; set; }

        /// <summary>What <see cref="ConfinementTag"/> means for this tool. Its run sets it.</summary>
        public Confinement Confinement { get; set; }

        /// <summary>Opens the call's Undo step and those around it. A tool that has waited calls it before it records anything.</summary>
        public Action OpenUndoStep { get; set; }

        public List<string> Warnings { get; }

        public List<string> LastingEffects { get; }

        /// <summary>What a change that Undo covers tells the gateway's history: the object, its file, and its values.</summary>
        public JsonObject Change { get; } = new JsonObject();

        public void NoteValues(object before, object after) => (Change["before"], Change["after"]) = (before, after);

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
                ["undoName"] = UndoName,
                ["confinement"] = ConfinementTag,
            };
        }
    }
}
