// The MCP project's own checkers: the Inspector, and the conformance scenarios that need no fixture tools.

import assert from "node:assert/strict";
import { once } from "node:events";
import { createServer, request } from "node:http";
import { join } from "node:path";
import { test } from "node:test";
import { stripVTControlCharacters } from "node:util";

import { Rig, binary } from "./rig.js";

const packages = join(import.meta.dirname, "node_modules");

const CONFORMANCE = [
  {
    tool: "@modelcontextprotocol/conformance",
    flags: [],
    scenarios: ["server-initialize", "ping", "tools-list", "resources-list", "server-sse-multiple-streams", "dns-rebinding-protection"],
  },
  {
    tool: "conformance-2026",
    flags: ["--spec-version", "2025-11-25"],
    scenarios: ["server-session-lifecycle"],
  },
  {
    tool: "conformance-2026",
    flags: ["--spec-version", "2026-07-28"],
    scenarios: ["tools-list", "resources-list", "http-header-validation", "caching", "sep-2164-resource-not-found", "server-stateless"],
  },
];

/** The checks that must fail, because they do not apply to this server. Every other must pass. */
const NOT_APPLICABLE = {
  // The gateway refuses every browser, even one on a localhost page.
  "dns-rebinding-protection": ["localhost-host-valid-accepted"],
  // It offers no prompts.
  caching: ["sep-2549-prompts-list-caching-hints"],
  // These call fixture tools.
  "server-stateless": [
    "sep-2575-server-rejects-undeclared-capability",
    "sep-2575-missing-capability-http-400",
    "sep-2575-http-server-no-independent-requests-on-stream",
    "sep-2575-server-no-log-without-loglevel",
  ],
};

/** The conformance tool cannot send a token, so this adds it. Every other header passes as it came. */
async function authorizingProxy(context, rig) {
  const proxy = createServer((incoming, outgoing) => {
    const options = { method: incoming.method, headers: { ...incoming.headers, ...rig.authorization } };
    const forwarded = request(`${rig.url}/mcp`, options, (answer) => {
      outgoing.writeHead(answer.statusCode, answer.headers).flushHeaders();
      answer.pipe(outgoing);
    });
    incoming.pipe(forwarded).on("error", () => outgoing.destroy());
    outgoing.on("close", () => forwarded.destroy());
  });
  await once(proxy.listen(0, "127.0.0.1"), "listening");
  context.after(() => proxy.close());
  return `http://127.0.0.1:${proxy.address()["port"]}/mcp`;
}

for (const era of ["legacy", "modern"]) {
  test(`the Inspector's strict schema check passes in the ${era} era`, async (context) => {
    const rig = new Rig(context);
    // With any program as Unity's CLI, its tools are listed too.
    rig.write("home/config.toml", `[unity_cli]\nbin = ${JSON.stringify(binary)}`);
    await rig.serve();
    const overHttp = [`${rig.url}/mcp`, "--transport", "http", "--header", `Authorization: ${rig.authorization.Authorization}`];
    const overStdio = [binary, "mcp", "-e", `SCENEGATE_HOME=${rig.env.SCENEGATE_HOME}`];
    for (const target of [overHttp, overStdio]) {
      const flags = ["--method", "tools/list", "--strict", "--protocol-era", era, "--stored-auth-only"];
      const { code, stdout, stderr } = await rig.run(join(packages, ".bin/mcp-inspector"), "--cli", ...target, ...flags);
      assert.equal(code, 0, stderr);
      assert.equal(JSON.parse(stdout).tools.length, 10);
      assert.doesNotMatch(stderr, /warning/i);
    }
  });
}

test("conformance", async (context) => {
  const rig = new Rig(context);
  await rig.serve();
  const url = await authorizingProxy(context, rig);
  for (const { tool, flags, scenarios } of CONFORMANCE) {
    for (const scenario of scenarios) {
      await context.test([scenario, ...flags].join(" "), async () => {
        const program = join(packages, tool, "dist/index.js");
        const { stdout, stderr } = await rig.run("node", program, "server", "--url", url, "--scenario", scenario, ...flags);
        const failed = [...stripVTControlCharacters(stdout).matchAll(/\[(\S+) *\] FAILURE/g)].map(([, check]) => check);
        assert.deepEqual(failed, NOT_APPLICABLE[scenario] ?? [], stdout + stderr);
        assert.match(stdout, new RegExp(`Passed: [1-9].*, ${failed.length} failed, 0 warnings`));
      });
    }
  }
});
