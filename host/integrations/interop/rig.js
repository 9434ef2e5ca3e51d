// A scratch home, the real binary, and a stand-in Editor.

import { execFile, fork, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";

export const repository = join(import.meta.dirname, "../../..");
export const binary = process.env.SCENEGATE_BIN ?? join(repository, "target/debug/scenegate");
export const OPT_IN = { OPENCLAW_UNITY_ALLOW_DESTRUCTIVE: "1" };

/** Waits for a state that another process brings about. The deadline only ends a test that has failed. */
export async function eventually(attempt) {
  for (const deadline = Date.now() + 120_000; Date.now() < deadline; await sleep(25)) {
    const found = await attempt();
    if (found) return found;
  }
  throw new Error(`This never held: ${attempt}`);
}

export class Rig {
  root = mkdtempSync(join(tmpdir(), "scenegate-"));
  /** Where programs start. */
  cwd = this.root;
  #children = [];

  /** `test` is a test's context, at whose end everything here is stopped and removed. */
  constructor(test, variables = {}) {
    const folders = { HOME: this.root, SCENEGATE_HOME: this.path("home"), OPENCLAW_CONFIG_DIR: this.path("tokens") };
    this.env = { PATH: process.env.PATH, ...folders, ...variables };
    test.after(async () => {
      const running = this.#children.filter((child) => child.kill());
      await Promise.all(running.map((child) => once(child, "exit")));
      rmSync(this.root, { recursive: true, maxRetries: 5 });
    });
  }

  path(relative) {
    return join(this.root, relative);
  }

  read(relative) {
    return readFileSync(this.path(relative), "utf8");
  }

  write(relative, content) {
    mkdirSync(dirname(this.path(relative)), { recursive: true });
    writeFileSync(this.path(relative), content);
  }

  /** A copy of the demo project. Gives its folder. */
  project() {
    cpSync(join(repository, "examples/demo-project"), this.path("Demo"), { recursive: true });
    return this.path("Demo");
  }

  /** Gives its exit code and output. */
  run(program, ...args) {
    return new Promise((resolve) => {
      const options = { env: this.env, cwd: this.cwd, maxBuffer: 1 << 26 };
      execFile(program, args, options, (error, stdout, stderr) => resolve({ code: error ? error.code : 0, stdout, stderr }));
    });
  }

  start(program, ...args) {
    return this.#adopt(spawn(program, args, { env: this.env, cwd: this.cwd, stdio: ["ignore", "pipe", "pipe"] }));
  }

  /** Starts a Node program with a channel for messages. */
  fork(script, ...args) {
    return this.#adopt(fork(script, args, { env: this.env, cwd: this.cwd, execArgv: [], stdio: ["ignore", "ignore", "pipe", "ipc"] }));
  }

  #adopt(child) {
    child.stderr.resume();
    this.#children.push(child);
    return child;
  }

  async serve() {
    await once(this.start(binary, "serve", "--port", "0").stdout, "data");
  }

  get url() {
    return JSON.parse(this.read("home/gateway.json")).url;
  }

  get authorization() {
    return { Authorization: `Bearer ${this.read("home/caller.token")}` };
  }

  get pid() {
    return JSON.parse(this.read("home/gateway.json")).pid;
  }

  /** `request` may be JSON text. Aborting `signal` withdraws the call. */
  async execute(request, signal) {
    const body = typeof request === "string" ? request : JSON.stringify(request);
    const options = { method: "POST", headers: this.authorization, body, signal };
    return (await fetch(`${this.url}/v1/execute`, options)).json();
  }

  async queuedCalls() {
    const status = await (await fetch(`${this.url}/v1/status`, { headers: this.authorization })).json();
    return status.sessions[0].queuedCalls;
  }

  /** Registers as the stock add-on does. */
  async editor(registration = {}) {
    const headers = { "X-OpenClaw-Bridge-Token": this.read("tokens/unity-bridge.token") };
    const body = JSON.stringify({ project: "Game", version: "6000.0.1f1", platform: "Editor", tools: [], ...registration });
    return new Editor(this.url, await (await fetch(`${this.url}/unity/register`, { method: "POST", headers, body })).json());
  }

  /** Registers as the scenegate add-on does. */
  addon(projectPath) {
    const scenegate = { protocol: 1, addonVersion: "0.1.0", processId: 1, projectPath, instanceId: "one", heldCalls: [], features: ["writePaths"] };
    return this.editor({ project: "Demo", scenegate });
  }
}

class Editor {
  constructor(url, { sessionId, sessionToken }) {
    this.url = url;
    this.sessionId = sessionId;
    this.headers = { "X-OpenClaw-Session": sessionToken };
  }

  /** The next command, or undefined if none comes in time. */
  async poll(waitMs) {
    const response = await fetch(`${this.url}/unity/poll?sessionId=${this.sessionId}&wait=${waitMs}`, { headers: this.headers });
    return response.status === 204 ? undefined : response.json();
  }

  /** Answers the next command, and gives its tool and arguments. `result` may be a function of those arguments. */
  async answer(result) {
    const { toolCallId, nonce, tool, arguments: parameters } = await eventually(() => this.poll(10_000));
    const body = JSON.stringify({ sessionId: this.sessionId, toolCallId, nonce, success: true, result: typeof result === "function" ? result(parameters) : result });
    await fetch(`${this.url}/unity/result`, { method: "POST", headers: this.headers, body });
    return { tool, parameters };
  }
}
