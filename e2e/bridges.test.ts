import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { Home, modules, sightglass } from "./support/home";
import { listen } from "./support/listening";

const everything = join(modules, "@modelcontextprotocol/server-everything/dist/index.js");

/** Starts server-everything on loopback, and returns its origin. */
async function remote(home: Home, transport: string): Promise<string> {
  const args = ["--import", join(import.meta.dirname, "support/loopback.mjs"), everything, transport];
  const server = spawn(process.execPath, args, { env: home.env, stdio: ["ignore", "pipe", "ignore"] });
  const exited = once(server, "exit");
  onTestFinished(async () => {
    server.kill("SIGKILL");
    await exited;
  });
  return new Promise((resolve, reject) => {
    createInterface(server.stdout).on("line", (line) => line.startsWith("bound to ") && resolve(line.slice(9)));
    exited.then(() => reject(new Error("the server did not start")));
  });
}

function capableClient(): Client {
  const client = new Client(
    { name: "test-client", version: "1.0.0" },
    { capabilities: { sampling: {}, elicitation: {} } },
  );
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    role: "assistant",
    model: "test",
    content: { type: "text", text: "Paris" },
  }));
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "accept", content: { name: "Quartz" } }));
  return client;
}

/** Uses sampling, elicitation, progress and cancellation. */
async function exercise(client: Client) {
  const slow = "trigger-long-running-operation";
  const call = async (name: string, args = {}) => JSON.stringify(await client.callTool({ name, arguments: args }));
  const tools = async () => (await client.listTools()).tools.map((tool) => tool.name);
  await expect.poll(tools).toContain("trigger-sampling-request");
  expect(await call("trigger-sampling-request", { prompt: "Capital?" })).toContain("Paris");
  expect(await call("trigger-elicitation-request")).toContain("Quartz");

  const cancel = new AbortController();
  const cancelled = client.callTool({ name: slow, arguments: { duration: 60, steps: 120 } }, undefined, {
    signal: cancel.signal,
    onprogress: () => cancel.abort("seen enough"),
  });
  await expect(cancelled).rejects.toThrow("seen enough");
  expect(await call("echo", { message: "still here" })).toContain("still here");
}

async function expectCleanRecording(home: Home) {
  await expect.poll(() => home.json("sessions")).toMatchObject([{ name: "everything", live: false }]);
  expect(home.json("calls")).toEqual(
    expect.arrayContaining([
      expect.objectContaining({ method: "sampling/createMessage", status: "ok" }),
      expect.objectContaining({ method: "elicitation/create", status: "ok" }),
      expect.objectContaining({ name: "trigger-long-running-operation", status: "cancelled" }),
    ]),
  );
  const check = home.run("check");
  expect(check.status, check.stdout + check.stderr).toBe(0);
}

test.each([
  ["streamableHttp", "/mcp"],
  ["sse", "/sse"],
])("a stdio client uses server-everything over %s", async (transport, path) => {
  const home = new Home();
  const args = ["run", "--name", "everything", "--url", (await remote(home, transport)) + path];
  const client = await home.connect({ command: sightglass, args }, capableClient());
  await exercise(client);
  await client.close();
  await expectCleanRecording(home);
});

test.each([
  ["streamableHttp", "/mcp"],
  ["sse", "/sse"],
])("a probe for a newer protocol falls back over %s", async (transport, path) => {
  const home = new Home();
  const _meta = { "io.modelcontextprotocol/protocolVersion": "2026-07-28" };
  const hello = { protocolVersion: "2025-11-25", capabilities: {}, clientInfo: { name: "test-client", version: "1" } };
  const input = [
    { jsonrpc: "2.0", id: 0, method: "server/discover", params: { _meta } },
    { jsonrpc: "2.0", id: 1, method: "initialize", params: hello },
  ].map((message) => `${JSON.stringify(message)}\n`);
  const args = ["run", "--url", (await remote(home, transport)) + path];
  const { stdout } = spawnSync(sightglass, args, { env: home.env, input: input.join(""), encoding: "utf8" });
  const replies = JSON.parse(`[${stdout.trim().replaceAll("\n", ",")}]`);
  expect(replies).toContainEqual(expect.objectContaining({ id: 0, error: expect.objectContaining({ code: -32601 }) }));
  expect(replies).toContainEqual(expect.objectContaining({ id: 1, result: expect.anything() }));
});

test("an HTTP client uses server-everything over stdio", async () => {
  const home = new Home();
  const { url } = await listen(home, "--name", "everything", "--", process.execPath, everything, "stdio");
  const [client, transport] = [capableClient(), new StreamableHTTPClientTransport(new URL(url))];
  onTestFinished(() => client.close());
  await client.connect(transport as Transport);
  await exercise(client);
  await transport.terminateSession();
  await expectCleanRecording(home);
});
