// What a card says about its change.

import assert from "node:assert/strict";
import { test } from "node:test";

import { ASK, assertFitsAPhone, button, introducedEditor, open, photograph } from "./browser.js";

const GATE = { name: "Gate", path: "Castle/Gate", components: ["Transform", "BoxCollider"], childCount: 3 };
const PLAYER = { name: "Player", path: "Player", position: { x: 0, y: 1, z: 0 } };

/** Answers the one batch of reads that a preview makes. */
function answerReads(editor) {
  const row = ({ tool, params }) => ({ tool, success: true, result: params.name === "Player" ? PLAYER : GATE });
  return editor.answer(({ commands }) => ({ success: true, results: commands.map(row) }));
}

async function deny(page, reply) {
  await button(page, "Deny").click();
  assert.match((await reply).error, /denied/);
}

test("a card names the project, the agent and the objects, with values, a diff and what uses a deleted asset", async (context) => {
  const { rig, page } = await open(context, ASK);
  const editor = await rig.addon(rig.project());
  const script = rig.read("Demo/Assets/Scripts/Enemy.cs");
  const line = script.split("\n").find((line) => line.includes("public int"));
  const content = script.replace("health = 10", "health = 250");
  const commands = [
    { tool: "gameobject.destroy", params: { name: "id:-2460" } },
    { tool: "transform.setPosition", params: { name: "Player", x: 4, z: -2 } },
    { tool: "script.write", params: { path: "Assets/Scripts/Enemy.cs", content, overwrite: true } },
    { tool: "asset.delete", params: { path: "Assets/Materials/RedMetal.mat" } },
  ];
  const batch = { tool: "batch.execute", parameters: { commands }, agentId: "level-bot" };
  const [{ plan }] = await Promise.all([rig.execute({ ...batch, plan: true }), answerReads(editor)]);
  const reply = rig.execute({ ...batch, confirm: true, planId: plan.id });
  await answerReads(editor);

  const card = page.getByRole("article");
  await card.getByText("From level-bot").waitFor();
  await card.getByText(`In ${rig.path("Demo")}`).waitFor();
  const [destroy, move, write, remove] = await card.locator(".step").all();
  assert.equal(await destroy.locator(".subject").textContent(), "Castle/Gate");
  await destroy.getByText("Its 3 children go with it.").waitFor();
  await move.getByText("position (0, 1, 0) → (4, 1, -2)").waitFor();
  assert.deepEqual(await write.locator(".removed").allTextContents(), [`    - ${line}`]);
  assert.deepEqual(await write.locator(".added").allTextContents(), [`    + ${line.replace("10", "250")}`]);
  assert.deepEqual(await write.locator(".pill").allTextContents(), ["deletes or overwrites", "code", "no Undo"]);
  await remove.getByText("Assets/Prefabs/EliteEnemy.prefab").waitFor();
  await page.getByRole("button", { name: "Approve", disabled: false }).waitFor();
  await photograph(page, "preview");
  await assertFitsAPhone(page, "preview");

  await write.getByText("Show the whole content").click();
  assert.equal(await write.locator("details pre").textContent(), content);
  await deny(page, reply);
});

test("a big batch opens as a summary with the gravest first, and says that it cannot be rolled back", async (context) => {
  const { rig, page } = await open(context, ASK);
  await introducedEditor(rig);
  const crates = Array.from({ length: 200 }, (_, number) => ({ tool: "gameobject.create", params: { name: `Crate ${number}` } }));
  const grave = [{ tool: "scene.save" }, { tool: "script.execute", params: { code: "Run();" } }, { tool: "gameobject.destroy", params: { name: "Boss" } }];
  const reply = rig.execute({ tool: "batch.execute", parameters: { commands: [...crates, ...grave] }, confirm: true });

  const card = page.getByRole("article");
  await card.getByText("The stock add-on cannot roll back").waitFor();
  assert.deepEqual(await card.locator(".group .name").allTextContents(), ["gameobject.destroy", "script.execute", "scene.save", "gameobject.create"]);
  await card.getByText("Crate 4 and 195 more").waitFor();
  await card.getByText("script.execute").click();
  await card.getByText('"Run();"').waitFor();
  assert.deepEqual(await card.locator(".number").allTextContents(), ["202"]);
  await photograph(page, "summary");
  await assertFitsAPhone(page, "summary");
  await card.getByText("200 ×").click();
  await card.getByText('"Crate 199"').waitFor();
  await deny(page, reply);
});

test("a large number is shown as it is sent, and hidden characters are spelled out", async (context) => {
  const { rig, page } = await open(context, ASK);
  await rig.addon(rig.project());
  const parameters = '{"steamId": 76561198012345679, "name": "a\u200bb\u{e0041}\u202e\u3164"}';
  const reply = rig.execute(`{"tool": "game.grant", "parameters": ${parameters}, "confirm": true}`);
  const card = page.getByRole("article");
  await card.getByText("steamId 76561198012345679").waitFor();
  await card.getByText(String.raw`"a\u{200b}b\u{e0041}\u{202e}\u{3164}"`).waitFor();
  await page.locator("#calls").getByText("76561198012345679").waitFor();
  await deny(page, reply);
});
