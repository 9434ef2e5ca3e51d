// Switches between the pages, and hands each of them what the gateway sends.

import { showCalls, showEditors } from "./activity.js";
import { showAgents, showStandingApprovals } from "./agents.js";
import { signIn } from "./api.js";
import { showApprovals, showConnection, showEndings } from "./approvals.js";
import { loadAuditLog } from "./audit.js";
import { announceError, byId, pill, sentence } from "./dom.js";
import { loadHistory, noteCalls } from "./history.js";
import { listen } from "./live.js";
import { loadPlugins } from "./plugins.js";
import { loadSettings } from "./settings.js";

const NEW_LINK = "`scenegate console` gives a new link.";
const TROUBLES = {
  live: null,
  silent: "The gateway is not answering, so what you see may be out of date. It may be suspended, as by Ctrl-Z. Trying again…",
  cut: `The connection to the gateway was cut, so what you see may be out of date. Trying again… If it was restarted, ${NEW_LINK}`,
  stopped: `The gateway has stopped. Once it runs again, ${NEW_LINK}`,
};
const REREAD_MS = 2000;

/** @type {Map<string, {load?: () => Promise<void>, showsFiles?: boolean}>} */
const PAGES = new Map([
  ["#activity", {}],
  ["#history", { load: loadHistory }],
  ["#agents", {}],
  ["#plugins", { load: loadPlugins, showsFiles: true }],
  ["#audit", { load: loadAuditLog }],
  ["#settings", { load: loadSettings, showsFiles: true }],
]);
let nextReread = 0;

function openPage() {
  // A link, pasted into this tab.
  if (location.hash.startsWith("#ticket=")) return location.reload();
  const chosen = PAGES.has(location.hash) ? location.hash : "#activity";
  for (const link of document.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === chosen ? "page" : null;
    byId(`${link.hash.slice(1)}-page`).hidden = link.hash !== chosen;
  }
  PAGES.get(chosen)?.load?.().catch(announceError);
}

/** Anyone may edit the config or replace a plugin, and no event tells of that. */
async function rereadFiles() {
  const page = PAGES.get(location.hash);
  if (!page?.showsFiles || document.hidden || Date.now() < nextReread) return;
  nextReread = Infinity;
  // A banner already tells of a broken config or a lost connection.
  await page.load?.().catch(() => {});
  nextReread = Date.now() + REREAD_MS;
}

/**
 * @param {string} id
 * @param {string | null} text
 */
function showBanner(id, text) {
  const banner = byId(id);
  if (banner.dataset.text === (text ?? "")) return;
  banner.dataset.text = text ?? "";
  banner.replaceChildren(...(text ? [sentence(text)] : []));
}

/** @param {{allowsChanges: boolean, asksForApproval: boolean, fault: string | null}} standing */
function showStanding({ allowsChanges, asksForApproval, fault }) {
  const changes = asksForApproval ? pill("Changes need your approval", "accent") : pill("Confirmed changes run", "warn");
  byId("standing").replaceChildren(allowsChanges ? changes : pill("Changes are blocked", "good"));
  showBanner("fault", fault);
}

/** @param {import("./live.js").News} news */
function hear({ connection, parts = {} }) {
  const { standing, editors, approvals, endings, standingApprovals, agents, calls } = parts;
  showBanner("connection", TROUBLES[connection]);
  showConnection(connection === "live");
  if (standing) showStanding(standing);
  if (editors) showEditors(editors);
  if (approvals) showApprovals(approvals);
  if (endings) showEndings(endings);
  if (standingApprovals) showStandingApprovals(standingApprovals);
  if (agents) showAgents(agents);
  if (calls) showCalls(calls);
  if (calls) noteCalls(calls);
  if (connection === "stopped") {
    showApprovals([]);
    byId("main").hidden = true;
    byId("standing").replaceChildren();
  } else if (standing && byId("main").hidden) {
    byId("main").hidden = false;
    openPage();
  } else if (connection === "live") {
    rereadFiles();
  }
}

window.onhashchange = openPage;
signIn().then(() => listen(hear), (error) => showBanner("connection", error.message));
