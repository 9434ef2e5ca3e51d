// The official TypeScript clients, over both transports.

import assert from "node:assert/strict";
import { existsSync } from "node:fs";
import { test } from "node:test";

import * as v2 from "@modelcontextprotocol/client";
import { StdioClientTransport as StdioV2 } from "@modelcontextprotocol/client/stdio";
import { Client as ClientV1 } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport as StdioV1 } from "@modelcontextprotocol/sdk/client/stdio.js";
import { StreamableHTTPClientTransport as HttpV1 } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";

import { OPT_IN, Rig, binary, eventually } from "./rig.js";

const IDENTITY = { name: "interop", version: "1" };
const CREATE = { tool: "gameobject.create", parameters: { name: "Crate" } };
const PICTURE = { mimeType: "image/png", data: "iVBORw0KGgo=" };

function version2(mode) {
  return {
    create: (capabilities) => new v2.Client(IDENTITY, { capabilities, versionNegotiation: { mode } }),
    call: (client, request, options) => client.callTool(request, options),
    onQuestion: (client, answer) => client.setRequestHandler("elicitation/create", answer),
    Stdio: StdioV2,
    Http: v2.StreamableHTTPClientTransport,
  };
}

const SDKS = {
  "SDK 1": {
    create: (capabilities) => new ClientV1(IDENTITY, { capabilities }),
    call: (client, request, options) => client.callTool(request, undefined, options),
    onQuestion: (client, answer) => client.setRequestHandler(ElicitRequestSchema, answer),
    Stdio: StdioV1,
    Http: HttpV1,
  },
  "SDK 2 in 2025": version2("legacy"),
  "SDK 2 in 2026": version2({ pin: "2026-07-28" }),
};

/** Over stdio, the client's own child hosts the gateway. */
async function connect(context, rig, sdk, transport, client) {
  if (transport === "stdio") {
    await client.connect(new sdk.Stdio({ command: binary, args: ["mcp", "--port", "0"], env: rig.env, cwd: rig.root }));
  } else {
    await rig.serve();
    await client.connect(new sdk.Http(new URL("/mcp", rig.url), { requestInit: { headers: rig.authorization } }));
  }
  context.after(() => client.close());
  // A client that probes with a short-lived sibling may have had that one as the first host.
  await client.callTool({ name: "unity_sessions", arguments: {} });
  return async (name, args, options) => {
    const { content, isError } = await sdk.call(client, { name, arguments: args }, options);
    return { reply: JSON.parse(content[0].text), pictures: content.slice(1), isError };
  };
}

for (const [name, sdk] of Object.entries(SDKS)) {
  for (const transport of ["stdio", "HTTP"]) {
    test(`${name} over ${transport} lists, reads, previews, is refused, confirms and cancels`, async (context) => {
      const rig = new Rig(context, OPT_IN);
      const client = sdk.create({});
      const call = await connect(context, rig, sdk, transport, client);
      const editor = await rig.editor();

      assert.ok((await client.listTools()).tools.some((tool) => tool.name === "unity_execute"));
      assert.equal((await client.listResources()).resources.length, 8);

      const [resource] = await Promise.all([client.readResource({ uri: "unity://scene/active" }), editor.answer({ name: "Main" })]);
      assert.deepEqual(JSON.parse(resource.contents[0]["text"]).result, { name: "Main" });

      const result = { id: "568105584918935294", image: PICTURE };
      const [read] = await Promise.all([call("unity_read", { tool: "scene.getActive" }), editor.answer(result)]);
      assert.equal(read.reply.result.id, result.id);
      assert.deepEqual(read.pictures, [{ type: "image", ...PICTURE }]);

      const preview = await call("unity_execute", { ...CREATE, confirm: true, dryRun: true });
      assert.deepEqual([preview.isError, preview.reply.wouldRun, preview.reply.executed], [false, true, false]);
      const refusal = await call("unity_execute", CREATE);
      assert.deepEqual([refusal.isError, refusal.reply.gate.reason], [true, "confirmation-missing"]);
      assert.equal(await editor.poll(0), undefined);

      const [change, sent] = await Promise.all([call("unity_execute", { ...CREATE, confirm: true }), editor.answer({})]);
      assert.deepEqual([change.isError, sent], [false, CREATE]);

      const controller = new AbortController();
      const cancelled = assert.rejects(call("unity_execute", { ...CREATE, confirm: true }, { signal: controller.signal }));
      await eventually(async () => (await rig.queuedCalls()) === 1);
      controller.abort();
      await cancelled;
      await eventually(async () => (await rig.queuedCalls()) === 0);
      assert.equal(await editor.poll(0), undefined);

      await client.close();
      assert.equal(existsSync(rig.path("home/gateway.json")), transport === "HTTP");
    });

    test(`${name} over ${transport} approves and denies by elicitation`, async (context) => {
      const rig = new Rig(context, OPT_IN);
      rig.write("home/config.toml", 'approval = "ask"\napproval_by_elicitation = true');
      const client = sdk.create({ elicitation: { form: {} } });
      const answers = [{ action: "accept", content: { approve: true } }, { action: "decline" }];
      sdk.onQuestion(client, ({ params }) => {
        assert.match(params.message, /Crate/);
        return answers.shift();
      });
      const call = await connect(context, rig, sdk, transport, client);
      const editor = await rig.editor();

      const [approved, sent] = await Promise.all([call("unity_execute", { ...CREATE, confirm: true }), editor.answer({})]);
      assert.deepEqual([approved.isError, sent], [false, CREATE]);
      assert.match((await call("unity_execute", { ...CREATE, confirm: true })).reply.error, /denied/);
      assert.equal(await editor.poll(0), undefined);
    });
  }
}
