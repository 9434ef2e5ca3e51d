// Settings and state, through wasi:config and wasi:keyvalue.

import { getAll } from "wasi:config/store@0.2.0-rc.1";
import { open } from "wasi:keyvalue/store@0.2.0-draft";

import { ToolError } from "./errors.js";
import { decode, encode } from "./utf8.js";

/**
 * The operator's values for the plugin's `settings`, and the defaults of the others.
 * @returns {any}
 */
export function settings() {
  return Object.fromEntries(getAll().map(([key, value]) => [key, JSON.parse(value)]));
}

/** @type {ReturnType<typeof open> | undefined} */
let opened;

/**
 * @template T
 * @param {(bucket: ReturnType<typeof open>) => T} use
 */
function withBucket(use) {
  try {
    return use((opened ??= open("")));
  } catch (/** @type {any} */ error) {
    throw error.payload ? new ToolError(error.payload.val ?? "The tool has no state. It must declare keepsState.") : error;
  }
}

/** JSON values, for a tool that declares `keepsState`. A failed run's writes, and a plan's, are dropped. */
export const state = {
  /**
   * @param {string} key
   * @returns {any} Undefined for a key that has no value.
   */
  get(key) {
    const stored = withBucket((bucket) => bucket.get(key));
    return stored ? JSON.parse(decode(stored)) : undefined;
  },

  /**
   * @param {string} key
   * @param {unknown} value
   */
  set(key, value) {
    withBucket((bucket) => bucket.set(key, encode(JSON.stringify(value) ?? "null")));
  },

  /** @param {string} key */
  delete(key) {
    withBucket((bucket) => bucket.delete(key));
  },

  keys() {
    return withBucket((bucket) => {
      const pages = [bucket.listKeys(null)];
      for (let { cursor } = pages[0]; cursor !== null; { cursor } = pages[pages.length - 1]) pages.push(bucket.listKeys(cursor));
      return pages.flatMap((page) => page.keys);
    });
  },
};
