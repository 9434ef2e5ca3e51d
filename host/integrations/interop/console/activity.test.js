// The latest calls, and the audit log.

/* global document */

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually } from "../rig.js";
import { CREATE, assertFitsAPhone, button, goTo, open, photograph } from "./browser.js";

test("it shows Editors, calls and pictures", async (context) => {
  const { rig, page } = await open(context, "");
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
  await page.locator("#editors").getByText("Demo").waitFor();
  await rig.execute({ tool: "scene.save" });
  await page.locator("#calls").getByText("refused").waitFor();
  await photograph(page, "activity");
  await assertFitsAPhone(page, "activity");
});

test("the whole audit log is searched by words, a page at a time", async (context) => {
  const { rig, page } = await open(context, "");
  const editor = await rig.editor();
  await Promise.all([rig.execute({ ...CREATE, parameters: { name: 'Old "Crate"' } }), editor.answer({})]);
  const read = (number) => JSON.stringify({ time: new Date().toISOString(), id: `read-${number}`, tool: "scene.list", caller: "http", outcome: "done", parameters: {} });
  const reads = Array.from({ length: 2000 }, (_, number) => `${read(number)}\n`);
  rig.write("home/audit.jsonl", rig.read("home/audit.jsonl") + reads.join(""));

  await goTo(page, "Audit log");
  const rows = page.locator("#entries > li");
  await rows.nth(99).waitFor();
  await button(page, "Show older entries").click();
  await rows.nth(199).waitFor();
  assert.equal(await rows.count(), 200);
  await rows.nth(100).locator("summary").click();
  await rows.nth(100).getByText('"read-1899"').waitFor();

  await page.getByRole("searchbox").fill('"crate" CREATE');
  await rows.getByText("gameobject.create").waitFor();
  assert.deepEqual(await rows.locator(".pill").allTextContents(), ["done"]);
  assert.equal(await button(page, "Show older entries").count(), 0);
  await photograph(page, "audit");
  await assertFitsAPhone(page, "audit");

  await page.getByRole("searchbox").fill("crate barrel");
  await page.getByText("No entry in the whole log").waitFor();
});
