import { randomUUID } from "node:crypto";
import { once } from "node:events";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { SSEClientTransport } from "@modelcontextprotocol/sdk/client/sse.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { SSEServerTransport } from "@modelcontextprotocol/sdk/server/sse.js";
import { StreamableHTTPServerTransport } from "@modelcontextprotocol/sdk/server/streamableHttp.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { Home } from "./support/home";
import { listen } from "./support/listening";
import { viewer } from "./support/viewer";
import { look, openWindow, text as textOf } from "./support/window";

const text = (said: string) => ({ content: [{ type: "text" as const, text: said }] });

/** Serves one client with the official SDK, over either transport. */
async function serve() {
  const seen = { cancelled: false };
  const server = new McpServer({ name: "asker", version: "1.0.0" });
  server.registerTool("ask", { description: "Asks the model, and then the user." }, async ({ requestId }) => {
    const related = { relatedRequestId: requestId };
    const sampled = await server.server.createMessage(
      { maxTokens: 9, messages: [{ role: "user", content: { type: "text", text: "Hi" } }] },
      related,
    );
    const elicited = await server.server.elicitInput(
      { message: "Go on?", requestedSchema: { type: "object", properties: {} } },
      related,
    );
    return text(`${sampled.model} ${elicited.action}`);
  });
  server.registerTool("wait", { description: "Reports progress, and waits to be cancelled." }, async (call) => {
    const aborted = once(call.signal, "abort");
    const params = { progressToken: call._meta?.progressToken ?? 0, progress: 1 };
    await call.sendNotification({ method: "notifications/progress", params });
    await aborted;
    seen.cancelled = true;
    return text("too late");
  });

  const streamable = new StreamableHTTPServerTransport({ sessionIdGenerator: randomUUID });
  let old: SSEServerTransport | undefined;
  const http = createServer(async (request, response) => {
    if (request.url === "/sse") {
      old = new SSEServerTransport("/messages", response);
      return server.connect(old);
    }
    if (old) return old.handlePostMessage(request, response);
    if (!server.isConnected()) await server.connect(streamable);
    return streamable.handleRequest(request, response);
  }).listen(0, "127.0.0.1");
  await once(http, "listening");
  onTestFinished(() => http.close().closeAllConnections());
  return { origin: `http://127.0.0.1:${(http.address() as AddressInfo).port}`, seen };
}

test.each([
  ["/mcp", StreamableHTTPClientTransport],
  ["/sse", SSEClientTransport],
])("the TypeScript SDK samples, elicits, reports progress and cancels through %s", async (path, Transport) => {
  const home = new Home();
  const { origin, seen } = await serve();
  const proxy = await listen(home, "--name", "asker", "--url", origin + path);
  const client = new Client({ name: "test", version: "1.0.0" }, { capabilities: { sampling: {}, elicitation: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, () => ({
    model: "tiny",
    role: "assistant",
    content: { type: "text", text: "Hello" },
  }));
  client.setRequestHandler(ElicitRequestSchema, () => ({ action: "decline" }));
  onTestFinished(() => client.close());
  await client.connect(new Transport(new URL(proxy.url)));

  expect((await client.listTools()).tools).toHaveLength(2);
  expect(await client.callTool({ name: "ask" })).toEqual(text("tiny decline"));
  const giveUp = new AbortController();
  const onprogress = () => giveUp.abort("progress came");
  await expect(client.callTool({ name: "wait" }, undefined, { signal: giveUp.signal, onprogress })).rejects.toThrow(
    "progress came",
  );
  await expect.poll(() => seen.cancelled).toBe(true);
  await client.close();
  await proxy.stop();

  const calls: { method: string; status: string }[] = home.json("calls");
  expect(calls.map((call) => `${call.method} ${call.status}`)).toEqual([
    "initialize ok",
    "tools/list ok",
    "tools/call ok",
    "sampling/createMessage ok",
    "elicitation/create ok",
    "tools/call cancelled",
  ]);
  const findings: { severity: string }[] = home.json("check").findings;
  expect(findings.filter((finding) => finding.severity !== "info")).toEqual([]);
  expect(home.json("diff", "asker", "asker").summary).toMatchObject({ changed: 0, unchanged: 2 });
});

test("the viewer opens on a call that failed over HTTP", async () => {
  const home = new Home();
  const http = createServer((_, response) => response.writeHead(503).end("Down for repairs")).listen(0, "127.0.0.1");
  await once(http, "listening");
  onTestFinished(() => http.close().closeAllConnections());
  const proxy = await listen(home, "--url", `http://127.0.0.1:${(http.address() as AddressInfo).port}/mcp`);
  const client = new Client({ name: "test", version: "1.0.0" });
  await expect(client.connect(new StreamableHTTPClientTransport(new URL(proxy.url)))).rejects.toThrow("repairs");
  await proxy.stop();

  const page = await openWindow(home);
  const { detail, grid } = viewer(page);
  await textOf(detail).toContain("HTTP status 503");
  await textOf(grid).toMatch(/HTTP body[\s\S]*Down for repairs/);
  await look(page, "remote-failure");
  expect(home.run("launch").stderr).toContain("its server is at http://127.0.0.1");
});
