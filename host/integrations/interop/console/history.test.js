// The History page: changes, their diffs, and reverting them.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import { assertFitsAPhone, button, goTo, open, photograph } from "./browser.js";

const NOTES = "Assets/Notes.txt";

/** Opens the page on a project with one file of notes. `write` changes a file as an agent, with Unity closed. */
async function openHistory(context) {
  const { rig, page } = await open(context, "");
  const project = rig.project();
  rig.write(`Demo/${NOTES}`, "one\ntwo\n");
  await goTo(page, "History");
  await page.getByText("No change is on record").waitFor();
  const write = async (agentId, path, content) => {
    const reply = await rig.execute({ tool: "asset.writeText", parameters: { path, content }, project, agentId, confirm: true });
    assert.equal(reply.success, true, reply.error);
  };
  return { rig, page, write };
}

test("a change appears with its diff, is reverted, and the revert is reverted", async (context) => {
  const { rig, page, write } = await openHistory(context);
  await write("writer", NOTES, "one\n<b>three</b>\n");
  const change = page.getByRole("article").filter({ hasText: "by writer" });
  await change.getByText("Show the diff").click();
  assert.equal(await change.locator(".removed").textContent(), "    - two");
  assert.equal(await change.locator(".added").textContent(), "    + <b>three</b>");

  await button(change, "Revert").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText(NOTES, { exact: true }).waitFor();
  assert.equal(rig.read(`Demo/${NOTES}`), "one\n<b>three</b>\n");
  await photograph(page, "revert");
  await button(dialog, "Revert").click();
  await change.getByText("reverted").waitFor();
  assert.equal(rig.read(`Demo/${NOTES}`), "one\ntwo\n");
  await change.getByText("Show the diff").click();
  await change.locator(".added").waitFor();
  await photograph(page, "reverted");
  await assertFitsAPhone(page, "history");

  await button(page.getByRole("article").filter({ hasText: "took back 1 change" }), "Revert").click();
  await button(dialog, "Revert").click();
  await change.getByText("reverted").waitFor({ state: "detached" });
  assert.equal(rig.read(`Demo/${NOTES}`), "one\n<b>three</b>\n");
});

test("a moved object is listed as not saved, and then its scene's diff is given by object", async (context) => {
  const { rig, page, write } = await openHistory(context);
  const script = "Assets/Scripts/Enemy.cs";
  await write("balance-bot", script, rig.read(`Demo/${script}`).replace("health = 10", "health = 250"));
  const editor = await rig.addon(rig.path("Demo"));
  const change = (tool, parameters, result) => Promise.all([rig.execute({ tool, parameters, agentId: "level-bot", confirm: true }), editor.answer(result)]);
  await change("transform.setPosition", { name: "Player", x: 4 }, {});
  await page.getByText("not saved").waitFor();

  const scene = "Demo/Assets/Scenes/Main.unity";
  await change("scene.save", {}, () => {
    rig.write(scene, rig.read(scene).replace("value: 0.3\n", "value: 4\n"));
    return { path: "Assets/Scenes/Main.unity" };
  });
  await page.getByRole("article").nth(2).waitFor();
  for (const link of await page.getByText("Show the diff").all()) await link.click();
  await page.locator(".diff", { hasText: "Player" }).getByText(/0\.3.* → .*4/).waitFor();
  await page.locator(".added", { hasText: "health = 250" }).waitFor();
  await photograph(page, "history");
});

test("one agent's changes are listed and reverted together, but not one that comes after they were shown", async (context) => {
  const { rig, page, write } = await openHistory(context);
  await write("writer", NOTES, "three\n");
  await write("painter", "Assets/Colours.txt", "red\n");
  await write("writer", "Assets/Plot.txt", "A dragon.\n");
  await page.getByRole("article").nth(2).waitFor();
  await page.getByLabel("Agent", { exact: true }).selectOption("writer");
  await page.getByText("by painter").waitFor({ state: "detached" });

  await button(page, "Revert all of these").click();
  await page.getByText("Revert 2 changes?").waitFor();
  await write("writer", "Assets/Late.txt", "late\n");
  await button(page.getByRole("dialog"), "Revert").click();
  await page.getByText("Reverted 2 changes.").waitFor();
  assert.equal(rig.read(`Demo/${NOTES}`), "one\ntwo\n");
  assert.deepEqual(["Plot", "Colours", "Late"].map((name) => existsSync(rig.path(`Demo/Assets/${name}.txt`))), [false, true, true]);
});

test("a later edit stops a revert, even one made while it was being offered", async (context) => {
  const { rig, page, write } = await openHistory(context);
  await write("writer", NOTES, "three\n");
  await button(page.getByRole("article"), "Revert").click();
  const dialog = page.getByRole("dialog");
  await dialog.getByText("Revert 1 change?").waitFor();
  rig.write(`Demo/${NOTES}`, "my own words\n");
  await button(dialog, "Revert").click();
  await dialog.getByText("Nothing can be reverted").waitFor();
  await dialog.getByText(NOTES).waitFor();
  assert.equal(await button(dialog, "Revert").count(), 0);
  assert.equal(rig.read(`Demo/${NOTES}`), "my own words\n");
});
