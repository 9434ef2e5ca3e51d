// Answering the calls that wait, and never the wrong one.

/* global document, window */

import assert from "node:assert/strict";
import { test } from "node:test";

import { binary } from "../rig.js";
import { ASK, CREATE, button, introducedEditor, open, photograph } from "./browser.js";

async function tabTo(page, target) {
  await target.waitFor();
  for (let presses = 0; presses < 40; presses++) {
    await page.keyboard.press("Tab");
    if (await target.evaluate((element) => element === document.activeElement)) return;
  }
  assert.fail(`Tab never reaches ${target}`);
}

/** Starts a call, and waits for its card. */
async function waitingCall(rig, page, name, signal) {
  const reply = rig.execute({ ...CREATE, parameters: { name } }, signal).catch(() => "withdrawn");
  const card = page.getByRole("article").filter({ hasText: name });
  await card.waitFor();
  return { reply, card };
}

async function centreOf(target) {
  const { x, y, width, height } = await target.boundingBox();
  return [x + width / 2, y + height / 2];
}

test("a change is approved by keyboard alone, and the next is denied", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await introducedEditor(rig);
  const approved = rig.execute(CREATE);
  await tabTo(page, page.getByRole("button", { name: "Approve gameobject.create", disabled: false }));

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
  await page.getByText("Nothing waits").waitFor();
  assert.equal(await editor.poll(0), undefined);
  await page.locator("#calls li", { hasText: "scene.save" }).getByText("denied by a person").waitFor();
});

test("a withdrawn or expired card keeps its place, so a late click approves nothing", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await rig.editor();
  const caller = new AbortController();
  const first = await waitingCall(rig, page, "Barrel", caller.signal);
  const second = await waitingCall(rig, page, "Ladder");
  await second.card.getByRole("button", { name: "Approve", disabled: false }).waitFor();
  const [x, y] = await centreOf(button(first.card, "Approve"));
  const place = await second.card.boundingBox();

  caller.abort();
  await first.card.getByText("Withdrawn").waitFor();
  assert.deepEqual(await second.card.boundingBox(), place);
  await page.mouse.click(x, y);

  rig.write("home/config.toml", `${ASK}[limits]\napproval_timeout_ms = 5000`);
  const third = await waitingCall(rig, page, "Fence");
  await third.card.getByText("Expired").waitFor();
  await photograph(page, "ended");
  await button(second.card, "Deny").click();
  assert.match((await second.reply).error, /denied/);
  assert.equal(await editor.poll(0), undefined);

  await button(page, "Clear those that have ended").click();
  assert.equal(await page.getByRole("article").count(), 0);
});

test("a new card can be denied at once but not approved, and quick denials all count", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await rig.editor();
  // With its clock stopped, every card of the page stays new.
  await page.clock.install();
  await page.clock.pauseAt(Date.now() + 1000);
  const calls = [];
  for (const name of ["Barrel", "Ladder", "Fence"]) calls.push(await waitingCall(rig, page, name));
  await page.setViewportSize({ width: 1100, height: 1200 });
  const [x, y] = await centreOf(button(calls[0].card, "Approve"));
  await page.mouse.click(x, y);

  const places = await Promise.all(calls.map(({ card }) => centreOf(button(card, "Deny"))));
  for (const [index, [x, y]] of places.entries()) {
    await page.mouse.move(x, y);
    // A browser counts quick clicks as one double or triple click.
    await page.mouse.down({ clickCount: index + 1 });
    await page.mouse.up({ clickCount: index + 1 });
  }
  for (const { reply } of calls) assert.match((await reply).error, /denied/);
  assert.equal(await editor.poll(0), undefined);
});

test("a waiting call is listed as waiting, and one off screen is pointed to", async (context) => {
  const { rig, page } = await open(context, ASK);
  await rig.editor();
  for (let reads = 0; reads < 40; reads++) await rig.execute({ tool: "scene.save" });
  await page.locator("#calls li").nth(39).waitFor();
  await page.evaluate(() => window.scrollTo(0, document.body.scrollHeight));
  const { reply, card } = await waitingCall(rig, page, "Barrel");
  await page.locator("#calls li", { hasText: "Barrel" }).getByText("waits for you").waitFor();

  await button(page, "Show 1 waiting call").click();
  await button(page, "Show 1 waiting call").waitFor({ state: "hidden" });
  assert.ok((await card.boundingBox()).y >= 0);
  await button(card, "Deny").click();
  await reply;
});

test("nobody is asked about a call that the stock add-on cannot take", async (context) => {
  const { rig, page } = await open(context, ASK);
  await rig.editor();
  const misread = await rig.execute({ ...CREATE, parameters: { name: "Crate\\" } });
  assert.match(misread.error, /would misread/);
  const lacking = await rig.execute({ tool: "gameobject.duplicate", parameters: { name: "Crate" }, confirm: true });
  assert.match(lacking.error, /Nobody was asked/);
  await page.locator("#calls li", { hasText: "gameobject.duplicate" }).getByText("invalid-arguments").waitFor();
  assert.equal(await page.getByRole("article").count(), 0);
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
  await page.getByRole("button", { name: "Deny gameobject.destroy", disabled: false }).click();
  assert.match((await third).error, /denied/);
});
