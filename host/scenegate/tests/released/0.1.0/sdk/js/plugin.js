// @ts-nocheck The SDK is written beside this file only by a build.
import { EditorError, ToolError, call, log, plugin, progress } from "./scenegate-sdk/scenegate.js";

function count({ tag }) {
  log("Looking for “tagged” objects");
  progress(0, 2);
  progress(1, 2, "Counting");
  const objects = call("gameobject.find", { tag, depth: 0 });
  return { count: objects.length, names: objects.map((object) => object.name) };
}

function attempt({ tool }) {
  try {
    call(tool);
    return "answered";
  } catch (error) {
    if (!(error instanceof EditorError && error instanceof ToolError)) throw error;
    return { kind: error.kind, isExplained: error.message !== "" };
  }
}

function spawn({ names, regret = false }) {
  names.forEach((name) => call("gameobject.create", { name }));
  if (regret) throw new ToolError("On second thoughts, no.");
  return names.length;
}

const names = { type: "array", items: { type: "string" } };

export const tools = plugin({
  name: "survey",
  version: "1.2.3",
  description: "Uses the whole SDK",
  tools: {
    count: {
      description: "Count the objects with a tag.",
      access: "read-only",
      parameters: { tag: { type: "string", description: "The tag to look for." } },
      required: ["tag"],
      calls: ["gameobject.find"],
      run: count,
    },
    echo: {
      description: "Give the arguments back.",
      access: "read-only",
      parameters: {
        whole: { type: "integer" },
        ratio: { type: "number" },
        flag: { type: "boolean" },
        names,
        extra: { type: "object" },
        axis: { type: "string", enum: ["x", "y"] },
      },
      run: (parameters) => ({ axis: null, ...parameters }),
    },
    attempt: {
      description: "Say how a call fails.",
      access: "read-only",
      parameters: { tool: { type: "string" } },
      calls: ["scene.list", "scene.save"],
      run: attempt,
    },
    spawn: {
      description: "Make objects.",
      access: "project-changing",
      parameters: { names, regret: { type: "boolean", default: false } },
      required: ["names"],
      calls: ["gameobject.create"],
      run: spawn,
    },
    idle: { description: "Take nothing, and give nothing.", access: "read-only", run() {} },
  },
});
