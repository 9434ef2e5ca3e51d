// The limits, and the config file behind them.

import assert from "node:assert/strict";
import { test } from "node:test";

import { eventually } from "../rig.js";
import { assertFitsAPhone, goTo, open, photograph } from "./browser.js";

test("a setting applies live, shows as overridden, resets when emptied, and an invalid one blocks the save", async (context) => {
  const { rig, page } = await open(context, "# mine\n");
  await rig.editor();
  await goTo(page, "Settings");
  const [timeout, cap] = [page.getByLabel("One Editor call"), page.getByLabel("over MCP")];
  await timeout.fill("25");
  await cap.fill("1e9");
  await timeout.press("Enter");
  await page.getByText("Enter a whole number from 1000").waitFor();
  assert.equal(rig.read("home/config.toml"), "# mine\n");

  await cap.fill("");
  await cap.press("Enter");
  await page.getByText("overridden").waitFor();
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.match((await rig.execute({ tool: "scene.list" })).error, /25 ?ms/);
  await cap.fill("many");
  await cap.press("Enter");
  await page.getByText("Nothing was saved").waitFor();
  assert.equal(await page.getByText("Saved.", { exact: true }).count(), 0);
  await photograph(page, "settings");
  await assertFitsAPhone(page, "settings");

  await cap.fill("");
  await timeout.fill("");
  await page.getByRole("button", { name: "Save" }).click();
  await page.getByText("overridden").waitFor({ state: "detached" });
  assert.doesNotMatch(rig.read("home/config.toml"), /command_timeout_ms/);

  rig.write("home/config.toml", "mistyped = 1");
  await page.getByRole("alert").getByText("mistyped").waitFor();
  assert.doesNotMatch(await page.getByRole("alert").textContent(), /`/);
});

test("a value equal to the default can be removed, and its comments stay with it", async (context) => {
  const rest = "# For long builds.\njob_timeout_ms = 900000\n";
  const { rig, page } = await open(context, `[limits]\n# Lunch is short.\napproval_timeout_ms = 300000 # five minutes\n${rest}`);
  await goTo(page, "Settings");
  const field = page.getByLabel("Waiting for your approval");
  assert.equal(await field.inputValue(), "300000");
  await field.fill("");
  await field.press("Enter");
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.equal(rig.read("home/config.toml"), `[limits]\n# Lunch is short.\n# approval_timeout_ms = 300000 # five minutes\n${rest}`);
});

test("a time is put in words, and may be given with its unit", async (context) => {
  const { rig, page } = await open(context, "");
  await goTo(page, "Settings");
  const field = page.getByLabel("Waiting for your approval");
  await field.fill("600");
  await page.getByText("That is only 0.6 s. For 600 seconds, enter 600s.").waitFor();
  await field.fill("600s");
  await page.getByText("That is 10 min.").waitFor();
  await field.press("Enter");
  await page.getByText("Saved.", { exact: true }).waitFor();
  assert.match(rig.read("home/config.toml"), /approval_timeout_ms = 600000\n/);
});

test("a hand edit shows, and an unsaved edit survives that, another page and an attempt to leave", async (context) => {
  const { rig, page } = await open(context, "");
  await goTo(page, "Settings");
  const [edited, other] = [page.getByLabel("One Editor call"), page.getByLabel("Compiling a plugin")];
  await edited.fill("45s");
  rig.write("home/config.toml", "[limits]\ncompile_timeout_ms = 7000\ncommand_timeout_ms = 8000");
  await eventually(async () => (await other.inputValue()) === "7000");

  await goTo(page, "Activity");
  await goTo(page, "Settings");
  await page.getByText("not saved").waitFor();
  const [warning] = await Promise.all([page.waitForEvent("dialog"), page.close({ runBeforeUnload: true })]);
  assert.equal(warning.type(), "beforeunload");
  await warning.dismiss();
  assert.equal(await edited.inputValue(), "45s");
});
