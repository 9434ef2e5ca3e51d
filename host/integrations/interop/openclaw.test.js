// The real OpenClaw, with our extension. openclaw.sh installs it and runs this.

import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { existsSync } from "node:fs";
import { createServer } from "node:net";
import { test } from "node:test";

import { OPT_IN, Rig, binary, eventually } from "./rig.js";

const openclaw = process.env.OPENCLAW_BIN;

async function freePort() {
  const server = createServer().listen(0, "127.0.0.1");
  await once(server, "listening");
  const port = server.address()["port"];
  await once(server.close(), "close");
  return port;
}

test("OpenClaw drives an Editor through the extension", async (context) => {
  const rig = new Rig(context, { ...OPT_IN, DO_NOT_TRACK: "1" });
  const [port, token] = [await freePort(), randomUUID()];
  const config = {
    update: { checkOnStart: false },
    telemetry: { enabled: false },
    models: { catalogRefresh: { enabled: false } },
    discovery: { mdns: { mode: "off" } },
    gateway: { mode: "local", bind: "loopback", port, auth: { mode: "token", token } },
    // `setup` keeps this flag, so the test needs no fixed port, and adds itself to `allow`.
    plugins: { allow: ["memory-core"], entries: { scenegate: { config: { args: ["mcp", "--port", "0"] } } } },
  };
  rig.write(".openclaw/openclaw.json", JSON.stringify(config));
  assert.equal((await rig.run(binary, "setup", "openclaw")).code, 0);
  assert.equal((await rig.run(binary, "skill", "rebuild")).code, 0);

  const gateway = rig.start(openclaw, "gateway", "run");
  for (const stream of [gateway.stdout, gateway.stderr]) stream.pipe(process.stderr);
  await eventually(() => existsSync(rig.path("home/gateway.json")));
  const editor = await rig.editor();

  async function invoke(tool, args) {
    const headers = { Authorization: `Bearer ${token}`, "Content-Type": "application/json" };
    const response = await fetch(`http://127.0.0.1:${port}/tools/invoke`, { method: "POST", headers, body: JSON.stringify({ tool, args }) });
    const text = await response.text();
    assert.equal(response.status, 200, text);
    return JSON.parse(JSON.parse(text).result.content[0].text);
  }

  await context.test("unity_execute passes the gate", async () => {
    const { sessions } = await eventually(() => invoke("unity_sessions", {}).catch(() => undefined));
    assert.equal(sessions[0].sessionId, editor.sessionId);
    const create = { tool: "gameobject.create", parameters: { name: "Crate" } };
    assert.equal((await invoke("unity_execute", create)).code, "refused");
    const [reply, sent] = await Promise.all([invoke("unity_execute", { ...create, confirm: true }), editor.answer({ id: "7" })]);
    assert.deepEqual([reply.result, sent], [{ id: "7" }, create]);
  });

  await context.test("openclaw unity status shows the Editor", async () => {
    const { code, stdout, stderr } = await rig.run(openclaw, "unity", "status");
    assert.equal(code, 0, stderr);
    assert.ok(stdout.includes(editor.sessionId), stdout);
  });

  await context.test("the skill is loaded, and hidden from the model", async () => {
    const { skills } = JSON.parse((await rig.run(openclaw, "skills", "list", "--json")).stdout);
    assert.equal(skills.find((skill) => skill.name === "scenegate").modelVisible, false);
  });

  await context.test("scenegate ends with OpenClaw", async () => {
    gateway.kill();
    await eventually(() => !existsSync(rig.path("home/gateway.json")));
  });
});
