// Links, tabs, and a gateway that hangs, is cut off or stops.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ASK, CREATE, button, newLink, open, openTab, photograph } from "./browser.js";

test("a link works once, its own tab survives it and a reload, and a stopped gateway is reported", async (context) => {
  const { rig, page, link } = await open(context, "");
  assert.equal(new URL(page.url()).hash, "");
  await page.reload();
  await page.getByText("Confirmed changes run").waitFor();
  await Promise.all([page.waitForResponse((response) => response.status() === 401), page.goto(link)]);
  await page.getByText("Confirmed changes run").waitFor();

  const second = await page.context().newPage();
  await second.goto(link);
  await second.getByText("This link has been used").waitFor();
  assert.equal(await second.getByRole("main").count(), 0);
  await second.goto(await newLink(rig));
  await second.getByText("Confirmed changes run").waitFor();

  process.kill(rig.pid);
  for (const tab of [page, second]) await tab.getByText("The gateway has stopped").waitFor();
  assert.equal(await page.getByRole("alert").locator("code").textContent(), "scenegate console");
});

test("a late word of a cut stream does not hide that the gateway has stopped", async (context) => {
  const { rig, page } = await open(context, "");
  await page.getByText("Confirmed changes run").waitFor();
  process.kill(rig.pid);
  await page.getByText("The gateway has stopped").waitFor();

  // Channels hear a message in the order of their making, so the page's own has heard it before this one.
  await page.evaluate(() => new Promise((resolve) => {
    new BroadcastChannel("live").onmessage = () => resolve(null);
    new BroadcastChannel("live").postMessage({ connection: "cut" });
  }));
  assert.match(await page.getByRole("alert").innerText(), /The gateway has stopped/);
});

test("with eight tabs open a call is approved, also once the first tab has closed", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await rig.editor();
  let last = page;
  for (let tabs = 1; tabs < 8; tabs++) last = await openTab(page.context(), await newLink(rig));
  for (const closes of [false, true]) {
    if (closes) await page.close();
    const reply = rig.execute(CREATE);
    await last.getByRole("button", { name: "Approve", disabled: false }).click();
    await editor.answer({});
    assert.equal((await reply).success, true);
  }
});

test("a suspended gateway is reported, and the answer arrives once it resumes", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await rig.editor();
  const reply = rig.execute(CREATE);
  await page.getByRole("button", { name: "Approve", disabled: false }).waitFor();
  process.kill(rig.pid, "SIGSTOP");
  try {
    await button(page, "Approve").click();
    await page.getByText("Sending your answer").waitFor();
    await page.getByText("The gateway is not answering").waitFor();
    await photograph(page, "suspended");
  } finally {
    process.kill(rig.pid, "SIGCONT");
  }
  await editor.answer({});
  assert.equal((await reply).success, true);
  await page.getByText("The gateway is not answering").waitFor({ state: "hidden" });
  await page.getByRole("article").getByText("Approved").waitFor();
});

test("a cut stream is not taken for a stopped gateway, and is taken up again", async (context) => {
  const { rig, page } = await open(context, ASK);
  await rig.editor();
  await page.route("**/api/live", (route) => route.fulfill({ body: '{}\n{"cal' }));
  await page.reload();
  await page.getByText("The connection to the gateway was cut").waitFor();
  assert.equal(await page.getByText("has stopped").count(), 0);

  await page.unroute("**/api/live");
  const reply = rig.execute(CREATE);
  await button(page, "Deny").click();
  assert.match((await reply).error, /denied/);
  assert.equal(await page.getByRole("alert").innerText(), "");
});
