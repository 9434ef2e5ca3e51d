// The audit log. The gateway searches all of it, and sends a page at a time.

import { callRow } from "./activity.js";
import { ask } from "./api.js";
import { announceError, byId, show } from "./dom.js";

const TYPING_MS = 300;

const field = /** @type {HTMLInputElement} */ (byId("audit-words"));
let latestSearch = 0;
let typing = 0;

export function loadAuditLog() {
  window.clearTimeout(typing);
  byId("entries").replaceChildren();
  byId("no-entries").textContent = "Searching…";
  return loadPage({ words: field.value }, []);
}

/**
 * @param {{words: string, before?: string}} query
 * @param {import("./activity.js").Call[]} newer
 */
async function loadPage(query, newer) {
  const search = ++latestSearch;
  byId("older-entries").hidden = true;
  const { entries, older } = await ask(`audit?${new URLSearchParams(query)}`).catch((error) => {
    byId("no-entries").textContent = "The log could not be searched.";
    byId("older-entries").hidden = !query.before;
    throw error;
  });
  if (search !== latestSearch) return;
  const all = [...newer, ...entries];
  show(byId("entries"), all, (entry) => callRow(entry, new Date(entry.time).toLocaleString()), ({ text }) => text);
  byId("no-entries").textContent = query.words.trim() ? "No entry in the whole log has all of those words." : "The log is empty.";
  byId("older-entries").hidden = !older;
  byId("older-entries").onclick = () => loadPage({ ...query, before: older }, all).catch(announceError);
}

field.oninput = () => {
  window.clearTimeout(typing);
  typing = window.setTimeout(() => loadAuditLog().catch(announceError), TYPING_MS);
};
byId("audit-search").onsubmit = (event) => {
  event.preventDefault();
  loadAuditLog().catch(announceError);
};
