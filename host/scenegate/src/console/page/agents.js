// Who may call, the profiles that bind them, and the approvals that stand.

import { ask } from "./api.js";
import { announce, button, byId, h, pill, show } from "./dom.js";

/**
 * @typedef {{name: string, changes: string, deny: string[], ask: string[], writePaths: string[] | null, allow: string[],
 *   projects: string[] | null, fault: string | null}} Profile
 * @typedef {{name: string | null, profiles: Profile[], fault?: string}} Agent
 * @typedef {{id: string, tool: string, agent: string | null, project: string | null, approvedBy: string,
 *   expiresAt: number}} StandingApproval
 */

const UNNAMED = "Callers without a named token";

/** @type {Record<string, ["good" | "warn" | "accent", string]>} */
const CHANGES = { deny: ["good", "no changes"], ask: ["accent", "asks for each change"], allow: ["warn", "may change"] };

/** @param {Agent[]} agents */
export function showAgents(agents) {
  show(byId("agent-list"), agents, ({ name, profiles, fault }) =>
    h(
      "li",
      "",
      h("strong", "", name ?? UNNAMED),
      fault && h("p", "error", fault),
      !fault && profiles.length === 0 && h("p", "quiet", "No profile narrows their calls."),
      ...profiles.map(rulesOf),
    ),
  );
}

/** @param {Profile} profile */
function rulesOf({ name, changes, deny, ask: asked, writePaths, allow, projects, fault }) {
  const [tone, label] = CHANGES[changes] ?? ["warn", changes];
  /** @type {[string, string[] | null][]} */
  const lists = [
    ["Denied", deny.length > 0 ? deny : null],
    ["Asks for", asked.length > 0 ? asked : null],
    ["Writes only in", writePaths],
    ["Exempt from those paths", allow.length > 0 ? allow : null],
    ["Only in the projects", projects],
  ];
  const line = (/** @type {[string, string[] | null]} */ [title, rules]) =>
    rules && h("p", "", h("span", "quiet", `${title}: `), h("code", "", rules.join(", ") || "none"));
  return h(
    "div",
    "",
    h("div", "line", h("code", "name", name), fault ? pill("refuses every call", "bad") : pill(label, tone)),
    fault && h("p", "error", fault),
    ...lists.map(line),
  );
}

/** @param {StandingApproval[]} approvals */
export function showStandingApprovals(approvals) {
  const row = (/** @type {StandingApproval} */ { id, tool, agent, project, expiresAt }) => {
    const revoke = async () => {
      await ask(`standing/${id}/revoke`, {});
      announce(`${tool} needs your approval again.`);
    };
    return h(
      "li",
      "",
      h("div", "spread", h("code", "name", tool), button("Revoke", `the approval of ${tool}`, revoke)),
      h("p", "quiet", [agent ?? UNNAMED, project].filter(Boolean).join(" · ")),
      h("p", "quiet", `Until ${new Date(expiresAt).toLocaleTimeString()}`),
    );
  };
  show(byId("standing-approvals"), approvals, row, ({ id }) => id);
}
