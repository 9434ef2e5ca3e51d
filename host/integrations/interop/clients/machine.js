// A scratch home in which the real agents neither report nor update.

import assert from "node:assert/strict";
import { join } from "node:path";

import { Rig } from "../rig.js";

export const packages = join(import.meta.dirname, "node_modules");

const QUIET = {
  CLAUDE_CODE_DISABLE_NONESSENTIAL_TRAFFIC: "1",
  DISABLE_AUTOUPDATER: "1",
  DISABLE_ERROR_REPORTING: "1",
  DISABLE_TELEMETRY: "1",
  DO_NOT_TRACK: "1",
  DSH_TELEMETRY_MODE: "DISABLED",
};

export class Machine extends Rig {
  constructor(test, variables = {}) {
    super(test, { ...QUIET, ...variables });
  }

  /** Makes the least Unity project, with one script that has its name, and gives its folder. */
  project(relative) {
    this.write(`${relative}/Assets/Scripts/${relative.split("/").at(-1)}.cs`, "");
    this.write(`${relative}/ProjectSettings/ProjectVersion.txt`, "m_EditorVersion: 6000.0.1f1\n");
    return this.path(relative);
  }

  /** The standard output of a program that must succeed. */
  async output(program, ...args) {
    const { code, stdout, stderr } = await this.run(program, ...args);
    assert.equal(code, 0, stdout + stderr);
    return stdout;
  }
}
