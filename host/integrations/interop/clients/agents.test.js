// The real Claude Code and Codex, by their offline commands: they read what `setup` wrote, and `doctor` agrees with them.

import assert from "node:assert/strict";
import { join } from "node:path";
import { test } from "node:test";

import { OPT_IN, binary } from "../rig.js";
import { Machine, packages } from "./machine.js";

const claude = (machine, ...args) => machine.output("node", join(packages, "@anthropic-ai/claude-code/cli-wrapper.cjs"), ...args);
const codex = (machine, ...args) => machine.output(join(packages, ".bin/codex"), ...args);

const CODEX_QUIET = "check_for_update_on_startup = false\n[analytics]\nenabled = false\n";

/** A project inside a git repository, which an agent can trust in its place. */
async function setUp(context, agent) {
  const machine = new Machine(context);
  machine.cwd = machine.project("Studio/Game");
  await machine.output("git", "init", "--quiet", machine.path("Studio"));
  await machine.output(binary, "setup", agent);
  return { machine, project: machine.cwd, repository: machine.path("Studio") };
}

async function doctorSaysIgnored(machine) {
  const { checks } = JSON.parse((await machine.run(binary, "doctor", "--json", "--port", "0")).stdout);
  return checks.some(({ subject, ok }) => subject === "agents" && !ok);
}

test("Claude Code connects in just the cases in which doctor says that it will", async (context) => {
  const { machine, project, repository } = await setUp(context, "claude-code");
  const [trusted, approved] = [{ hasTrustDialogAccepted: true }, { enabledMcpjsonServers: ["scenegate"] }];
  const cases = [
    { connects: false },
    { connects: false, projects: { [project]: trusted } },
    { connects: false, local: approved },
    { connects: false, projects: { [machine.root]: trusted }, local: approved },
    { connects: false, projects: { [project]: trusted }, local: { disabledMcpjsonServers: ["scenegate"] }, user: approved },
    { connects: true, projects: { [project]: trusted }, local: approved },
    { connects: true, projects: { [repository]: trusted }, local: { enableAllProjectMcpServers: true } },
    { connects: true, user: approved },
  ];
  for (const { connects, projects = {}, local = {}, user = {} } of cases) {
    machine.write(".claude.json", JSON.stringify({ projects }));
    machine.write(".claude/settings.json", JSON.stringify(user));
    machine.write("Studio/Game/.claude/settings.local.json", JSON.stringify(local));
    const isIgnored = await doctorSaysIgnored(machine);
    const listing = await claude(machine, "mcp", "list");
    assert.deepEqual([/^scenegate: .* Connected$/m.test(listing), !isIgnored], [connects, connects], listing + JSON.stringify({ projects, local, user }));
  }
});

test("Claude Code connects through the user's config with no further step", async (context) => {
  const machine = new Machine(context);
  await machine.output(binary, "setup", "claude-code", "--user");
  assert.match(await claude(machine, "mcp", "list"), /^scenegate: .* mcp --handle-after 240 .* Connected$/m);
});

test("Codex lists the entry, with its timeout, in just the cases in which doctor says that it will", async (context) => {
  const { machine, project, repository } = await setUp(context, "codex");
  const level = (folder, word) => `[projects.${JSON.stringify(folder)}]\ntrust_level = "${word}"\n`;
  const cases = [
    { lists: false, trust: "" },
    { lists: false, trust: level(machine.root, "trusted") },
    { lists: false, trust: level(repository, "trusted") + level(project, "untrusted") },
    { lists: true, trust: level(repository, "trusted") },
    { lists: true, trust: level(project, "trusted") },
  ];
  for (const { lists, trust } of cases) {
    machine.write(".codex/config.toml", CODEX_QUIET + trust);
    const timeouts = JSON.parse(await codex(machine, "mcp", "list", "--json")).map((server) => [server.name, server.tool_timeout_sec]);
    assert.deepEqual([timeouts, !(await doctorSaysIgnored(machine))], [lists ? [["scenegate", 3600]] : [], lists], trust);
  }
});

test("Codex passes on the variables that setup names, and not the opt-in", async (context) => {
  const machine = new Machine(context, OPT_IN);
  machine.write(".codex/config.toml", CODEX_QUIET);
  await machine.output(binary, "setup", "codex", "--user");
  // In place of scenegate, a program that notes its variables.
  const noting = `command = "sh"\nargs = ["-c", "env > ~/variables"]`;
  machine.write(".codex/config.toml", machine.read(".codex/config.toml").replace(/^command = .*\nargs = .*/m, noting));
  Object.assign(machine.env, { SCENEGATE_TOKEN: "made-up" });
  await codex(machine, "debug", "prompt-input");
  assert.match(machine.read("variables"), /^SCENEGATE_TOKEN=made-up$/m);
  assert.doesNotMatch(machine.read("variables"), /ALLOW_DESTRUCTIVE/);
});

test("Codex finds the skill, and keeps it from the model until it is asked for", async (context) => {
  const machine = new Machine(context);
  machine.write(".codex/config.toml", CODEX_QUIET);
  await machine.output(binary, "skill", "rebuild");
  const isOffered = async () => (await codex(machine, "debug", "prompt-input")).includes("/scenegate/SKILL.md");
  assert.equal(await isOffered(), false);
  machine.write(".agents/skills/scenegate/agents/openai.yaml", "policy:\n  allow_implicit_invocation: true\n");
  assert.equal(await isOffered(), true);
});
