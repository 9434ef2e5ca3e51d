// The limits that the operator may change here. A field follows the config file until it is edited.

import { ask } from "./api.js";
import { byId, h, pill, sentence } from "./dom.js";

/**
 * @typedef {{key: string, label: string, default: number, least: number, most: number, value: number | null,
 *   inForce: number}} Limit
 */

/** @type {[string, number][]} Largest first. */
const TIME_UNITS = [["h", 3_600_000], ["min", 60_000], ["s", 1000], ["ms", 1]];

/** @type {Map<string, ReturnType<typeof newField>>} */
const fields = new Map();
/** A reply to an earlier look must not undo what a save has shown since. */
let saves = 0;

export async function loadSettings() {
  const savesBefore = saves;
  const limits = await ask("limits");
  if (saves === savesBefore) showLimits(limits);
}

/** @param {Limit[]} limits */
function showLimits(limits) {
  for (const limit of limits) {
    if (!fields.has(limit.key)) fields.set(limit.key, newField(limit));
    fields.get(limit.key)?.follow(limit);
  }
}

/**
 * @param {string} text
 * @param {string} [className]
 */
function showState(text, className = "") {
  byId("limits-state").replaceChildren(h("span", className, sentence(text)));
}

/** @param {number} ms */
function inWords(ms) {
  const [unit, size] = TIME_UNITS.find(([unit, size]) => ms % size === 0 || unit === "s") ?? ["ms", 1];
  return `${ms / size} ${unit}`;
}

/** @param {Limit} limit */
function newField({ key, label, default: standard, least, most }) {
  const isTime = key.endsWith("_ms");
  const input = h("input", { id: key, autocomplete: "off", placeholder: `${standard}` });
  const [hint, mark] = [h("p", { id: `${key}-hint` }), h("span", "")];
  input.setAttribute("aria-describedby", hint.id);
  /** @type {{value: number | null, inForce: number}} */
  let saved = { value: null, inForce: standard };
  const isEdited = () => input.value.trim() !== `${saved.value ?? ""}`;

  /** Null for an empty field, and NaN for what is no number within the bounds. */
  function value() {
    const text = input.value.trim().toLowerCase();
    if (text === "") return null;
    const [, digits, unit] = /^(\d+(?:\.\d+)?) *([a-z]*)$/.exec(text) ?? [];
    const size = unit ? TIME_UNITS.find(([name]) => isTime && name === unit)?.[1] : 1;
    const number = Number((Number(digits) * (size ?? NaN)).toFixed(3));
    return Number.isInteger(number) && number >= least && number <= most ? number : NaN;
  }

  /** @returns {[string, string]} A class and a text. */
  function advice() {
    const number = value();
    if (Number.isNaN(number)) return ["error", `Enter a whole number from ${least} to ${most}${isTime ? ", a time such as 90s or 5min," : ""} or nothing.`];
    const words = (/** @type {number} */ number) => (isTime ? inWords(number) : `${number} bytes`);
    if (!isEdited() && saved.inForce !== (number ?? standard)) return ["warning", `That is not in force: ${words(saved.inForce)} is.`];
    if (number === null) return ["quiet", `The default is ${words(standard)}.`];
    if (isTime && number < 1000) return ["warning", `That is only ${words(number)}. For ${number} seconds, enter ${number}s.`];
    return ["quiet", `That is ${words(number)}.`];
  }

  function refresh() {
    [hint.className, hint.textContent] = advice();
    input.ariaInvalid = `${Number.isNaN(value())}`;
    mark.replaceChildren(isEdited() ? pill("not saved", "warn") : saved.value === null ? "" : pill("overridden", "accent"));
  }

  /** @param {Limit} limit */
  function follow(limit) {
    const text = `${limit.value ?? ""}`;
    if (!isEdited() && limit.value !== saved.value) input.value = text;
    saved = limit;
    refresh();
  }

  input.oninput = () => {
    refresh();
    showState("");
  };
  const about = h("div", "", h("label", { htmlFor: key }, label), " ", h("code", "quiet", key), hint);
  byId("limit-fields").append(h("div", "spread wraps limit", about, h("div", "line", mark, input, h("span", "quiet unit", key.split("_").at(-1)))));
  return { input, value, isEdited, follow };
}

async function save() {
  const edited = [...fields.values()].filter(({ isEdited }) => isEdited());
  const invalid = edited.find(({ value }) => Number.isNaN(value()));
  if (invalid) {
    invalid.input.focus();
    throw new Error("Nothing was saved, because a value is not valid.");
  }
  showState("Saving…");
  const sent = edited.map(({ input, value }) => ({ input, typed: input.value, value: value() }));
  const limits = await ask("limits", Object.fromEntries(sent.map(({ input, value }) => [input.id, value])));
  saves++;
  for (const { input, typed, value } of sent) {
    if (input.value === typed) input.value = `${value ?? ""}`;
  }
  showLimits(limits);
  showState("Saved.");
}

byId("limits").onsubmit = (event) => {
  event.preventDefault();
  save().catch((error) => showState(error.message, "error"));
};
window.onbeforeunload = (event) => {
  if ([...fields.values()].some(({ isEdited }) => isEdited())) event.preventDefault();
};
