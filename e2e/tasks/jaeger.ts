import { spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { expect, onTestFinished, test } from "vitest";
import { everything, Home, root } from "../support/home";
import { use } from "../support/viewer";

interface Span {
  traceID: string;
  operationName: string;
  references: { spanID: string }[];
  tags: { key: string; value: unknown }[];
}

async function freePorts(): Promise<string[]> {
  const servers = [createServer().listen(0, "127.0.0.1"), createServer().listen(0, "127.0.0.1")];
  await Promise.all(servers.map((server) => once(server, "listening")));
  const ports = servers.map((server) => String((server.address() as AddressInfo).port));
  await Promise.all(servers.map((server) => once(server.close(), "close")));
  return ports;
}

test("Jaeger takes an export, and returns its spans", async () => {
  const home = new Home();
  const [traceID, parent] = ["5a1e0c7d9b3f4e62a8d1c0b7f6e54321", "1b2c3d4e5f607182"];
  const client = await home.record("everything", everything);
  const _meta = { traceparent: `00-${traceID}-${parent}-01` };
  await client.callTool({ name: "echo", arguments: { message: "Grüße" }, _meta });
  await use(client, "get-sum", { a: 1, b: "two" });
  for (let i = 0; i < 600; i++) await client.ping(); // more than one batch
  await client.close();

  const [OTLP_PORT, QUERY_PORT] = await freePorts();
  const jaeger = spawn(process.env.JAEGER as string, ["--config", join(root, "tools/jaeger/config.yaml")], {
    env: { ...home.env, OTLP_PORT, QUERY_PORT, OTEL_TRACES_SAMPLER: "always_off" },
    cwd: home.dir,
  });
  onTestFinished(() => void jaeger.kill());
  let log = "";
  jaeger.stderr.on("data", (text) => (log += text));
  await expect.poll(() => log).toContain("Everything is ready");

  const sent = home.run("export", "everything", "--endpoint", `http://127.0.0.1:${OTLP_PORT}`, "--payloads");
  expect(sent.stderr).toContain("Sent 603 spans");
  const reply = await fetch(`http://127.0.0.1:${QUERY_PORT}/api/traces?service=everything&limit=1000`);
  const spans = ((await reply.json()) as { data: { spans: Span[] }[] }).data.flatMap(({ spans }) => spans);
  expect(spans).toHaveLength(603);
  const named = (name: string) => spans.find(({ operationName }) => operationName === name) as Span;
  const tags = (name: string) => Object.fromEntries(named(name).tags.map(({ key, value }) => [key, value]));
  expect(named("tools/call echo")).toMatchObject({ traceID, references: [{ spanID: parent }] });
  expect(tags("tools/call echo")).toMatchObject({
    "mcp.method.name": "tools/call",
    "gen_ai.tool.name": "echo",
    "gen_ai.tool.call.arguments": '{"message":"Grüße"}',
    "span.kind": "server",
  });
  expect(tags("tools/call get-sum")).toMatchObject({ error: true, "error.type": "tool_error" });

  const mistaken = home.run("export", "everything", "--endpoint", `http://127.0.0.1:${QUERY_PORT}`);
  expect(mistaken.status).toBe(2);
  expect(mistaken.stderr).toContain("4318");
});
