// QuickJS has no TextEncoder or TextDecoder.

/** Well within the number of arguments that a function can take. */
const CHUNK_BYTES = 8192;

/** @param {string} text */
export function encode(text) {
  return Uint8Array.from(unescape(encodeURIComponent(text.toWellFormed())), (byte) => byte.charCodeAt(0));
}

/**
 * Throws a URIError for bytes that are not UTF-8.
 * @param {Uint8Array} bytes
 */
export function decode(bytes) {
  return decodeURIComponent(escape(chunks(bytes, CHUNK_BYTES).map((chunk) => String.fromCharCode(...chunk)).join("")));
}

/**
 * @param {Uint8Array} bytes
 * @param {number} size
 */
export function chunks(bytes, size) {
  return Array.from({ length: Math.ceil(bytes.length / size) }, (_, index) => bytes.slice(index * size, (index + 1) * size));
}
