// A blocking request, through wasi:http.

import { handle } from "wasi:http/outgoing-handler@0.2.12";
import { Fields, OutgoingBody, OutgoingRequest } from "wasi:http/types@0.2.12";

import { HttpError } from "./errors.js";
import { chunks, decode, encode } from "./utf8.js";

const MAX_WRITE_BYTES = 4096;
const READ_BYTES = 65_536n;
const INVALID = "its URL, method or a header is not valid.";

/**
 * @typedef {object} Options
 * @property {string} [method]
 * @property {Record<string, string>} [headers]
 * @property {string | Uint8Array} [body]
 * @property {unknown} [json] In place of `body`. It also sets the content type.
 */

/**
 * Makes a request to one of the tool's `hosts`, and waits for the response. A status such as 404 is no error, and no
 * redirect is followed. The names of the response's headers are in lower case.
 * @param {string} url With its path and query already percent-encoded.
 * @param {Options} [options]
 */
export function fetch(url, { method = "GET", headers = {}, body = "", json } = {}) {
  const named = new Map(Object.entries(headers).map(([name, value]) => [name.toLowerCase(), value]));
  if (json !== undefined) {
    body = JSON.stringify(json);
    if (!named.has("content-type")) named.set("content-type", "application/json");
  }
  try {
    return exchange(head(url, method.toUpperCase(), named), typeof body === "string" ? encode(body) : body);
  } catch (/** @type {any} */ error) {
    throw "payload" in error ? new HttpError(`${method} ${url} failed: ${reason(error.payload)}`) : error;
  }
}

/**
 * @param {string} url
 * @param {string} method
 * @param {Map<string, string>} headers
 */
function head(url, method, headers) {
  const [, scheme, authority, path] = /^(https?):\/\/([^/?#]*)\/?([^#]*)/i.exec(url) ?? [];
  if (!scheme) throw { payload: null };
  const request = new OutgoingRequest(Fields.fromList([...headers].map(([name, value]) => [name, encode(value)])));
  request.setMethod({ tag: "other", val: method });
  request.setScheme({ tag: scheme.toUpperCase() });
  request.setAuthority(authority);
  request.setPathWithQuery(`/${path}`);
  return request;
}

/**
 * @param {OutgoingRequest} request
 * @param {Uint8Array} bytes
 */
function exchange(request, bytes) {
  const body = request.body();
  using pending = handle(request, null);
  try {
    write(body, bytes);
  } catch {
    // The request was refused or cut off, and the response says why better than the stream does.
  }
  {
    using ready = pending.subscribe();
    ready.block();
  }
  const outcome = pending.get().val;
  if (outcome.tag === "err") throw { payload: outcome.val };
  using response = outcome.val;
  return read(response);
}

/**
 * @param {OutgoingBody} body
 * @param {Uint8Array} bytes
 */
function write(body, bytes) {
  {
    using stream = body.write();
    for (const chunk of chunks(bytes, MAX_WRITE_BYTES)) stream.blockingWriteAndFlush(chunk);
  }
  OutgoingBody.finish(body, null);
}

/** @param {import("wasi:http/types@0.2.12").IncomingResponse} response */
function read(response) {
  using fields = response.headers();
  using incoming = response.consume();
  using stream = incoming.stream();
  const parts = [];
  try {
    for (;;) parts.push(stream.blockingRead(READ_BYTES));
  } catch (/** @type {any} */ error) {
    if (error.payload?.tag !== "closed") throw error;
  }
  const body = new Uint8Array(parts.reduce((size, part) => size + part.length, 0));
  parts.reduce((offset, part) => (body.set(part, offset), offset + part.length), 0);
  const text = () => decode(body).replace(/^\uFEFF/, "");
  const headers = fields.entries().map(([name, value]) => [name.toLowerCase(), String.fromCharCode(...value)]);
  return {
    status: response.status(),
    /** @type {Record<string, string>} */
    headers: Object.fromEntries(headers),
    body,
    text,
    json: () => JSON.parse(text()),
  };
}

/** @param {{tag: string, val?: any} | null | undefined} error */
function reason(error) {
  if (!error || ["invalid-syntax", "forbidden"].includes(error.tag)) return INVALID;
  if (error.tag === "HTTP-request-denied") return "the request was denied.";
  if (error.tag === "last-operation-failed") return error.val.toDebugString();
  return (error.tag === "internal-error" && error.val) || error.tag;
}
