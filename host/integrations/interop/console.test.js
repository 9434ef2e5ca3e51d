// The operator's console, in a real browser. It leaves screenshots in the screenshots folder beside it.

/* global document */

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";

import { chromium } from "playwright-core";

import { OPT_IN, Rig, binary, eventually, repository } from "./rig.js";

const CREATE = { tool: "gameobject.create", parameters: { name: "Crate" }, confirm: true };
const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_BIN,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** The test plugin, whose description is overwritten with markup of the same length. */
function probeWithMarkup() {
  const bytes = readFileSync(join(repository, "guest-tools/built/probe.wasm"));
  const description = "Tries to break each rule of the sandbox";
  bytes.write(MARKUP, bytes.indexOf(description), description.length);
  return bytes;
}

/** The test also fails on a script error, a breach of the content policy, or a request to anywhere else. */
async function open(context, config) {
  const rig = new Rig(context, OPT_IN);
  rig.write("home/config.toml", config);
  await rig.serve();
  const link = (await rig.run(binary, "console")).stdout.trim();
  const page = await browser.newPage({ viewport: { width: 1100, height: 720 }, locale: "en-GB" });
  page.setDefaultTimeout(120_000);
  const faults = [];
  page.on("pageerror", (error) => faults.push(error.message));
  page.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  page.on("request", (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()));
  context.after(async () => {
    await page.close();
    assert.deepEqual(faults, []);
  });
  await page.goto(link);
  await page.getByRole("main").waitFor();
  return { rig, page, link };
}

async function photograph(page, name) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(import.meta.dirname, `screenshots/${name}-${colorScheme}.png`) });
  }
}

async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  assert.fail(`Tab never reaches ${target}`);
}

test("a change is approved by keyboard alone, and the next is denied", async (context) => {
  const { rig, page } = await open(context, 'approval = "ask"');
  const editor = await rig.editor();
  const approved = rig.execute(CREATE);
  await tabTo(page, page.getByRole("button", { name: "Approve gameobject.create" }));

  // Another call arrives, and must not take the focus or the answer.
  const denied = rig.execute({ tool: "scene.save", confirm: true });
  await page.getByRole("button", { name: "Deny scene.save" }).waitFor();
  assert.equal(await page.title(), "(2) scenegate");
  assert.equal(await editor.poll(0), undefined);
  await page.keyboard.press("Enter");
  assert.equal((await editor.answer({})).tool, "gameobject.create");
  assert.equal((await approved).success, true);

  await page.getByRole("button", { name: "Deny scene.save" }).click();
  assert.match((await denied).error, /denied/);
  await page.getByText("Waiting for you").waitFor({ state: "hidden" });
  assert.equal(await editor.poll(0), undefined);

  await tabTo(page, page.getByRole("link", { name: "Audit log" }));
  await page.keyboard.press("Enter");
  await page.locator("#entries li", { hasText: "gameobject.create" }).first().waitFor();
  await photograph(page, "audit");
  await page.getByRole("searchbox").fill("denied");
  assert.deepEqual(await page.locator("#entries .name").allTextContents(), ["scene.save"]);
});

test("it shows agents with their profiles, and an approval stands until it is revoked", async (context) => {
  const config = 'default_profile = "careful"\n[profiles.builder]\nchanges = "allow"\nwrite_paths = ["Assets/<b>Sandbox</b>/**"]';
  const { rig, page } = await open(context, config);
  const editor = await rig.editor();
  await rig.run(binary, "token", "create", "level-bot", "--profile", "builder");
  await page.getByRole("link", { name: "Agents" }).click();
  await page.locator("#agent-list li", { hasText: "level-bot" }).getByText("assets/<b>sandbox</b>/**").waitFor();

  const destroy = { tool: "gameobject.destroy", parameters: { name: "Crate" }, confirm: true };
  const first = rig.execute(destroy);
  await page.getByText('asks a person about gameobject.destroy, by "@delete"').waitFor();
  await photograph(page, "agents-asking");
  await page.getByRole("button", { name: "Allow for 15 min gameobject.destroy" }).click();
  await Promise.all([first, editor.answer({})]);
  const [second] = await Promise.all([rig.execute(destroy), editor.answer({})]);
  assert.equal(second.success, true);

  const revoke = page.getByRole("button", { name: "Revoke the approval of gameobject.destroy" });
  await revoke.waitFor();
  await photograph(page, "agents");
  await revoke.click();
  await page.getByText("No approval stands").waitFor();
  const third = rig.execute(destroy);
  await page.getByRole("button", { name: "Deny gameobject.destroy" }).click();
  assert.match((await third).error, /denied/);
});

