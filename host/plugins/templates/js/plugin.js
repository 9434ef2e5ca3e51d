import { call, plugin } from "./scenegate-sdk/scenegate.js";

/** @param {{tag?: string}} parameters */
function tagged({ tag = "Player" }) {
  /** @type {{name: string}[]} */
  const objects = call("gameobject.find", { tag, depth: 0 });
  return { count: objects.length, names: objects.map((object) => object.name) };
}

export const tools = plugin({
  name: "my-plugin",
  version: "0.1.0",
  description: "Finds objects by tag",
  tools: {
    tagged: {
      description: "List the scene's objects that have a tag.",
      access: "read-only",
      parameters: { tag: { type: "string", description: "The tag to look for.", default: "Player" } },
      calls: ["gameobject.find"],
      run: tagged,
    },
  },
});
