// The limits that the operator may change here.

import { ask } from "./api.js";
import { announce, announceError, byId, h, pill } from "./dom.js";

/** @typedef {{key: string, label: string, default: number, least: number, most: number, value: number | null}} Limit */

export async function loadSettings() {
  showLimits(await ask("limits"));
}

/** @param {Limit[]} limits */
function showLimits(limits) {
  const focused = document.activeElement?.id;
  const fields = limits.map(field);
  byId("limit-fields").replaceChildren(...fields.map(({ row }) => row));
  if (focused) byId(focused).focus();

  byId("limits").onsubmit = (event) => {
    event.preventDefault();
    const [invalid] = fields.filter(({ check }) => !check());
    if (invalid) return invalid.input.focus();
    const edited = fields.map(({ input }) => input).filter((input) => input.value !== input.defaultValue);
    const values = Object.fromEntries(edited.map(({ id, value }) => [id, value.trim() ? Number(value) : null]));
    ask("limits", values).then(showLimits).then(() => announce("Saved."), announceError);
  };
}

/** @param {Limit} limit */
function field({ key, label, default: standard, least, most, value }) {
  const input = h("input", { id: key, inputMode: "numeric", autocomplete: "off", placeholder: `${standard}`, defaultValue: `${value ?? ""}` });
  const problem = h("p", { className: "error", id: `${key}-problem` });
  input.setAttribute("aria-describedby", problem.id);

  function check() {
    const text = input.value.trim();
    const isValid = text === "" || (/^\d+$/.test(text) && Number(text) >= least && Number(text) <= most);
    input.ariaInvalid = `${!isValid}`;
    problem.textContent = isValid ? "" : `Enter a whole number from ${least} to ${most}, or nothing.`;
    return isValid;
  }
  input.oninput = check;

  const row = h(
    "div",
    "spread limit",
    h("div", "", h("label", { htmlFor: key }, label), h("p", "quiet", h("code", "", key)), problem),
    h("div", "line", value !== null && pill("overridden", "accent"), input, h("span", "quiet unit", key.split("_").at(-1))),
  );
  return { row, input, check };
}
