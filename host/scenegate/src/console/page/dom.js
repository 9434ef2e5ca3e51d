// Builds the page from nodes, so that no text is ever read as markup.

const NOTICE_MS = 5000;
/** The selector that makes a symbol an emoji shows, as that symbol's look. */
const HIDDEN = /(?![\n\t]|(?<=[^\p{ASCII}\p{DI}])\ufe0f)[\p{Cc}\p{Cf}\p{DI}\p{Zl}\p{Zp}]/gu;

/** @typedef {Node | string | false | null | undefined} Child */

/**
 * @template {keyof HTMLElementTagNameMap} Tag
 * @param {Tag} tag
 * @param {Partial<HTMLElementTagNameMap[Tag]> | string} properties A string is the class.
 * @param {Child[]} children
 */
export function h(tag, properties, ...children) {
  const element = document.createElement(tag);
  Object.assign(element, typeof properties === "string" ? { className: properties } : properties);
  for (const child of children) {
    if (child) element.append(typeof child === "string" ? revealed(child) : child);
  }
  return element;
}

/**
 * Spells out the characters that hide or reorder text.
 * @param {string} text
 */
function revealed(text) {
  const spelled = (/** @type {string} */ letter) => `\\u{${letter.codePointAt(0)?.toString(16)}}`;
  return text.replaceAll("\r\n", "\n").replace(HIDDEN, spelled);
}

/**
 * A message of the gateway's, whose `commands` are between backticks.
 * @param {string} text
 */
export function sentence(text) {
  const parts = text.split(/`([^`\n]+)`/);
  return h("span", "", ...parts.map((part, index) => (index % 2 ? h("code", "", part) : part)));
}

/**
 * @param {number} number
 * @param {string} noun
 */
export function count(number, noun) {
  return `${number} ${noun}${number === 1 ? "" : "s"}`;
}

/** @param {string} id */
export function byId(id) {
  return /** @type {HTMLElement} */ (document.getElementById(id));
}

/**
 * @param {string} text
 * @param {"good" | "warn" | "bad" | "accent" | ""} tone
 */
export function pill(text, tone = "") {
  return h("span", `pill ${tone}`, text);
}

let noticeTimer = 0;

/** @param {string} text */
export function announce(text) {
  byId("notice").replaceChildren(sentence(text));
  window.clearTimeout(noticeTimer);
  noticeTimer = window.setTimeout(() => byId("notice").replaceChildren(), NOTICE_MS + 40 * text.length);
}

/** @param {unknown} error */
export function announceError(error) {
  announce(error instanceof Error ? error.message : String(error));
}

/**
 * @param {string} label
 * @param {string} subject What a screen reader adds to the label.
 * @param {() => Promise<unknown>} action
 * @param {string} [className]
 */
export function button(label, subject, action, className = "") {
  const element = h("button", { className, ariaLabel: `${label} ${subject}` }, label);
  // The second half of a double click could land on a button that has just moved here.
  element.onclick = (event) => event.detail > 1 || element.ariaDisabled === "true" || action().catch(announceError);
  return element;
}

/**
 * A row that opens. What it holds is built when it is first opened.
 * @param {Child[]} heading
 * @param {() => Child[] | Promise<Child[]>} build
 */
export function fold(heading, build) {
  const body = h("div", "");
  const element = h("details", "", h("summary", "", ...heading), body);
  element.ontoggle = async () => {
    if (!element.open || body.hasChildNodes()) return;
    try {
      body.replaceChildren(...h("div", "", ...(await build())).childNodes);
    } catch (error) {
      element.open = false;
      announceError(error);
    }
  };
  return element;
}

/**
 * Makes `list` show `items`. An item that it already shows keeps its element, and with that its focus and scrolling.
 * @template Item
 * @param {HTMLElement} list
 * @param {Item[]} items
 * @param {(item: Item) => HTMLElement} build
 * @param {(item: Item) => string} [keyOf]
 */
export function show(list, items, build, keyOf = (item) => JSON.stringify(item)) {
  const wanted = new Map(items.map((item) => [keyOf(item), item]));
  const shown = new Map();
  for (const element of /** @type {HTMLElement[]} */ ([...list.children])) {
    if (wanted.has(element.dataset.key ?? "")) shown.set(element.dataset.key, element);
    else element.remove();
  }
  let next = list.firstElementChild;
  for (const [key, item] of wanted) {
    const element = shown.get(key) ?? build(item);
    element.dataset.key = key;
    if (element === next) next = element.nextElementSibling;
    else list.insertBefore(element, next);
  }
}
