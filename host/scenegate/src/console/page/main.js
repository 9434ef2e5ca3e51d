// Switches between the pages, and follows what the gateway sends. The page itself never polls.

import { loadAuditLog, showCalls, showEditors } from "./activity.js";
import { showAgents, showStandingApprovals } from "./agents.js";
import { follow, signIn } from "./api.js";
import { showApprovals } from "./approvals.js";
import { announceError, byId, pill } from "./dom.js";
import { loadPlugins } from "./plugins.js";
import { loadSettings } from "./settings.js";

const STOPPED = "The gateway has stopped. Once it runs again, `scenegate console` gives a new link.";

/** What each page loads when it is opened. */
const PAGES = new Map([
  ["#activity", async () => {}],
  ["#agents", async () => {}],
  ["#plugins", loadPlugins],
  ["#audit", loadAuditLog],
  ["#settings", loadSettings],
]);

function openPage() {
  // A new link, pasted into this tab.
  if (location.hash.startsWith("#ticket=")) return location.reload();
  const chosen = PAGES.has(location.hash) ? location.hash : "#activity";
  for (const link of document.querySelectorAll("a")) {
    link.ariaCurrent = link.hash === chosen ? "page" : null;
    byId(`${link.hash.slice(1)}-page`).hidden = link.hash !== chosen;
  }
  PAGES.get(chosen)?.().catch(announceError);
}

/** @param {{allowsChanges: boolean, asksForApproval: boolean, fault: string | null}} standing */
function showStanding({ allowsChanges, asksForApproval, fault }) {
  const changes = asksForApproval ? pill("Changes need your approval", "accent") : pill("Confirmed changes run", "warn");
  byId("standing").replaceChildren(allowsChanges ? changes : pill("Changes are blocked", "good"));
  byId("fault").textContent = fault;
}

async function run() {
  await signIn();
  for await (const { standing, editors, approvals, standingApprovals, agents, calls } of follow("live")) {
    if (standing) showStanding(standing);
    if (editors) showEditors(editors);
    if (approvals) showApprovals(approvals);
    if (standingApprovals) showStandingApprovals(standingApprovals);
    if (agents) showAgents(agents);
    if (calls) showCalls(calls);
    if (byId("main").hidden) {
      byId("main").hidden = false;
      openPage();
    }
  }
}

window.onhashchange = openPage;
// A lost connection is a TypeError.
const why = await run().then(() => STOPPED, (error) => (error instanceof TypeError ? STOPPED : error.message));
showApprovals([]);
byId("main").hidden = true;
byId("standing").replaceChildren();
byId("fault").textContent = why;
