// The changes that were made, by agent and time, with their diffs. A revert first shows what it would do.

import { ask } from "./api.js";
import { announce, announceError, button, byId, count, fold, h, pill, sentence, show } from "./dom.js";
import { diffBlock, stepRow } from "./steps.js";

/**
 * @typedef {{path: string, change: "added" | "removed" | "changed" | "moved", from?: string, kept?: boolean}} File
 * @typedef {{id: string, time: string, agent: string | null, agentId?: string, tool: string, parentTool?: string,
 *   project: string | null, files: File[], fileCount: number, unsaved: import("./steps.js").Step[],
 *   saved: import("./steps.js").Step[], cannotRevert?: {message: string}, warnings?: string[], reverts?: string[],
 *   revertedBy?: string}} Change
 * @typedef {{id?: string, project: string | null, changes: string[], files: File[], obstacles: string[],
 *   warnings: string[], canSkipUnkept?: boolean}} Revert
 * @typedef {{ids?: string[], agent?: string, since?: string}} Filter
 */

const PAGE_CHANGES = 30;
/** @type {Record<File["change"], "good" | "bad" | "accent">} */
const TONES = { added: "good", removed: "bad", changed: "accent", moved: "accent" };
const REVERTED = { added: "comes back", removed: "goes", changed: "is restored", moved: "moves back" };

const [agentField, hoursField] = /** @type {HTMLSelectElement[]} */ ([byId("history-agent"), byId("history-hours")]);
const dialog = /** @type {HTMLDialogElement} */ (byId("revert-dialog"));
let wanted = PAGE_CHANGES;
let latestLoad = 0;
let changesEnded = "";

/** @returns {Filter} */
function chosen() {
  const since = hoursField.value ? Date.now() - Number(hoursField.value) * 3_600_000 : 0;
  return { ...(agentField.value && { agent: agentField.value }), since: new Date(since).toISOString() };
}

export async function loadHistory() {
  const load = ++latestLoad;
  const filter = chosen();
  const query = new URLSearchParams({ since: filter.since ?? "", agent: filter.agent ?? "", count: `${wanted}` });
  /** @type {{changes: Change[], total: number, agents: string[], warnings: string[]}} */
  const { changes, total, agents, warnings } = await ask(`history?${query}`);
  if (load !== latestLoad) return;
  const names = ["", ...new Set([...agents, filter.agent ?? ""].filter(Boolean))];
  show(agentField, names, (name) => h("option", { value: name }, name || "By any agent"));
  show(byId("history-warnings"), warnings, (warning) => h("p", "warning", sentence(warning)));
  show(byId("changes"), changes, card);
  byId("no-changes").textContent = "No change is on record for this agent and time.";
  byId("older-changes").hidden = changes.length === total;
  byId("revert-all").hidden = !filter.agent || total === 0;
  byId("revert-all").onclick = () => offerRevert(filter).catch(announceError);
}

/**
 * Reads the history again when a change has ended.
 * @param {(import("./activity.js").Call & {risk?: string})[]} calls
 */
export function noteCalls(calls) {
  const ended = calls.filter(({ risk, outcome }) => risk === "project-changing" && outcome).map(({ id }) => id).join();
  if (ended !== changesEnded && !byId("history-page").hidden) loadHistory().catch(announceError);
  changesEnded = ended;
}

