// The changes that wait for a person. Nothing of them is cut short: what is approved must have been visible.

import { ask } from "./api.js";
import { announce, button, byId, h, pill, show } from "./dom.js";

/**
 * @typedef {{tool: string, parameters: Record<string, unknown>, undoable?: boolean}} Change
 * @typedef {Change & {id: string, caller: string, agentId?: string, project?: string, sessionId?: string,
 *   agent?: string, why?: string, partOf?: string, canStand: boolean, sha256?: string, changes?: Change[], expiresInMs: number}} Approval
 */

/** A card that has just moved under the pointer must not get a click that was meant for something else. */
const SETTLE_MS = 600;
const STANDING_MINUTES = 15;

/** @param {Approval[]} approvals */
export function showApprovals(approvals) {
  show(byId("approvals"), approvals, card, ({ id }) => id);
  byId("approvals").animate({ pointerEvents: ["none", "none"] }, SETTLE_MS);
  byId("waiting").hidden = approvals.length === 0;
  document.title = approvals.length > 0 ? `(${approvals.length}) scenegate` : "scenegate";
}

/** @param {Approval} approval */
function card(approval) {
  const { id, tool, caller, agentId, agent, why, partOf, canStand, project, sessionId, sha256, changes, expiresInMs } = approval;
  const isPlugin = Boolean(sha256) && !partOf;
  const origin = [`From ${agentId ?? "a caller"} over ${caller}`, agent && `token ${agent}`, partOf && `in a run of ${partOf}`, project, sessionId, sha256 && `sha256 ${sha256.slice(0, 12)}`];
  const deadline = new Date(Date.now() + expiresInMs).toLocaleTimeString();
  const answer = (/** @type {boolean} */ approve) => async () => {
    await ask(`approvals/${id}`, { approve });
    announce(`${approve ? "Approved" : "Denied"} ${tool}.`);
  };
  const letStand = async () => {
    await ask(`approvals/${id}`, { approve: true, minutes: STANDING_MINUTES });
    announce(`${tool} needs no approval for ${STANDING_MINUTES} minutes. The Agents page can revoke that.`);
  };
  return h(
    "article",
    "card approval",
    h(
      "header",
      "",
      h("div", "line", h("h3", "", tool), changes && pill(changes.length === 1 ? "1 change" : `${changes.length} changes`, "warn")),
      h("p", "quiet", origin.filter(Boolean).join(" · ")),
      why && h("p", "quiet", why),
      isPlugin && argumentsOf(approval),
      isPlugin && !changes && h("p", "error", "This call has no plan: once approved, the plugin chooses its changes."),
    ),
    (changes || !isPlugin) && steps(changes ?? [approval]),
    h(
      "footer",
      "spread",
      h("span", "quiet", `Refused at ${deadline} unless you answer.`),
      h(
        "div",
        "line",
        button("Deny", tool, answer(false)),
        canStand && button(`Allow for ${STANDING_MINUTES} min`, tool, letStand),
        button("Approve", tool, answer(true), "primary"),
      ),
    ),
  );
}

/** @param {Change[]} changes */
function steps(changes) {
  const list = h("ol", { className: "rows", ariaLabel: "Changes" });
  for (const change of changes) {
    list.append(h("li", "", h("code", "name", change.tool), argumentsOf(change), change.undoable === false && pill("no Undo", "bad")));
  }
  return list;
}

/** @param {Change} change */
function argumentsOf({ parameters }) {
  const list = h("div", "arguments");
  for (const [name, value] of Object.entries(parameters ?? {})) {
    const isCode = typeof value === "string" && value.includes("\n");
    list.append(h("code", "", h("span", "quiet", `${name} `), !isCode && JSON.stringify(value)));
    if (isCode) list.append(h("pre", "", value));
  }
  return list;
}
