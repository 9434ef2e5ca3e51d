// Editors, and the latest calls.

import { ask } from "./api.js";
import { announceError, byId, fold, h, pill, sentence, show } from "./dom.js";

/**
 * @typedef {{sessionId: string, project: string, version: string, addon: string, projectPath: string | null,
 *   state: string, detail: string, isPlaying: boolean, queuedCalls: number}} Editor
 * @typedef {{id: string, time: string, caller: string, agent?: string, agentId?: string, tool: string, gist: string,
 *   text: string, outcome?: string, error?: string, deniedBy?: string, ms?: number, parent?: string, hasPicture?: boolean,
 *   isWaiting?: boolean}} Call
 */

/** @param {Editor[]} editors */
export function showEditors(editors) {
  show(byId("editors"), editors, ({ sessionId, project, version, addon, projectPath, state, detail, isPlaying, queuedCalls }) => {
    const tone = state === "ready" ? "good" : ["blocked", "gone", "silent"].includes(state) ? "bad" : "warn";
    return h(
      "li",
      "",
      h("div", "line", h("strong", "", project), pill(state, tone), isPlaying && pill("playing", "accent"), queuedCalls > 0 && pill(`${queuedCalls} queued`)),
      state !== "ready" && h("p", "", sentence(detail)),
      h("p", "quiet", `Unity ${version} · ${addon} add-on`),
      h("p", "quiet", projectPath),
      h("code", "quiet", sessionId),
    );
  });
}

/** @param {Call[]} calls Oldest first. */
export function showCalls(calls) {
  show(byId("calls"), calls.toReversed(), (call) => callRow(call, new Date(call.time).toLocaleTimeString()));
}

/**
 * @param {Call} call
 * @param {string} time
 */
export function callRow(call, time) {
  const { id, caller, agent, agentId, tool, gist, text, error, ms, hasPicture, parent } = call;
  const who = agent ?? agentId ?? caller;
  const heading = [
    h("time", "quiet", time),
    h("code", "name", parent ? `↳ ${tool}` : tool),
    h("code", "quiet gist", gist !== "{}" && gist),
    h("span", "quiet by", typeof ms === "number" ? `${who} · ${ms} ms` : who),
    outcomePill(call),
  ];
  const item = h("li", "", fold(heading, () => [error && h("p", "error", sentence(error)), h("pre", "scrolls", text)]));
  if (hasPicture) {
    const addPicture = (/** @type {{url: string}} */ { url }) => item.append(h("img", { src: url, alt: `The picture from ${tool}` }));
    ask(`pictures/${id}`).then(addPicture, announceError);
  }
  return item;
}

/** @param {Call} call */
function outcomePill({ outcome, deniedBy, isWaiting }) {
  if (isWaiting) return pill("waits for you", "warn");
  if (!outcome) return pill("running", "accent");
  if (deniedBy) return pill("denied by a person", "bad");
  if (outcome === "done") return pill(outcome, "good");
  if (["planned", "sending", "cancelled", "dry-run"].includes(outcome)) return pill(outcome);
  return pill(outcome, outcome === "refused" ? "warn" : "bad");
}
