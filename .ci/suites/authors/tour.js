// Uses each part of the SDK that the examples do not, as tour.rs and tour.py do.

import { call, editor, fetch, HttpError, plugin, settings, state } from "./scenegate-sdk/scenegate.js";

function visit() {
  const { word } = settings();
  state.set("visits", (state.get("visits") ?? 0) + 1);
  state.delete("old");
  const json = { word, long: word.repeat(2000) };
  const response = fetch("http://127.0.0.1:9/words?all=1", { method: "POST", headers: { "X-Word": "given" }, json });
  let failure;
  try {
    fetch("http://127.0.0.1:9");
  } catch (error) {
    failure = error instanceof HttpError && error.message;
  }
  const other = call("project.checkMetas");
  return { keys: state.keys(), response: [response.status, response.headers.etag, response.json()], failure, other };
}

function lamp() {
  const lamp = editor.gameobject.create({ name: "Lamp" });
  return editor.component.add({ gameObject: lamp.id, type: "Light" }).id;
}

export const tools = plugin({
  name: "tour",
  version: "1.0.0",
  description: "",
  settings: { word: { type: "string" } },
  requiredSettings: ["word"],
  tools: {
    visit: {
      description: "",
      access: "project-changing",
      keepsState: true,
      uses: ["project.checkMetas"],
      hosts: ["127.0.0.1"],
      secrets: [{ name: "KEY", host: "127.0.0.1" }],
      run: visit,
    },
    lamp: { description: "", access: "project-changing", calls: ["gameobject.create", "component.add"], run: lamp },
  },
});
