// Finds textures that cost more memory than they should.

import { call, plugin, progress, ToolError } from "./scenegate-sdk/scenegate.js";

/** @typedef {{path: string, width: number | null, height: number | null}} Texture */

/** GPU formats compress blocks of this many pixels a side. */
const BLOCK = 4;

/** @param {string} folder */
function listTextures(folder) {
  /** @type {Texture[]} */
  const textures = [];
  let cursor;
  do {
    const page = call("texture.list", { folder, cursor });
    textures.push(...page.textures);
    progress(textures.length, page.total ?? textures.length, folder);
    cursor = page.nextCursor;
  } while (cursor);
  return textures;
}

/** @param {{folder?: string, maxSize?: number}} parameters */
function check({ folder = "Assets", maxSize = 2048 }) {
  if (maxSize < 1) throw new ToolError("maxSize must be at least 1.");
  const textures = listTextures(folder);
  const findings = [];
  const unmeasured = [];
  for (const { path, width, height } of textures) {
    if (!width || !height) {
      unmeasured.push(path);
    } else if (Math.max(width, height) > maxSize) {
      findings.push({ kind: "too-large", path, message: `${width} × ${height} is over ${maxSize}. Lower its Max Size.` });
    } else if (width % BLOCK || height % BLOCK) {
      const message = `${width} × ${height} cannot be block-compressed. Make both sides multiples of ${BLOCK}.`;
      findings.push({ kind: "not-compressible", path, message });
    }
  }
  return { checked: textures.length - unmeasured.length, findings, unmeasured };
}

export const tools = plugin({
  name: "texture-budget",
  version: "1.0.0",
  description: "Keeps textures within a size budget",
  tools: {
    check: {
      description: "Find textures that are too large, or whose size rules out block compression.",
      access: "read-only",
      parameters: {
        folder: { type: "string", description: "The folder to check, with its subfolders.", default: "Assets" },
        maxSize: { type: "integer", description: "The longest side allowed, in pixels.", default: 2048 },
      },
      calls: ["texture.list"],
      run: check,
    },
  },
});
