// Plugins, and the allowlist.

import assert from "node:assert/strict";
import { createHash } from "node:crypto";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";

import { repository } from "../rig.js";
import { assertFitsAPhone, button, goTo, open, photograph } from "./browser.js";

const MARKUP = "<img src=x onerror=alert(1)><b>bold</b>";

/** The test plugin, whose description is overwritten with text of the same length. */
function probeSaying(text) {
  const bytes = readFileSync(join(repository, "guest-tools/built/probe.wasm"));
  const description = "Tries to break each rule of the sandbox";
  bytes.write(text, bytes.indexOf(description), description.length);
  return bytes;
}

test("markup stays text, and a tool is allowed and revoked", async (context) => {
  const { rig, page } = await open(context, "");
  rig.write("home/plugins/probe.wasm", probeSaying(MARKUP));
  await rig.editor({ project: `${MARKUP}\u202e`, tools: [{ name: "game.score", description: MARKUP, custom: true }] });
  await page.locator("#editors").getByText(`${MARKUP}\\u{202e}`).waitFor();
  const echo = () => rig.execute({ tool: "probe.echo", parameters: { text: MARKUP } });
  assert.equal((await echo()).code, "refused");

  await goTo(page, "Plugins");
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

test("an open page notices a replaced plugin, and Allow warns of a way out of the sandbox", async (context) => {
  const { rig, page } = await open(context, "");
  rig.write("home/plugins/probe.wasm", probeSaying("First"));
  await rig.editor({ tools: [{ name: "game.score", description: "The score", custom: true }] });
  await goTo(page, "Plugins");
  await button(page, "Allow probe.echo").click();
  const entry = page.locator("#allowlist li");
  await entry.getByText("present bytes").waitFor();

  const withWarning = page.locator("#plugin-list li", { hasText: "LEAVES THE SANDBOX" });
  await button(withWarning, "Allow game.score").waitFor();
  await button(withWarning.filter({ hasText: "mygame.getScore is an Editor custom tool" }), "Allow probe.read").waitFor();

  rig.write("home/plugins/probe.wasm", probeSaying("Other"));
  await entry.getByText("needs attention").waitFor();
  assert.doesNotMatch(await entry.textContent(), /pinned to the plugin's present bytes|`/);
  await page.getByText("Its file has been replaced").waitFor();
  await assertFitsAPhone(page, "plugins");
});

test("a plugin's settings and grants are shown beside what each tool asks for", async (context) => {
  const bytes = readFileSync(join(repository, "guest-tools/built/grants-probe.wasm"));
  const pin = createHash("sha256").update(bytes).digest("hex");
  const { rig, page } = await open(context, `[plugins.ping]\nsha256 = "${pin}"\nhosts = ["127.0.0.1"]\nsettings = { limit = 76561198012345679 }`);
  rig.write("home/plugins/ping.wasm", bytes);
  await goTo(page, "Plugins");
  const card = page.getByRole("article").filter({ hasText: "ping.plain" });
  await card.getByText("setting limit = 76561198012345679").waitFor();
  await card.locator("header").getByText(/granted .*127\.0\.0\.1/).waitFor();
  const row = (tool) => card.locator("li", { has: page.getByText(tool, { exact: true }) });
  await row("ping.sign").getByText("to send the secret API_KEY to 127.0.0.1").waitFor();
  await row("ping.sign").getByText("has not been granted the secret API_KEY").waitFor();
  await row("ping.keep").getByText("to keep state").waitFor();
  await row("ping.relay").getByText(/to call .*pong\./).waitFor();
  await photograph(page, "grants");
  await assertFitsAPhone(page, "grants");
});
