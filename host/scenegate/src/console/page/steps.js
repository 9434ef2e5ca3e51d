// The gateway's preview of a change. No argument is cut short: what is approved must have been there to see.

import { count, fold, h, pill } from "./dom.js";

/**
 * @typedef {"deletes" | "code" | "no-undo"} Caution
 * @typedef {{name: string, json?: string, lines?: string, isInDiff?: boolean}} Argument
 * @typedef {{field: string, before: string, after: string}} ValueChange
 * @typedef {{tool: string, arguments: Argument[], subject?: string, cautions?: Caution[], values?: ValueChange[],
 *   diff?: {text: string}, usedBy?: {files: string[], total: number}, notes?: string[]}} Step
 * @typedef {{tool: string, cautions: Caution[], steps: number[], subjects: string[], moreSubjects: number}} Group
 */

const CAUTIONS = { deletes: "deletes or overwrites", code: "code", "no-undo": "no Undo" };

/** @param {Caution[]} cautions */
function cautionPills(cautions = []) {
  return cautions.map((caution) => pill(CAUTIONS[caution], caution === "no-undo" ? "warn" : "bad"));
}

/**
 * @param {Step[]} steps
 * @param {Group[]} summary
 */
export function stepList(steps, summary) {
  const rows = summary.length > 0 ? summary.map((group) => groupRow(group, steps)) : steps.map((step, index) => stepRow(step, steps.length > 1 && index + 1));
  return h("ol", { className: "rows", ariaLabel: "Changes" }, ...rows);
}

/**
 * @param {Group} group
 * @param {Step[]} all
 */
function groupRow({ tool, cautions, steps, subjects, moreSubjects }, all) {
  const names = subjects.join(", ") + (moreSubjects > 0 ? ` and ${moreSubjects} more` : "");
  const heading = [h("strong", "", `${steps.length} ×`), h("code", "name", tool), h("span", "gist", names), ...cautionPills(cautions)];
  return h("li", "group", fold(heading, () => [h("ol", "rows", ...steps.map((number) => stepRow(all[number - 1], number)))]));
}

/**
 * @param {Step} step
 * @param {number | false} [number]
 */
export function stepRow({ tool, arguments: given, subject, cautions, values = [], diff, usedBy, notes = [] }, number) {
  const facts = h(
    "div",
    "",
    h("div", "line", h("code", "name", tool), h("span", "subject", subject), ...cautionPills(cautions)),
    argumentList(given),
    ...values.map(valueLine),
    usedBy && users(usedBy),
    ...notes.map((note) => h("p", "quiet", note)),
    diff && diffBlock(diff.text),
  );
  return h("li", "step", Boolean(number) && h("span", "number", `${number}`), facts);
}

/** @param {Argument[]} given */
export function argumentList(given) {
  const parts = (/** @type {Argument} */ { name, json, lines, isInDiff }) => {
    if (isInDiff) return [fold([h("code", "", `Show the whole ${name}`)], () => [h("pre", "", lines)])];
    return [h("code", "", h("span", "quiet", `${name} `), json), lines && h("pre", "", lines)];
  };
  return given.length > 0 && h("div", "arguments", ...given.flatMap(parts));
}

/** @param {ValueChange} change */
function valueLine({ field, before, after }) {
  return h("p", "", h("code", "", `${field} `, h("span", "before", before), " → ", h("span", "after", after)));
}

/** @param {{files: string[], total: number}} usedBy */
function users({ files, total }) {
  if (total === 0) return h("p", "quiet", "No saved file uses it.");
  const more = total > files.length && h("li", "quiet", `and ${total - files.length} more`);
  return h("div", "", h("p", "error", `Still used by ${count(total, "file")}:`), h("ul", "", ...files.map((file) => h("li", "", h("code", "", file))), more));
}

/** @param {string} text As `scenegate diff` prints it. */
export function diffBlock(text) {
  const tone = (/** @type {string} */ line) => (line.startsWith("    + ") ? "added" : line.startsWith("    - ") ? "removed" : "");
  const block = h("pre", "diff");
  for (const line of text.split("\n")) block.append(h("span", tone(line), line));
  return block;
}
