// Write scenegate tools in JavaScript.

import { call as callEditor } from "scenegate:plugin/editor@1.0.0";
import { getStderr } from "wasi:cli/stderr@0.2.12";

/** Well within the 4,096 bytes that one write may carry. */
const MAX_LINE_CHARS = 500;

/**
 * @typedef {object} Tool
 * @property {string} description
 * @property {"read-only" | "project-changing"} access The gateway holds a read-only tool to that.
 * @property {Record<string, object>} [parameters] The JSON Schema of each parameter.
 * @property {string[]} [required] The parameters that a caller must give.
 * @property {string[]} [calls] The Editor tools that it may call. Any other is denied.
 * @property {(parameters: any) => unknown} run Gives the result. It cannot be async.
 */

/** A failure that the caller gets as a plain message, with no stack. */
export class ToolError extends Error {}

/** An Editor call that did not succeed. */
export class EditorError extends ToolError {
  /**
   * @param {"denied" | "unavailable" | "failed" | "outcome-unknown" | "limit-exceeded"} kind
   * @param {string} message
   */
  constructor(kind, message) {
    super(message);
    this.kind = kind;
  }
}

/**
 * Calls an Editor tool that the running tool lists in `calls`.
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

/** @type {ReturnType<typeof getStderr> | undefined} */
let stderr;

/**
 * Shows the caller a line while the tool runs.
 * @param {string} text
 */
export function log(text) {
  const line = `${text.slice(0, MAX_LINE_CHARS).toWellFormed().replaceAll("\n", " ")}\n`;
  // QuickJS has no TextEncoder.
  const bytes = encodeURIComponent(line).match(/%..|./g) ?? [];
  stderr ??= getStderr();
  stderr.blockingWriteAndFlush(bytes.map((byte) => (byte.length > 1 ? parseInt(byte.slice(1), 16) : byte.charCodeAt(0))));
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
 * @param {{name: string, version: string, description: string, tools: Record<string, Tool>}} definition
 */
export function plugin({ name, version, description, tools }) {
  const byName = new Map(Object.entries(tools).map(([verb, tool]) => [`${name}.${verb}`, tool]));
  return {
    describe: () => ({ name, version, description, tools: [...byName].map((entry) => declare(...entry)) }),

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
function declare(name, { description, access, parameters = {}, required = [], calls = [] }) {
  const inputSchema = JSON.stringify({ type: "object", properties: parameters, required });
  return { name, description, access, inputSchema, editorTools: calls, readsProjectFiles: false };
}

/** @param {unknown} error */
function explain(error) {
  if (error instanceof ToolError) return error.message;
  return error instanceof Error ? `${error}\n${error.stack}`.trimEnd() : String(error);
}
