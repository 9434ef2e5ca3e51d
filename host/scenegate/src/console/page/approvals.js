// The changes that wait for a person. A card whose call has ended stays in its place, marked, so that no other card
// slides under the pointer.

import { ask } from "./api.js";
import { announce, announceError, byId, count, h, pill, sentence } from "./dom.js";
import { argumentList, stepList } from "./steps.js";

/**
 * @typedef {{id: string, kind: "call" | "batch" | "plan" | "run", tool: string, caller: string, agentId?: string,
 *   agent?: string, project?: string, projectName: string | null, sessionId?: string, why?: string, partOf?: string,
 *   sha256?: string, canStand: boolean, arguments: import("./steps.js").Argument[] | null,
 *   steps: import("./steps.js").Step[], summary: import("./steps.js").Group[],
 *   warnings: string[], cannotRevert?: {message: string}, expiresAt: number}} Approval
 * @typedef {"approved" | "denied" | "expired" | "withdrawn" | "ended"} Ending
 * @typedef {{element: HTMLElement, state: HTMLElement, deadline: string, deny: HTMLElement, approvals: HTMLElement[],
 *   isSettled: boolean, settling?: number, isSending?: boolean, isOffScreen?: boolean, ending?: Ending}} Card
 */

/** A card that has just come under the pointer must not be approved by a click that was meant for something else. */
const SETTLE_MS = 800;
/** Once nothing has waited for this long, the ended cards go. */
const SWEEP_MS = 10_000;
const STANDING_MINUTES = 15;

/** @type {Record<Ending, [string, "good" | "bad" | "", string]>} */
const ENDINGS = {
  approved: ["Approved", "good", ""],
  denied: ["Denied", "bad", "Nothing was run."],
  expired: ["Expired", "", "Nobody answered in time."],
  withdrawn: ["Withdrawn", "", "Its caller gave up."],
  ended: ["Ended", "", "It no longer waits."],
};

/** @type {Map<string, Card>} */
const cards = new Map();
let isConnected = true;
let sweeping = 0;

const visibility = new IntersectionObserver((entries) => {
  for (const { target, isIntersecting } of entries) {
    const card = cards.get(target.id);
    if (card) card.isOffScreen = !isIntersecting;
  }
  showCounts();
}, { rootMargin: "0px 0px -60px 0px" });

/** @param {Approval[]} approvals */
export function showApprovals(approvals) {
  const waiting = new Set(approvals.map(({ id }) => id));
  for (const [id, card] of cards) {
    if (!waiting.has(id) && !card.ending) end(card, "ended");
  }
  for (const approval of approvals.filter(({ id }) => !cards.has(id))) {
    const card = newCard(approval);
    cards.set(approval.id, card);
    byId("approvals").append(card.element);
    visibility.observe(card.element);
    unsettle(card);
  }
  window.clearTimeout(sweeping);
  if (waiting.size === 0) sweeping = window.setTimeout(sweep, SWEEP_MS);
  showCounts();
}

/** @param {Record<string, Ending>} endings */
export function showEndings(endings) {
  for (const [id, card] of cards) {
    if (endings[id] && endings[id] !== card.ending) end(card, endings[id]);
  }
  showCounts();
}

/** @param {boolean} isLive */
export function showConnection(isLive) {
  if (isConnected === isLive) return;
  isConnected = isLive;
  cards.forEach(unsettle);
}

function sweep() {
  for (const [id, card] of cards) {
    if (!card.ending) continue;
    visibility.unobserve(card.element);
    card.element.remove();
    cards.delete(id);
  }
  cards.forEach(unsettle);
  showCounts();
}

function showCounts() {
  const waiting = [...cards.values()].filter(({ ending }) => !ending);
  const unseen = waiting.filter(({ isOffScreen }) => isOffScreen);
  document.title = waiting.length > 0 ? `(${waiting.length}) scenegate` : "scenegate";
  byId("waiting").hidden = cards.size === 0;
  byId("waiting-title").textContent = waiting.length > 0 ? "Waiting for you" : "Nothing waits";
  byId("clear-ended").style.visibility = waiting.length < cards.size ? "" : "hidden";
  byId("off-screen").hidden = unseen.length === 0;
  byId("off-screen").textContent = `Show ${count(unseen.length, "waiting call")}`;
  byId("off-screen").onclick = () => {
    unseen[0].element.scrollIntoView();
    unseen[0].element.focus({ preventScroll: true });
    cards.forEach(unsettle);
  };
}

