// An agent with no memory, on the official TypeScript MCP client.
//
//   node agent.js REPRISE begin    compares two bass sounds, then waits to be killed with a plan in hand
//   node agent.js REPRISE resume   finds that work from the daemon alone, and finishes it
//
// Each prints one line of JSON.

import assert from "node:assert/strict";

import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";

/** @typedef {Record<string, any>} Json */

const [command, mode] = process.argv.slice(2);
const client = new Client({ name: `typescript-${mode}`, version: "1.0.0" });

/** @param {string} text */
const withoutEmptyLists = (text) => JSON.parse(text, (_, value) => (Array.isArray(value) && !value.length ? undefined : value));

/**
 * Calls a tool, and checks that its text and its structured content say the same.
 * @param {string} name
 * @param {Json} [args]
 * @returns {Promise<Json>}
 */
async function call(name, args = {}) {
  const result = await client.callTool({ name, arguments: args });
  const [{ text }] = /** @type {{text: string}[]} */ (result.content);
  assert.ok(!result.isError, `${name}: ${text}`);
  assert.deepEqual(withoutEmptyLists(text), withoutEmptyLists(JSON.stringify(result.structuredContent)));
  return /** @type {Json} */ (result.structuredContent);
}

/**
 * Plans a write, confirms it, and waits until it is applied.
 * @param {string} name
 * @param {Json} args
 * @returns {Promise<Json>}
 */
async function write(name, args) {
  const plan = await call(name, args);
  const reply = await call(name, { ...args, confirmationToken: plan.confirmation.token });
  let { operation } = reply;
  while (operation.outcome === "running") {
    await new Promise((resolve) => setTimeout(resolve, 100));
    ({ operation } = await call("get_operation", { operationId: operation.operationId }));
  }
  assert.equal(operation.outcome, "applied");
  return reply;
}

/** @returns {Promise<Json>} the arguments that compare the Bass part */
async function bassComparison() {
  /** @type {Json[]} */
  const tracks = (await call("list_tracks")).tracks;
  const bass = tracks.find((track) => track.name === "Bass");
  assert.ok(bass);
  return { trackId: bass.trackId, clipId: bass.clips[0].clipId, name: "Other" };
}

/** @returns {Promise<Json>} */
async function begin() {
  const prepared = await write("prepare_instrument_comparison", await bassComparison());
  const { comparisonId } = prepared.comparison;
  await call("save_checkpoint", {
    objective: "Choose a bass sound",
    nextAction: "Keep B and finish the comparison",
    decisions: ["B sits better under the kick"],
    acceptanceCriteria: [{ text: "One bass is kept" }],
    permissions: ["mute tracks"],
  });
  await write("select_instrument_comparison", { comparisonId, choice: "B" });
  const plan = await call("select_instrument_comparison", { comparisonId, choice: "A" });
  return { comparisonId, token: plan.confirmation.token };
}

/** @returns {Promise<Json>} */
async function resume() {
  const prompt = await client.getPrompt({ name: "resume-session-work", arguments: { request: "Carry on" } });
  assert.match(JSON.stringify(prompt.messages), /resume_session/);
  const resumed = await call("resume_session", { objective: "Choose a bass sound", permissions: ["mute tracks"] });
  const again = await call("prepare_instrument_comparison", await bassComparison());
  assert.equal(again.alreadyPresent, true);
  const { comparisonId } = resumed.comparisons[0];
  await write("select_instrument_comparison", { comparisonId, choice: "B", finish: true });
  const closed = await call("save_checkpoint", {
    objective: resumed.checkpoint.objective,
    nextAction: "Nothing",
    acceptanceCriteria: [{ text: resumed.criteria[0].text, evidence: [comparisonId] }],
    close: true,
  });
  assert.equal(closed.closed, true);
  return resumed;
}

const env = /** @type {Record<string, string>} */ (process.env);
await client.connect(new StdioClientTransport({ command, args: ["mcp"], env }));
await client.listTools(); // from then on the client checks each result against its tool's schema
console.log(JSON.stringify(mode === "begin" ? await begin() : await resume()));
if (mode !== "begin") {
  await client.close();
}
