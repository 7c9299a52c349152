// Uses `docket mcp` through the official SDK's client, in the project that tests/mcp.rs sets up.

import assert from "node:assert/strict";
import { execFileSync } from "node:child_process";
import process from "node:process";
import { test } from "node:test";
import { Client } from "@modelcontextprotocol/client";
import { StdioClientTransport } from "@modelcontextprotocol/client/stdio";

const docket = process.argv[2];
const eras = { "with a handshake": "legacy", "without one": { pin: "2026-07-28" } };

for (const [name, mode] of Object.entries(eras)) {
  test(name, async (context) => {
    const client = new Client({ name: "test", version: "1" }, { versionNegotiation: { mode } });
    const errors = [];
    client.onerror = (error) => errors.push(error);
    await client.connect(new StdioClientTransport({ command: docket, args: ["mcp"], env: process.env }));
    context.after(() => client.close());
    const call = async (name, args) => {
      const { isError, content } = await client.callTool({ name, arguments: args });
      return { isError, ...JSON.parse(content[0].text) };
    };

    assert.match(client.getInstructions(), /get_findings/);
    assert.equal((await client.listTools()).tools.length, 14);
    const [finding] = (await call("get_findings", { paths: ["src"] })).quoted.findings;
    assert.equal(finding.at, "src/queue.rs:10");

    execFileSync(docket, ["daemon", "stop"]);
    const [read, unknown, gate] = await Promise.all([
      call("read_finding", { id: finding.id }),
      call("read_finding", { id: "r999" }),
      call("load_gate", { run_id: "run", with_debt: ["src"] }),
    ]);
    assert.equal(read.quoted.conversation.length, 2);
    assert.deepEqual([unknown.isError, unknown.error.code], [true, "unknown_finding"]);
    assert.match(gate.quoted.summary.join("\n"), /src\/queue\.rs:10/);
    assert.deepEqual(errors, []);
  });
}
