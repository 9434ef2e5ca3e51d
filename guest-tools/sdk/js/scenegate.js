// Write scenegate tools in JavaScript.

import { call as callEditor } from "scenegate:plugin/editor@1.1.0";
import { getStderr } from "wasi:cli/stderr@0.2.12";

import { EditorError, ToolError } from "./errors.js";
import { encode } from "./utf8.js";

export { EditorError, HttpError, ToolError } from "./errors.js";
export { fetch } from "./http.js";
export { settings, state } from "./state.js";

/** Well within the 4,096 bytes that one write may carry. */
const MAX_LINE_CHARS = 500;

/**
 * @typedef {object} Tool
 * @property {string} description
 * @property {"read-only" | "project-changing"} access The gateway holds a read-only tool to that.
 * @property {Record<string, object>} [parameters] The JSON Schema of each parameter.
 * @property {string[]} [required] The parameters that a caller must give.
 * @property {string[]} [calls] The Editor tools that it may call. Any other is denied.
 * @property {string[]} [uses] The read-only tools of other plugins that it may call.
 * @property {boolean} [keepsState] Whether it may use `state`.
 * @property {string[]} [hosts] The hosts that it may `fetch` from, with no scheme or port.
 * @property {Secret[]} [secrets]
 * @property {object} [returns] The JSON Schema of its result.
 * @property {(parameters: any) => unknown} run Gives the result. It cannot be async.
 */

/**
 * A value that the gateway adds to each request for one host. The tool never gets it.
 * @typedef {object} Secret
 * @property {string} name The name under which the operator grants it, such as API_KEY.
 * @property {string} host One of the tool's hosts.
 * @property {string} [header] Without it, the value goes as `Authorization: Bearer <value>`.
 * @property {string} [prefix] What stands before the value.
 */

/**
 * @typedef {object} Plugin
 * @property {string} name
 * @property {string} version
 * @property {string} description
 * @property {Record<string, object>} [settings] The JSON Schema of each setting.
 * @property {string[]} [requiredSettings] The settings that an operator must give.
 * @property {Record<string, Tool>} tools
 */

/**
 * Calls a tool that the running one lists in `calls` or `uses`.
 * @param {string} tool
 * @param {object} [parameters]
 * @returns {any}
 */
export function call(tool, parameters = {}) {
  try {
    return JSON.parse(callEditor(tool, JSON.stringify(parameters)));
  } catch (/** @type {any} */ error) {
    throw error.payload ? new EditorError(error.payload.tag, error.payload.val) : error;
  }
}

/**
 * @param {(name: string) => unknown} get
 * @returns {any}
 */
function lookUp(get) {
  return new Proxy({}, { get: (_, name) => get(String(name)) });
}

/**
 * The built-in tools with their types, as in `editor.scene.getActive()`.
 * @type {import("./tools.d.ts").Tools}
 */
export const editor = lookUp((family) => lookUp((verb) => call.bind(null, `${family}.${verb}`)));

/** @type {ReturnType<typeof getStderr> | undefined} */
let stderr;

/**
 * Shows the caller a line while the tool runs.
 * @param {string} text
 */
export function log(text) {
  stderr ??= getStderr();
  stderr.blockingWriteAndFlush(encode(`${text.slice(0, MAX_LINE_CHARS).replaceAll("\n", " ")}\n`));
}

/**
 * Moves the caller's progress bar.
 * @param {number} done
 * @param {number} total
 * @param {string} [text]
 */
export function progress(done, total, text = "") {
  log(`progress ${done}/${total} ${text}`);
}

/**
 * Gives what `plugin.js` exports as `tools`. Callers name each tool `<name>.<its key>`.
 * @param {Plugin} definition
 */
export function plugin({ name, version, description, settings, requiredSettings, tools }) {
  const byName = new Map(Object.entries(tools).map(([verb, tool]) => [`${name}.${verb}`, tool]));
  return {
    describe: () => ({
      name,
      version,
      description,
      settingsSchema: settings ? objectSchema(settings, requiredSettings) : null,
      tools: [...byName].map((entry) => declare(...entry)),
    }),

    /**
     * @param {string} toolName
     * @param {string} parameters
     */
    run(toolName, parameters) {
      try {
        const tool = byName.get(toolName);
        if (!tool) throw new ToolError(`The plugin ${name} has no tool ${toolName}.`);
        const result = tool.run(JSON.parse(parameters));
        if (result instanceof Promise) throw new ToolError(`${toolName} is async, which a tool cannot be.`);
        return JSON.stringify(result) ?? "null";
      } catch (error) {
        throw explain(error);
      }
    },
  };
}

/**
 * @param {string} name
 * @param {Tool} tool
 */
function declare(name, tool) {
  return {
    name,
    description: tool.description,
    access: tool.access,
    inputSchema: objectSchema(tool.parameters, tool.required),
    resultSchema: tool.returns ? JSON.stringify(tool.returns) : null,
    editorTools: tool.calls ?? [],
    pluginTools: tool.uses ?? [],
    readsProjectFiles: false,
    keepsState: tool.keepsState ?? false,
    hosts: tool.hosts ?? [],
    secrets: (tool.secrets ?? []).map((secret) => ({ header: "Authorization", prefix: secret.header ? "" : "Bearer ", ...secret })),
  };
}

/**
 * @param {Record<string, object>} [properties]
 * @param {string[]} [required]
 */
function objectSchema(properties = {}, required = []) {
  return JSON.stringify({ type: "object", properties, required });
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof ToolError) return error.message;
  return error instanceof Error ? `${error}\n${error.stack}`.trimEnd() : String(error);
}
