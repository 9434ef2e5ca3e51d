// Gives scenegate's tools their bare names in the DeepSeek Harness. It decides nothing: every call passes scenegate's gate.

import { existsSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join } from "node:path";

import { Connection } from "./connection.js";
import { fromOriginalForm, inOriginalForm } from "./unity-cli.js";

/**
 * The parts of the harness's plugin API that this uses.
 * @typedef {object} Context
 * @property {{register: (tool: object) => void}} tools
 * @property {(start: () => () => void) => void} effect
 * @property {(service: "launchEnvironment") => {get: (name: string) => {source: string} | undefined} | undefined} get
 *
 * @typedef {{signal: AbortSignal, agent?: {session: {header: {cwd?: string}}}}} Execution
 * @typedef {{name: string, title: string, description: string, inputSchema: {properties: Record<string, object>}, annotations: {readOnlyHint: boolean}}} Tool
 */

export const name = "scenegate";
export const inject = ["tools"];

/** @param {string} file */
const readJson = (file) => JSON.parse(readFileSync(new URL(file, import.meta.url), "utf8"));

/** @type {Tool[]} */
const tools = [...readJson("tools.json"), ...readJson("cli-tools.json").map(inOriginalForm)];

/** @param {Context} context */
export function apply(context) {
  const { command, args, env } = readJson("launch.json");
  const launch = { command, args, env: { ...usersVariables(context), ...env } };
  const connection = new Connection(launch, { name: "deepseek-harness", target: "deepseek" });
  const pictures = new Pictures();

  // Started early, so that the Editor has connected before the first call.
  context.effect(() => {
    connection.open();
    return () => {
      connection.close();
      pictures.remove();
    };
  });

  for (const { name, title, description, inputSchema, annotations } of tools) {
    const takesProject = "project" in inputSchema.properties || "projectPath" in inputSchema.properties;
    // There is no timeoutMs: the gateway's limits end a call, and its reply then says what became of it.
    context.tools.register({
      name,
      description,
      parameters: inputSchema,
      output: {
        schema: { type: "object" },
        render: (/** @type {unknown} */ _given, /** @type {object} */ reply) => [{ type: "text", text: JSON.stringify(reply) }],
      },
      isConcurrencySafe: () => annotations.readOnlyHint,
      presentCall: (/** @type {unknown} */ rawInput) => ({ card: "generic", title, kind: annotations.readOnlyHint ? "read" : "execute", rawInput }),
      /**
       * @param {Record<string, unknown>} given
       * @param {Execution} execution
       */
      async execute(given, { signal, agent }) {
        const call = fromOriginalForm(name, given);
        // One harness serves sessions in many folders.
        if (takesProject && !call.project && !call.sessionId && !args.includes("--project")) {
          call.project = projectAround(agent?.session.header.cwd);
        }
        const { content, isError } = await connection.callTool(name, call, signal);
        const [{ text = "" }, ...images] = content;
        if (isError) throw new Error(text);
        return { ...JSON.parse(text), ...pictures.save(images) };
      },
    });
  }
}

/**
 * The harness adds the working folder's `.env` to its own variables. Passed on, they would let a project opt itself in.
 * A harness that cannot tell the two apart passes no policy on.
 * @param {Context} context
 */
function usersVariables(context) {
  const origins = context.get("launchEnvironment");
  /** @param {[string, unknown]} variable */
  const isUsers = ([name]) => (origins ? origins.get(name)?.source !== "project-env" : !/^OPENCLAW_/i.test(name));
  return Object.fromEntries(Object.entries(process.env).filter(isUsers));
}

/**
 * @param {string | undefined} folder
 * @returns {string | undefined}
 */
function projectAround(folder) {
  if (!folder || folder === dirname(folder)) return undefined;
  const isProject = ["Assets", "ProjectSettings"].every((part) => existsSync(join(folder, part)));
  return isProject ? folder : projectAround(dirname(folder));
}

/** Pictures go to files, since only the harness's own read_image knows whether the model can see one. */
class Pictures {
  /** @type {string | undefined} */
  #folder;
  #count = 0;

  /** @param {import("./connection.js").Content[]} images */
  save(images) {
    const files = images.map(({ mimeType = "", data = "" }) => {
      this.#folder ??= mkdtempSync(join(tmpdir(), "scenegate-pictures-"));
      const file = join(this.#folder, `${++this.#count}.${mimeType.replace("image/", "")}`);
      writeFileSync(file, data, "base64");
      return file;
    });
    return files.length > 0 ? { pictures: { files, next: "Look at a picture with read_image." } } : {};
  }

  remove() {
    if (this.#folder) rmSync(this.#folder, { recursive: true, force: true });
  }
}
