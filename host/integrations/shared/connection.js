// Just enough of an MCP client to call the tools of one `scenegate mcp`, so that our plugins need no packages.
// `scenegate setup` copies this file into each of them.

import { spawn } from "node:child_process";
import { createInterface } from "node:readline";

/**
 * @typedef {{command: string, args: string[], env: NodeJS.ProcessEnv}} Launch
 * @typedef {{name: string, target: string}} Client What the agent is called, and the word for it in `scenegate setup`.
 * @typedef {{type: string, text?: string, mimeType?: string, data?: string}} Content
 * @typedef {{content: Content[], isError?: boolean}} ToolResult
 * @typedef {{id?: number, result?: ToolResult, error?: {message: string}}} Response
 */

export class Connection {
  #launch;
  #client;
  /** @type {import("node:child_process").ChildProcessByStdio<import("node:stream").Writable, import("node:stream").Readable, null> | undefined} */
  #child;
  /** @type {Map<number, (response: Response) => void>} */
  #waiting = new Map();
  #lastId = 0;

  /**
   * @param {Launch} launch
   * @param {Client} client
   */
  constructor(launch, client) {
    this.#launch = launch;
    this.#client = client;
  }

  /** Starts the child unless it runs. It hosts the gateway, or attaches to a running one. */
  open() {
    if (this.#child) return;
    const { command, args, env } = this.#launch;
    const { name, target } = this.#client;
    const child = spawn(command, args, { env, stdio: ["pipe", "pipe", "inherit"] });
    this.#child = child;
    createInterface({ input: child.stdout }).on("line", (line) => this.#settle(JSON.parse(line)));
    // A broken pipe is followed by the child's end, which reports it.
    child.stdin.on("error", () => {});
    child.on("error", (error) => this.#lose(child, `${command} did not start (${error.message}). Run scenegate setup ${target}.`));
    child.on("close", () => this.#lose(child, "scenegate stopped. The call may have run: check the project."));
    this.#send({ id: 0, method: "initialize", params: { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name, version: "1" } } });
    this.#send({ method: "notifications/initialized" });
  }

  /** scenegate exits at the end of its input. */
  close() {
    this.#child?.stdin.end();
  }

  /**
   * @param {string} name
   * @param {object} parameters
   * @param {AbortSignal} [signal]
   * @returns {Promise<ToolResult>}
   */
  async callTool(name, parameters, signal) {
    signal?.throwIfAborted();
    this.open();
    const id = ++this.#lastId;
    const cancel = () => {
      this.#send({ method: "notifications/cancelled", params: { requestId: id } });
      this.#settle({ id, error: { message: "The call was cancelled. A change that had reached the Editor may have run." } });
    };
    signal?.addEventListener("abort", cancel);
    /** @type {Response} */
    const { result, error } = await new Promise((resolve) => {
      this.#waiting.set(id, resolve);
      this.#send({ id, method: "tools/call", params: { name, arguments: parameters } });
    });
    signal?.removeEventListener("abort", cancel);
    if (!result) throw new Error(error?.message);
    return result;
  }

  /** @param {object} message */
  #send(message) {
    this.#child?.stdin.write(`${JSON.stringify({ jsonrpc: "2.0", ...message })}\n`);
  }

  /** @param {Response} response */
  #settle(response) {
    const { id = 0 } = response;
    this.#waiting.get(id)?.(response);
    this.#waiting.delete(id);
  }

  /**
   * @param {object} child
   * @param {string} message
   */
  #lose(child, message) {
    if (this.#child !== child) return;
    this.#child = undefined;
    for (const id of this.#waiting.keys()) this.#settle({ id, error: { message } });
  }
}
