// Finds textures that cost more memory than they should, and shrinks them.

import { call, editor, plugin, progress, settings, ToolError } from "./scenegate-sdk/scenegate.js";

/** @typedef {{folder?: string, maxSize?: number}} Scope */

/** GPU formats compress blocks of this many pixels a side. */
const BLOCK = 4;
/** The only values that an importer's Max Size can have. */
const MAX_SIZES = [32, 64, 128, 256, 512, 1024, 2048, 4096, 8192, 16384];

/** @param {string} folder */
function listTextures(folder) {
  const textures = [];
  /** @type {string | undefined} */
  let cursor;
  do {
    const page = editor.texture.list({ folder, cursor });
    textures.push(...page.textures);
    progress(textures.length, page.total ?? textures.length, folder);
    cursor = page.nextCursor;
  } while (cursor);
  return textures;
}

/** @param {Scope} parameters */
function check({ folder = "Assets", maxSize = settings().maxSize }) {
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

/**
 * Every file that uses the asset, directly or through a prefab.
 * @param {string} path
 * @returns {string[]}
 */
function usersOf(path) {
  const users = [];
  let cursor;
  do {
    /** @type {import("./scenegate-sdk/tools.d.ts").AssetGetUsersResult} */
    const page = call("project.findReferences", { path, cursor });
    users.push(...page.references, ...page.throughPrefabs);
    cursor = page.nextCursor;
  } while (cursor);
  return [...new Set(users.map((user) => user.path))];
}

/**
 * @param {string} path
 * @param {string} place A file or a folder.
 */
function isWithin(path, place) {
  return `${path}/`.toLowerCase().startsWith(`${place.replace(/\/$/, "")}/`.toLowerCase());
}

/** @param {Scope} parameters */
function fix({ folder, maxSize = settings().maxSize }) {
  const maxTextureSize = MAX_SIZES.findLast((size) => size <= maxSize);
  if (!maxTextureSize) throw new ToolError(`maxSize must be at least ${MAX_SIZES[0]}, the least that Unity can import.`);
  /** @type {string[]} */
  const keepSharpFor = settings().keepSharpFor;
  const { findings, unmeasured } = check({ folder, maxSize });
  const shrunk = [];
  const kept = [];
  for (const { path } of findings.filter((finding) => finding.kind === "too-large")) {
    const usedBy = usersOf(path);
    const neededBy = usedBy.filter((user) => keepSharpFor.some((place) => isWithin(user, place)));
    if (neededBy.length > 0) kept.push({ path, neededBy });
    else shrunk.push({ path, usedBy });
  }
  // Undo cannot take back an import, so every question is answered before the first change.
  for (const { path } of shrunk) editor.asset.setImporter({ path, settings: { maxTextureSize } });
  return { shrunk, kept, unmeasured };
}

const parameters = {
  folder: { type: "string", description: "The folder to look in, with its subfolders.", default: "Assets" },
  maxSize: { type: "integer", description: "The longest side allowed, in pixels. Default: the setting maxSize." },
};

export const tools = plugin({
  name: "texture-budget",
  version: "1.0.0",
  description: "Keeps textures within a size budget",
  settings: {
    maxSize: { type: "integer", minimum: 1, description: "The longest side allowed, in pixels.", default: 2048 },
    keepSharpFor: {
      type: "array",
      items: { type: "string" },
      description: "Files and folders. A texture that one of them uses is never shrunk.",
      default: [],
    },
  },
  tools: {
    check: {
      description: "Find textures that are too large, or whose size rules out block compression.",
      access: "read-only",
      parameters,
      calls: ["texture.list"],
      returns: {
        type: "object",
        properties: {
          checked: { type: "integer" },
          findings: { type: "array", items: { type: "object", required: ["kind", "path", "message"] } },
          unmeasured: { type: "array", items: { type: "string" }, description: "Textures whose size is not known." },
        },
        required: ["checked", "findings", "unmeasured"],
      },
      run: check,
    },
    fix: {
      description: "Lower the Max Size of each texture that is too large, and say which files use it. Plan it first.",
      access: "project-changing",
      parameters,
      calls: ["texture.list", "asset.setImporter"],
      uses: ["project.findReferences"],
      run: fix,
    },
  },
});