/** @param {Card} card */
function unsettle(card) {
  card.isSettled = false;
  window.clearTimeout(card.settling);
  card.settling = window.setTimeout(() => {
    card.isSettled = true;
    showState(card);
  }, SETTLE_MS);
  showState(card);
}

/**
 * @param {Card} card
 * @param {Ending} ending
 */
function end(card, ending) {
  card.ending = ending;
  card.element.classList.add("ended");
  showState(card);
}

/** @param {Card} card */
function showState({ state, deadline, deny, approvals, isSettled, isSending, ending }) {
  const isOpen = !ending && !isSending && isConnected;
  // A denial harms nothing, so it never has to wait. Unlike `disabled`, this keeps the keyboard's focus.
  deny.ariaDisabled = `${!isOpen}`;
  for (const button of approvals) button.ariaDisabled = `${!isOpen || !isSettled}`;
  if (ending) {
    const [label, tone, more] = ENDINGS[ending];
    state.replaceChildren(pill(label, tone), ` ${more}`);
  } else if (isSending) {
    state.replaceChildren("Sending your answer…");
  } else {
    state.replaceChildren(isConnected ? `Refused at ${deadline} unless you answer.` : "The gateway cannot be reached.");
  }
}

/**
 * @param {Approval} approval
 * @returns {Card}
 */
function newCard(approval) {
  const { id, tool, canStand, steps, summary, expiresAt } = approval;

  /**
   * @param {string} label
   * @param {{approve: boolean, minutes?: number}} answer
   * @param {string} [className]
   */
  function answerButton(label, answer, className = "") {
    const button = h("button", { className, ariaLabel: `${label} ${tool}` }, label);
    button.onclick = () => button.ariaDisabled === "true" || send(card, approval, answer).catch(announceError);
    return button;
  }

  const state = h("p", { className: "quiet", role: "status" });
  const deny = answerButton("Deny", { approve: false });
  const approvals = [answerButton("Approve", { approve: true }, "primary")];
  if (canStand) approvals.unshift(answerButton(`Allow for ${STANDING_MINUTES} min`, { approve: true, minutes: STANDING_MINUTES }));
  const footer = h("footer", "spread wraps", state, h("div", "line", deny, ...approvals));
  const element = h("article", { id, className: "card approval", tabIndex: -1 }, header(approval), stepList(steps, summary), footer);
  const card = { element, state, deny, approvals, deadline: new Date(expiresAt).toLocaleTimeString(), isSettled: false };
  return card;
}

/**
 * @param {Card} card
 * @param {Approval} approval
 * @param {{approve: boolean, minutes?: number}} answer
 */
async function send(card, { id, tool }, answer) {
  card.isSending = true;
  showState(card);
  try {
    await ask(`approvals/${id}`, answer);
    end(card, answer.approve ? "approved" : "denied");
    if (answer.minutes) announce(`${tool} needs no approval for ${answer.minutes} minutes. The Agents page can revoke that.`);
  } finally {
    card.isSending = false;
    showState(card);
    showCounts();
  }
}

/** @param {Approval} approval */
function header({ kind, tool, caller, agentId, agent, why, partOf, project, projectName, sessionId, sha256, arguments: given, steps, warnings, cannotRevert }) {
  const who = [agent && `the token ${agent}`, agentId && (agent ? `calling itself ${agentId}` : agentId)].filter(Boolean).join(", ");
  const origin = [`From ${who || "a caller"} over ${caller}`, partOf && `in a run of ${partOf}`, sha256 && `sha256 ${sha256.slice(0, 12)}`];
  const size = { plan: `a plan of ${count(steps.length, "change")}`, batch: count(steps.length, "command"), call: "", run: "" }[kind];
  return h(
    "header",
    "",
    h("div", "line", h("h3", "", tool), size && pill(size, "accent")),
    h("p", "quiet", origin.filter(Boolean).join(" · ")),
    h("p", "quiet", project ? `In ${project}` : sessionId && `In ${projectName}, which the Editor ${sessionId} has open`),
    why && h("p", "quiet", why),
    given && argumentList(given),
    kind === "run" && h("p", "error", "This call has no plan: once approved, the plugin chooses its changes."),
    cannotRevert && h("p", "error", sentence(cannotRevert.message)),
    ...warnings.map((warning) => h("p", "warning", sentence(warning))),
  );
}

byId("clear-ended").onclick = sweep;
// A banner that comes or goes moves every card.
new ResizeObserver(() => cards.forEach(unsettle)).observe(byId("banners"));
