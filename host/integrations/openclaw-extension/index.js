// Gives scenegate's MCP tools their bare names in OpenClaw. It decides nothing: every call passes scenegate's gate.

import { spawnSync } from "node:child_process";
import { readFileSync } from "node:fs";

import { Connection } from "./connection.js";

/**
 * The parts of OpenClaw's plugin API that this uses.
 * @typedef {object} Api
 * @property {Partial<import("./connection.js").Launch>} [pluginConfig]
 * @property {(tool: object) => void} registerTool
 * @property {(service: {id: string, start: () => void, stop: () => void}) => void} registerService
 * @property {(register: (context: {program: Command}) => void, options: object) => void} registerCli
 *
 * @typedef {object} Command
 * @property {(name: string) => Command} command
 * @property {(text: string) => Command} description
 * @property {(run: () => void) => Command} action
 */

/** @type {{name: string, title: string, description: string, inputSchema: object}[]} */
const tools = JSON.parse(readFileSync(new URL("tools.json", import.meta.url), "utf8"));

const unityCommand = { name: "unity", description: "Show the Unity gateway's state", hasSubcommands: true };

export default {
  id: "scenegate",
  name: "scenegate",

  /** @param {Api} api */
  register(api) {
    const { command = "scenegate", args = ["mcp"], env = {} } = api.pluginConfig ?? {};
    const launch = { command, args, env: { ...process.env, ...env } };
    const connection = new Connection(launch, { name: "openclaw", target: "openclaw" });

    for (const { name, title, description, inputSchema } of tools) {
      api.registerTool({
        name,
        label: title,
        description,
        parameters: inputSchema,
        /**
         * @param {string} _id
         * @param {object} parameters
         * @param {AbortSignal} [signal]
         */
        async execute(_id, parameters, signal) {
          const { content, isError = false } = await connection.callTool(name, parameters, signal);
          return { content, isError, details: { status: isError ? "error" : "ok" } };
        },
      });
    }

    // Started early, so that the Editor has connected before the first call.
    api.registerService({ id: "scenegate", start: () => connection.open(), stop: () => connection.close() });

    api.registerCli(
      ({ program }) => {
        const unity = program.command(unityCommand.name).description(unityCommand.description);
        unity.command("status").description("Show the connected Editors, and whether changes are enabled").action(() => {
          const { status, error } = spawnSync(command, ["status"], { env: launch.env, stdio: "inherit" });
          if (error) throw error;
          process.exitCode = status ?? 1;
        });
      },
      { commands: [unityCommand.name], descriptors: [unityCommand] },
    );
  },
};
