// A gateway with its console open in a real browser. Screenshots go to the screenshots folder beside this one.

/* global document */

import assert from "node:assert/strict";
import { join } from "node:path";
import { after } from "node:test";

import { chromium } from "playwright-core";

import { OPT_IN, Rig, binary } from "../rig.js";

export const ASK = 'approval = "ask"\n';
export const CREATE = { tool: "gameobject.create", parameters: { name: "Crate" }, confirm: true };

const browser = await chromium.launch({
  executablePath: process.env.CHROMIUM_BIN,
  args: ["--disable-gpu", "--disable-quic", "--disable-background-networking", "--disable-component-update", "--disable-sync"],
});
after(() => browser.close());

/** The test also fails on a script error, a breach of the content policy, or a request to anywhere else. */
export async function open(context, config) {
  const rig = new Rig(context, OPT_IN);
  rig.write("home/config.toml", config);
  await rig.serve();
  const link = await newLink(rig);
  const tabs = await browser.newContext({ viewport: { width: 1100, height: 720 }, locale: "en-GB" });
  tabs.setDefaultTimeout(120_000);
  const faults = [];
  tabs.on("weberror", (error) => faults.push(error.error().message));
  tabs.on("console", (message) => /Content Security|Trusted/i.test(message.text()) && faults.push(message.text()));
  tabs.on("request", (request) => new URL(request.url()).origin !== new URL(link).origin && faults.push(request.url()));
  context.after(async () => {
    await tabs.close();
    assert.deepEqual(faults, []);
  });
  return { rig, page: await openTab(tabs, link), link };
}

/** A stock add-on on a copy of the demo project, which has already told the gateway its folder. */
export async function introducedEditor(rig) {
  const [project, editor] = [rig.project(), await rig.editor({ project: "Demo" })];
  const read = rig.execute({ tool: "scene.list", project });
  await editor.answer({ dataPath: join(project, "Assets"), processId: 1 });
  await Promise.all([read, editor.answer([])]);
  return editor;
}

export async function newLink(rig) {
  return (await rig.run(binary, "console")).stdout.trim();
}

export async function openTab(tabs, link) {
  const page = await tabs.newPage();
  await page.goto(link);
  await page.getByRole("main").waitFor();
  return page;
}

export function goTo(page, name) {
  return page.getByRole("link", { name }).click();
}

export function button(page, name) {
  return page.getByRole("button", { name });
}

export async function photograph(page, name) {
  for (const colorScheme of ["light", "dark"]) {
    await page.emulateMedia({ colorScheme });
    await page.screenshot({ path: join(import.meta.dirname, `../screenshots/${name}-${colorScheme}.png`), fullPage: true });
  }
}

/** At a phone's width, nothing may stick out of the page or of its card. */
export async function assertFitsAPhone(page, name) {
  const size = page.viewportSize();
  await page.setViewportSize({ width: 360, height: 740 });
  const sticksOut = await page.evaluate(() => {
    const edge = (element) => element.closest(".card")?.getBoundingClientRect().right ?? 360;
    const parts = [...document.querySelectorAll(".pill, button, input, select, nav a")];
    return parts.filter((part) => part.getBoundingClientRect().right > edge(part)).map((part) => part.textContent);
  });
  assert.deepEqual(sticksOut, []);
  assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), 360);
  await photograph(page, `${name}-narrow`);
  await page.setViewportSize(size);
}
