// The real DeepSeek Harness with our plugin, and no model or key.

import assert from "node:assert/strict";
import { once } from "node:events";
import { chmodSync, existsSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { OPT_IN, binary, eventually } from "../rig.js";
import { Machine, packages } from "./machine.js";

const CREATE = { tool: "gameobject.create", parameters: { name: "Crate" } };

/** Unity's CLI: it answers with its arguments. A build notes its process, and lasts until it is released. */
const STAND_IN = `#!${process.execPath}
const { existsSync, writeFileSync } = require("node:fs");
const argv = process.argv.slice(3);
const answer = () => console.log(JSON.stringify({ success: true, command: "x", data: { argv }, errors: [], warnings: [] }));
const awaitRelease = () => (existsSync(__dirname + "/release") || !existsSync(__dirname) ? answer() : setTimeout(awaitRelease, 20));
if (argv[0] === "build") writeFileSync(__dirname + "/building", String(process.pid));
argv[0] === "build" ? awaitRelease() : answer();
`;

class Harness {
  #waiting = new Map();
  #lastId = 0;

  /** In a profile of the harness's base bundle alone. */
  static async start(machine) {
    machine.write(".dsh/profiles/test/package.json", JSON.stringify({ dsh: { profile: { bundles: ["@deepseek-ai/dsh-base"] } } }));
    machine.write(".dsh/profiles/test/cordis.patch.yml", JSON.stringify([{ insert: [{ id: "driver", name: import.meta.resolve("./driver.js") }] }]));
    const harness = new Harness(machine.fork(join(packages, "@deepseek-ai/dsh/lib/bin.js"), "--profile", "test"));
    await harness.#answerTo(0);
    await eventually(async () => (await harness.ask("tools")).some(({ name }) => name === "unity_cli"));
    return harness;
  }

  constructor(process) {
    this.process = process;
    process.stderr.pipe(globalThis.process.stderr);
    process.on("message", (message) => this.#waiting.get(message.id)(message));
    process.on("exit", (code) => this.#waiting.forEach((settle) => settle({ error: `The harness exited with ${code}.` })));
  }

  ask(method, input) {
    const id = ++this.#lastId;
    this.process.send({ id, method, input });
    return Object.assign(this.#answerTo(id), { id });
  }

  /** What the model would read: scenegate's reply, or the plugin's own refusal. */
  async call(name, args, cwd) {
    const { isError, content } = await this.ask("execute", { name, args, cwd });
    const text = content[0].text.replace(/^Error: /, "");
    const reply = text.startsWith("{") ? JSON.parse(text) : { success: false, error: text };
    assert.equal(isError, !reply.success, text);
    return reply;
  }

  async #answerTo(id) {
    const { output, error } = await new Promise((resolve) => this.#waiting.set(id, resolve));
    assert.equal(error, undefined);
    return output;
  }
}

async function install(machine) {
  machine.write("cli/unity", STAND_IN);
  chmodSync(machine.path("cli/unity"), 0o755);
  const skills = `[skills]\nrepository = ${JSON.stringify(machine.path("skills"))}\nref = "main"`;
  machine.write("home/config.toml", `[unity_cli]\nbin = ${JSON.stringify(machine.path("cli/unity"))}\nwarm_shell = false\n${skills}`);
  // `setup` keeps this flag, so the test needs no fixed port.
  machine.write(".dsh/plugins/scenegate/launch.json", JSON.stringify({ args: ["mcp", "--port", "0"] }));
  machine.write(".dsh/cordis.patch.yml", "# The user's own.\n- id: tool-web\n  disabled: true\n");
  await machine.output(binary, "setup", "deepseek");
}

async function fetchUnitySkills(machine) {
  machine.write("skills/skills/physics/SKILL.md", "---\nname: physics\ndescription: Stands in for one of Unity's.\n---\nText\n");
  const git = (...args) => machine.output("git", "-C", machine.path("skills"), "-c", "user.name=Test", "-c", "user.email=test@localhost", ...args);
  await git("init", "--quiet", "--initial-branch=main");
  await git("add", ".");
  await git("commit", "--quiet", "--message=Add a skill");
  await machine.output(binary, "skill", "fetch");
}

function isAlive(pid) {
  return existsSync(`/proc/${pid}`) && !/^State:\s+Z/m.test(readFileSync(`/proc/${pid}/status`, "utf8"));
}

test("the harness drives Unity through the plugin", async (context) => {
  const machine = new Machine(context, OPT_IN);
  const [game, other] = [machine.project("Game"), machine.project("Other")];
  await install(machine);
  await fetchUnitySkills(machine);
  await machine.output(binary, "skill", "rebuild");
  const harness = await Harness.start(machine);

  await context.test("the tools have their bare names, and the original's five its parameters", async () => {
    const tools = (await harness.ask("tools")).filter(({ name }) => name.includes("unity"));
    const parameters = Object.fromEntries(tools.map(({ name, parameters }) => [name, Object.keys(parameters.properties).sort().join(" ")]));
    const { unity_tools, unity_read, unity_execute, unity_sessions, unity_more, ...original } = parameters;
    assert.ok([unity_tools, unity_read, unity_execute, unity_sessions, unity_more].every((keys) => keys !== undefined));
    assert.deepEqual(original, {
      unity_status: "projectPath",
      unity_list_commands: "projectPath query",
      unity_command: "args command confirm dryRun projectPath",
      unity_eval: "code confirm dryRun projectPath",
      unity_cli: "args confirm dryRun projectPath",
    });
  });

  await context.test("the skills are there, and the model may load those that the original gave it", async () => {
    const skills = Object.fromEntries((await harness.ask("skills")).map(({ name, invocation }) => [name, invocation.modelInvocable]));
    assert.deepEqual(skills, { physics: true, scenegate: false, "scenegate-asset-store": true, "scenegate-plugins": false, "unity-workflow": true });
  });

  await context.test("the original's calls pass the gate and reach Unity's CLI", async () => {
    assert.equal((await harness.call("unity_status", {})).result.argv[0], "status");
    assert.ok((await harness.call("unity_list_commands", { projectPath: other })).result.argv.includes(other));

    const command = { command: "set_transform", args: ["--name", "A b", "--x", "-1.5", "--local", "--tag=a=b"], projectPath: game };
    assert.equal((await harness.call("unity_command", command)).gate.reason, "confirmation-missing");
    const { argv } = (await harness.call("unity_command", { ...command, confirm: true })).result;
    assert.deepEqual(argv.slice(0, 10), ["command", "set_transform", "--name", "A b", "--x", "-1.5", "--local", "true", "--tag", "a=b"]);
    assert.ok(argv.includes(game));
    assert.ok((await harness.call("unity_eval", { code: "return 1;", confirm: true })).result.argv.includes(" return 1;"));
    assert.match(machine.read("home/audit.jsonl"), /"agentId":"deepseek-harness"/);
  });

  await context.test("arguments that could be misread are refused", async () => {
    for (const args of [["word"], ["--a", "1", "--a", "2"], [1], "--a", ["--project-path", other]]) {
      assert.match((await harness.call("unity_command", { command: "a", args, confirm: true })).error, /unity.cli/, String(args));
    }
  });

  await context.test("a call goes to the project of its session", async () => {
    const scripts = async (args, cwd) => (await harness.call("unity_read", { tool: "script.list", ...args }, cwd)).result;
    assert.deepEqual(await scripts({}, join(other, "Assets")), ["Assets/Scripts/Other.cs"]);
    assert.deepEqual(await scripts({ project: game }, other), ["Assets/Scripts/Game.cs"]);
  });

  await context.test("cancelling ends a build", async () => {
    const build = harness.ask("execute", { name: "unity_cli", args: { args: ["build"], confirm: true } });
    const pid = await eventually(() => existsSync(machine.path("cli/building")) && machine.read("cli/building"));
    await harness.ask("cancel", build.id);
    assert.equal((await build).isError, true);
    await eventually(() => !isAlive(pid));
  });

  await context.test("the harness sets no deadline for a build", async () => {
    assert.equal(await harness.ask("timeout", "unity_cli"), "none");
    machine.write("cli/release", "");
    assert.equal((await harness.call("unity_cli", { args: ["build"], confirm: true })).result.exitCode, 0);
  });

  await context.test("an Editor takes a change, and its pictures and long replies arrive whole", async () => {
    const editor = await machine.editor();
    const [change, sent] = await Promise.all([harness.call("unity_execute", { ...CREATE, confirm: true }), editor.answer({ id: "7" })]);
    assert.deepEqual([change.result, sent], [{ id: "7" }, CREATE]);

    const read = async (result) => (await Promise.all([harness.call("unity_read", { tool: "scene.list" }), editor.answer(result)]))[0];
    const { pictures } = await read({ image: { mimeType: "image/png", data: "iVBORw0KGgo=" } });
    assert.equal(readFileSync(pictures.files[0], "base64"), "iVBORw0KGgo=");
    // Had the harness moved it to a file, it would not be JSON.
    assert.equal((await read(Array(20_000).fill("a scene"))).truncated.cuts[0].total, 20_000);
  });

  await context.test("scenegate ends with the harness", async () => {
    harness.process.kill();
    await once(harness.process, "exit");
    await eventually(() => !existsSync(machine.path("home/gateway.json")));
  });
});

test("a project's .env, which the harness loads, cannot opt in", async (context) => {
  const machine = new Machine(context);
  await install(machine);
  machine.cwd = machine.project("Game");
  machine.write("Game/.env", "OPENCLAW_UNITY_ALLOW_DESTRUCTIVE=1\n");
  const harness = await Harness.start(machine);
  assert.equal(await harness.ask("variable", "OPENCLAW_UNITY_ALLOW_DESTRUCTIVE"), "1");
  const refusal = await harness.call("unity_cli", { args: ["editors"], confirm: true });
  assert.equal(refusal.gate.reason, "operator-opt-in-missing");
});
