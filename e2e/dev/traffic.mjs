// The demo traffic of `make dev`: the official SDK's client calls real servers through their wrapped entries.
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { setTimeout as sleep } from "node:timers/promises";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport } from "@modelcontextprotocol/sdk/client/stdio.js";
import { cursorConfig } from "./home.mjs";

const invoice = { name: "Invoice 1042", entityType: "invoice", observations: ["Due on Friday"] };
const shopping = [["search", { query: "lamp" }], ["receipt"], ["hours"]];
const liveCalls = [
  ["echo", { message: "Grüße from the invoice run" }],
  ["get-structured-content", { location: "Chicago" }],
  ["trigger-long-running-operation", { duration: 3, steps: 3 }],
  ["get-sum", { a: 1, b: "two" }],
  ["get-tiny-image"],
];

/** Starts an entry of Cursor's, lists its tools, and does the work with a function that calls one. */
async function session(env, name, work, changed = {}) {
  const entry = JSON.parse(readFileSync(join(env.HOME, cursorConfig), "utf8")).mcpServers[name];
  const client = new Client({ name: "demo-agent", version: "1.0.0" });
  const all = { ...env, ...entry.env, ...changed };
  try {
    await client.connect(new StdioClientTransport({ ...entry, env: all, cwd: env.HOME, stderr: "ignore" }));
    await client.listTools();
    await work((tool, args = {}) => client.callTool({ name: tool, arguments: args }, undefined, { onprogress() {} }));
  } finally {
    await client.close();
  }
}

/** Records sessions that are over: a healthy one, an upgrade that breaks a call, and a server that cannot start. */
export async function recordPast(env) {
  const calling = (calls) => async (call) => {
    for (const [tool, args] of calls) await call(tool, args);
  };
  await session(env, "memory", calling([["create_entities", { entities: [invoice] }], ["read_graph"]]));
  await session(env, "shop", calling(shopping));
  await session(env, "shop", calling(shopping), { SHOP_VERSION: "2.0.0", SHOP_PRICE: "12", SHOP_FAULTS: "1" });
  await session(env, "billing", calling([])).catch(() => {}); // it is meant to fail
}

/** Keeps one session live, with a call every few seconds, until the signal aborts. */
export function keepLive(env, signal) {
  return session(env, "everything", async (call) => {
    for (let i = 0; !signal.aborted; i++) {
      call(...liveCalls[i % liveCalls.length]).catch(() => {}); // the window shows what failed
      await sleep(i < liveCalls.length ? 200 : 3000, null, { signal }).catch(() => {});
    }
  });
}
