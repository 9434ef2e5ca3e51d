// Plugins with what they ask for, and the allowlist.

import { ask } from "./api.js";
import { announce, button, byId, h, pill, sentence, show } from "./dom.js";

/**
 * @typedef {{name: string, source: string, description: string, risk: string, why?: string, sha256?: string,
 *   editorTools?: string[], readsProjectFiles?: boolean, declaredAccess?: string, canBeAllowed: boolean,
 *   leavesSandbox: {tool: string, why: string}[]} & Needs} Tool
 * @typedef {{pluginTools?: string[], keepsState?: boolean, hosts?: string[], secrets?: {name: string, host: string}[],
 *   missingGrants?: string[], canSendProject?: string}} Needs
 * @typedef {{name: string, origin: string, state?: string, version?: string, description?: string, error?: string,
 *   sha256?: string, publisher?: string, given?: [string, string][]}} Plugin
 * @typedef {{tool: string, sha256: string | null, message: string, fix: string | null}} Entry
 */

const CUSTOM_TOOLS = { name: "Editor custom tools", origin: "Project code, which no sandbox covers" };
const NO_SANDBOX = "LEAVES THE SANDBOX: no pin is possible, so any project can put any code behind this name.";

/**
 * Each plugin's digest when this tab first showed it, by its file.
 * @type {Map<string, string | undefined>}
 */
const firstSeen = new Map();

export async function loadPlugins() {
  /** @type {{plugins: Plugin[], tools: Tool[], allowlist: Entry[]}} */
  const { plugins, tools, allowlist } = await ask("plugins");
  const toolsOf = (/** @type {Plugin} */ { name, state }) =>
    tools.filter((tool) => state === "loaded" && tool.source !== "editor" && tool.name.startsWith(`${name}.`));
  const groups = plugins.map((plugin) => ({ plugin, tools: toolsOf(plugin) }));
  const custom = tools.filter(({ source }) => source === "editor");
  if (custom.length > 0) groups.push({ plugin: CUSTOM_TOOLS, tools: custom });
  show(byId("plugin-list"), groups, ({ plugin, tools }) => card(plugin, tools));
  show(byId("allowlist"), allowlist, entryRow);
}

/**
 * @param {Plugin} plugin
 * @param {Tool[]} tools
 */
function card({ name, origin, state, version, description, error, sha256, publisher, given = [] }, tools) {
  if (!firstSeen.has(origin)) firstSeen.set(origin, sha256);
  const header = h(
    "header",
    "",
    h("div", "line", h("h3", "", name), h("span", "quiet", version), state && state !== "loaded" && pill(state, "bad")),
    h("p", "", description),
    error && h("p", "error", sentence(error)),
    firstSeen.get(origin) !== sha256 && h("p", "error", "Its file has been replaced since this tab first showed it. Read it again."),
    publisher && h("p", "quiet", `Signed by ${publisher}.`),
    ...given.map(([label, fact]) => (label === "error" ? h("p", "error", sentence(fact)) : h("p", "", h("span", "quiet", `${label} `), h("code", "", fact)))),
    h("p", "quiet", sha256 ? `${origin} · sha256 ${sha256.slice(0, 12)}` : origin),
  );
  return h("article", "card", header, h("ul", "rows", ...tools.map(toolRow)));
}

/** @param {Tool} tool */
function toolRow(tool) {
  const { name, source, leavesSandbox, description, risk, why, sha256, declaredAccess, canBeAllowed, canSendProject, missingGrants = [] } = tool;
  const facts = h(
    "div",
    "",
    h("div", "line", h("code", "name", name), pill(risk, risk === "read-only" ? "good" : "warn")),
    h("p", "", description),
    declaredAccess && h("p", "quiet", `Declares ${declaredAccess}. Asks ${asks(tool).join(", and ") || "for nothing"}.`),
    ...leavesSandbox.map(({ tool, why }) => h("p", "error", `LEAVES THE SANDBOX: ${tool} ${why}.`)),
    source === "editor" && h("p", "error", NO_SANDBOX),
    canSendProject && h("p", "error", `Can send your project out. ${canSendProject}`),
    ...missingGrants.map((missing) => h("p", "quiet", sentence(missing))),
    risk !== "read-only" && !canBeAllowed && why && h("p", "quiet", sentence(why)),
  );
  const allow = () => change("allow", { tool: name, sha256 }, `${name} now runs without confirmation.`);
  return h("li", "spread", facts, canBeAllowed && button("Allow", name, allow));
}

/** @param {Tool} tool */
function asks({ readsProjectFiles, editorTools = [], pluginTools = [], keepsState, hosts = [], secrets = [] }) {
  const calls = [...editorTools, ...pluginTools];
  return [
    readsProjectFiles && "to read the project's files",
    calls.length > 0 && `to call ${calls.join(", ")}`,
    keepsState && "to keep state",
    hosts.length > 0 && `to reach ${hosts.join(", ")}`,
    ...secrets.map(({ name, host }) => `to send the secret ${name} to ${host}`),
  ].filter(Boolean);
}

/** @param {Entry} entry */
function entryRow({ tool, sha256, message, fix }) {
  const title = h("div", "line", h("code", "name", tool), sha256 && pill("pinned"), fix && pill("needs attention", "bad"));
  const revoke = () => change("revoke", { tool }, `${tool} counts as a change again.`);
  const facts = h("div", "", title, h("p", fix ? "error" : "quiet", sentence(message)), fix && h("p", "quiet", sentence(fix)));
  return h("li", "spread", facts, button("Revoke", tool, revoke));
}

/**
 * @param {string} route
 * @param {object} body
 * @param {string} done
 */
async function change(route, body, done) {
  await ask(route, body).finally(loadPlugins);
  byId("plugins-page").focus({ preventScroll: true });
  announce(done);
}
