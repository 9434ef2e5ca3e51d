// Editors, live calls and the audit log.

import { ask } from "./api.js";
import { announceError, byId, h, pill, show } from "./dom.js";

/**
 * @typedef {{sessionId: string, project: string, version: string, addon: string, projectPath: string | null,
 *   state: string, detail: string, isPlaying: boolean, queuedCalls: number}} Editor
 * @typedef {{id: string, time: string, caller: string, agent?: string, tool: string, parameters: unknown, outcome?: string,
 *   error?: string, ms?: number, hasPicture?: boolean, parent?: string}} Call
 */

const GIST_LENGTH = 200;

/** @param {Editor[]} editors */
export function showEditors(editors) {
  show(byId("editors"), editors, ({ sessionId, project, version, addon, projectPath, state, detail, isPlaying, queuedCalls }) => {
    const tone = state === "ready" ? "good" : ["blocked", "gone", "silent"].includes(state) ? "bad" : "warn";
    return h(
      "li",
      "",
      h("div", "line", h("strong", "", project), pill(state, tone), isPlaying && pill("playing", "accent"), queuedCalls > 0 && pill(`${queuedCalls} queued`)),
      state !== "ready" && h("p", "", detail),
      h("p", "quiet", `Unity ${version} · ${addon} add-on`),
      h("p", "quiet", projectPath),
      h("code", "quiet", sessionId),
    );
  });
}

/** @param {Call[]} calls Oldest first. */
export function showCalls(calls) {
  show(byId("calls"), calls.toReversed(), (call) => row(call, new Date(call.time).toLocaleTimeString()));
}

export async function loadAuditLog() {
  /** @type {Call[]} */
  const lines = await ask("audit");
  // A change is logged before it is sent, and again with its outcome.
  const entries = [...new Map(lines.map((line) => [line.id, line])).values()].reverse();
  const filter = /** @type {HTMLInputElement} */ (byId("audit-filter"));
  const showMatches = () => {
    const matches = entries.filter((entry) => JSON.stringify(entry).toLowerCase().includes(filter.value.toLowerCase()));
    show(byId("entries"), matches, (entry) => row(entry, new Date(entry.time).toLocaleString()));
  };
  filter.oninput = showMatches;
  byId("audit-refresh").onclick = () => loadAuditLog().catch(announceError);
  showMatches();
}

/**
 * @param {Call} call
 * @param {string} time
 */
function row(call, time) {
  const { id, caller, agent, tool, parameters, outcome, error, ms, hasPicture, parent } = call;
  const gist = JSON.stringify(parameters ?? {}).slice(0, GIST_LENGTH);
  const summary = h(
    "summary",
    "",
    h("time", "quiet", time),
    h("code", "name", parent ? `↳ ${tool}` : tool),
    h("code", "quiet gist", gist !== "{}" && gist),
    h("span", "quiet by", typeof ms === "number" ? `${agent ?? caller} · ${Math.round(ms)} ms` : (agent ?? caller)),
    outcomePill(outcome),
  );
  const item = h("li", "", h("details", "", summary, h("div", "", error && h("p", "error", error), h("pre", "", JSON.stringify(call, null, 2)))));
  if (hasPicture) {
    const addPicture = (/** @type {{url: string}} */ { url }) => item.append(h("img", { src: url, alt: `The picture from ${tool}` }));
    ask(`pictures/${id}`).then(addPicture, announceError);
  }
  return item;
}

/** @param {string | undefined} outcome */
function outcomePill(outcome) {
  if (!outcome) return pill("running", "accent");
  if (outcome === "done") return pill(outcome, "good");
  if (["planned", "sending", "cancelled", "dry-run"].includes(outcome)) return pill(outcome);
  return pill(outcome, outcome === "refused" ? "warn" : "bad");
}