test("it shows Editors, calls, pictures and a plan", async (context) => {
  const { rig, page } = await open(context, 'approval = "ask"');
  const editor = await rig.editor({ project: "Demo" });
  const picture = await page.evaluate(() => {
    const canvas = Object.assign(document.createElement("canvas"), { width: 256, height: 96 });
    const pen = Object.assign(canvas.getContext("2d"), { fillStyle: "#5d84b8" });
    pen.fillRect(0, 0, 256, 96);
    Object.assign(pen, { fillStyle: "white", font: "14px sans-serif" }).fillText("A stand-in Editor's picture", 34, 53);
    return { mimeType: "image/png", data: canvas.toDataURL().split(",")[1] };
  });
  await Promise.all([rig.execute({ tool: "gameobject.find", parameters: { name: "Enemy" } }), editor.answer([])]);
  await Promise.all([rig.execute({ tool: "debug.screenshot" }), editor.answer({ image: picture })]);
  await eventually(async () => (await page.getByRole("img").evaluate((image) => image["naturalWidth"])) === 256);

  const commands = [
    { tool: "gameobject.create", params: { name: "Crate", primitive: "Cube" } },
    { tool: "transform.setPosition", params: { name: "Crate", x: 4, y: 0.5, z: -2 } },
    { tool: "scene.save" },
  ];
  const batch = { tool: "batch.execute", parameters: { commands }, agentId: "demo-agent" };
  const { plan } = await rig.execute({ ...batch, plan: true });
  const applied = rig.execute({ ...batch, confirm: true, planId: plan.id });
  const steps = page.getByRole("list", { name: "Changes" });
  await steps.getByText("no Undo").waitFor();
  assert.deepEqual(await steps.locator(".name").allTextContents(), commands.map(({ tool }) => tool));
  await page.locator("#editors").getByText("Demo").waitFor();
  await photograph(page, "activity");

  await page.setViewportSize({ width: 420, height: 800 });
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 420);
  await photograph(page, "narrow");
  await page.getByRole("button", { name: "Deny" }).click();
  await applied;
});

test("markup stays text, and a tool is allowed and revoked", async (context) => {
  const { rig, page } = await open(context, "");
  rig.write("home/plugins/probe.wasm", probeWithMarkup());
  await rig.editor({ project: `${MARKUP}\u202e`, tools: [{ name: "game.score", description: MARKUP, custom: true }] });
  await page.locator("#editors").getByText(`${MARKUP}\\u{202e}`).waitFor();
  const echo = () => rig.execute({ tool: "probe.echo", parameters: { text: MARKUP } });
  assert.equal((await echo()).code, "refused");

  await page.getByRole("link", { name: "Plugins" }).click();
  await page.getByRole("button", { name: "Allow probe.echo" }).click();
  const revoke = page.getByRole("button", { name: "Revoke probe.echo" });
  await revoke.waitFor();
  assert.equal((await echo()).result.text, MARKUP);
  assert.equal(await page.locator("#plugin-list").getByText(MARKUP, { exact: true }).count(), 2);
  assert.equal(await page.locator("img, b").count(), 0);
  await photograph(page, "plugins");

  await revoke.click();
  await revoke.waitFor({ state: "detached" });
  assert.equal((await echo()).code, "refused");
});

test("a setting applies live, shows as overridden, resets when emptied, and an invalid one blocks the save", async (context) => {
  const { rig, page } = await open(context, "# mine\n");
  await rig.editor();
  await page.getByRole("link", { name: "Settings" }).click();
  const [timeout, cap] = [page.getByLabel("One Editor call"), page.getByLabel("over MCP")];
  await timeout.fill("25");
  await cap.fill("1e9");
  await timeout.press("Enter");
  await page.getByText("Enter a whole number from 1000").waitFor();
  assert.equal(rig.read("home/config.toml"), "# mine\n");

  await cap.fill("");
  await cap.press("Enter");
  await page.getByText("overridden").waitFor();
  assert.match((await rig.execute({ tool: "scene.list" })).error, /25 ?ms/);
  await cap.fill("many");
  await photograph(page, "settings");

  await cap.fill("");
  await timeout.fill("");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("overridden").waitFor({ state: "detached" });
  assert.doesNotMatch(rig.read("home/config.toml"), /command_timeout_ms/);

  rig.write("home/config.toml", "mistyped = 1");
  await page.getByRole("alert").getByText("mistyped").waitFor();
});

test("the link works once, the tab survives a reload, and a stopped gateway is reported", async (context) => {
  const { rig, page, link } = await open(context, "");
  assert.equal(new URL(page.url()).hash, "");
  await page.reload();
  await page.getByText("Confirmed changes run").waitFor();

  const second = await browser.newPage();
  await second.goto(link);
  await second.getByText("This link has been used").waitFor();
  await second.goto((await rig.run(binary, "console")).stdout.trim());
  await second.getByRole("main").waitFor();
  await second.close();

  process.kill(JSON.parse(rig.read("home/gateway.json")).pid);
  await page.getByText("The gateway has stopped").waitFor();
});