/** @param {Change} change */
function card({ id, time, agent, agentId, tool, parentTool, project, files, fileCount, unsaved, saved, cannotRevert, warnings = [], reverts, revertedBy }) {
  const who = reverts ? "an operator" : (agent ?? agentId ?? "a caller without a name");
  const title = h(
    "div",
    "line",
    h("code", "name", parentTool ? `${parentTool} ↳ ${tool}` : tool),
    h("span", "", `by ${who}`),
    h("time", "quiet", new Date(time).toLocaleString()),
    reverts && pill(`took back ${count(reverts.length, "change")}`),
    revertedBy && pill("reverted"),
    unsaved.length > 0 && pill("not saved", "warn"),
  );
  const canRevert = fileCount > 0 && !revertedBy;
  const header = h(
    "header",
    "",
    h("div", "spread", title, canRevert && button("Revert…", `${tool} ${id}`, () => offerRevert({ ids: [id] }))),
    h("p", "quiet", [project, id].filter(Boolean).join(" · ")),
    cannotRevert && h("p", "error", sentence(cannotRevert.message)),
    ...warnings.map((warning) => h("p", "warning", sentence(warning))),
    unsaved.length > 0 && h("p", "quiet", "These objects have changed only in the Editor's memory. Unity's Undo takes that back."),
    saved.length > 0 && h("p", "quiet", "A later change saved these objects. Reverting that one takes this back."),
  );
  const inSight = files.map((file) => fileRow(file, file.change));
  const more = fileCount > inSight.length && h("li", "quiet", `and ${fileCount - inSight.length} more`);
  const diff = async () => [diffBlock((await ask(`history/${encodeURIComponent(id)}/diff`)).text)];
  return h(
    "article",
    "card change",
    header,
    h("ol", "rows", ...[...unsaved, ...saved].map((step) => stepRow(step))),
    fileCount > 0 && h("ul", "files", ...inSight, more),
    fileCount > 0 && fold([`Show the diff of ${count(fileCount, "file")}`], diff),
  );
}

/**
 * @param {File} file
 * @param {string} label
 */
function fileRow({ path, change, from, kept }, label) {
  return h("li", "line", pill(label, TONES[change]), h("code", "", from ? `${from} → ${path}` : path), kept === false && pill("not kept", "warn"));
}

/**
 * @param {Filter} filter
 * @param {boolean} [skipUnkept]
 */
async function offerRevert(filter, skipUnkept = false) {
  showRevert(await ask("revert", { request: { filter, skipUnkept }, confirm: false }), filter, skipUnkept);
}

/**
 * @param {Revert} revert
 * @param {Filter} filter
 * @param {boolean} skipUnkept
 */
function showRevert({ project, changes, files, obstacles, warnings, canSkipUnkept }, filter, skipUnkept) {
  const canGoOn = obstacles.length === 0 && files.length > 0;

  async function confirm() {
    confirmation.ariaDisabled = "true";
    try {
      // By the ids that were shown, so that a change which has come since is not taken along.
      const done = await ask("revert", { request: { filter: { ids: changes }, skipUnkept }, confirm: true });
      if (!done.id) return showRevert(done, filter, skipUnkept);
      dialog.close();
      announce([`Reverted ${count(done.changes.length, "change")}.`, ...done.warnings].join(" "));
    } catch (error) {
      dialog.close();
      throw error;
    }
    await loadHistory();
  }

  const confirmation = button("Revert", count(files.length, "file"), confirm, "primary");
  const cancel = h("button", { autofocus: true, onclick: () => dialog.close() }, canGoOn ? "Cancel" : "Close");
  const skip = canSkipUnkept && button("Revert the rest…", "without the files that were not kept", () => offerRevert(filter, true));
  const title = obstacles.length > 0 ? "Nothing can be reverted" : canGoOn ? `Revert ${count(changes.length, "change")}?` : "There is nothing to revert";
  dialog.replaceChildren(
    h(
      "header",
      "",
      h("h3", "", title),
      h("p", "quiet", project),
      ...obstacles.map((obstacle) => h("p", "error", sentence(obstacle))),
      ...warnings.map((warning) => h("p", "warning", sentence(warning))),
    ),
    h("ul", "files", ...(canGoOn ? files : []).map((file) => fileRow(file, REVERTED[file.change]))),
    h("footer", "spread wraps", h("span", "quiet", canGoOn && "A revert is itself in the history, and can be reverted."), h("div", "line", cancel, skip, canGoOn && confirmation)),
  );
  if (!dialog.open) dialog.showModal();
}

function reload() {
  loadHistory().catch(announceError);
}

agentField.onchange = hoursField.onchange = () => {
  wanted = PAGE_CHANGES;
  reload();
};
byId("history-refresh").onclick = reload;
byId("older-changes").onclick = () => {
  wanted += PAGE_CHANGES;
  reload();
};
