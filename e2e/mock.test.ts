import { spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StreamableHTTPClientTransport } from "@modelcontextprotocol/sdk/client/streamableHttp.js";
import type { Transport } from "@modelcontextprotocol/sdk/shared/transport.js";
import { CreateMessageRequestSchema, ElicitRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { cursorConfig, everything, Home, sightglass } from "./support/home";
import { look, openWindow, text } from "./support/window";

/** Connects a client, and returns all that it is told and asked. */
async function transcript(connect: (client: Client) => Promise<unknown>, backwards = false) {
  const heard: Record<string, unknown> = {};
  const client = new Client({ name: "test", version: "1" }, { capabilities: { sampling: {}, elicitation: {} } });
  client.setRequestHandler(CreateMessageRequestSchema, ({ params }) => {
    heard.sampling = params;
    return { role: "assistant", model: "test", content: { type: "text", text: "Paris" } };
  });
  client.setRequestHandler(ElicitRequestSchema, ({ params }) => {
    heard.elicitation = params;
    return { action: "accept", content: { name: "Quartz" } };
  });
  await connect(client);
  await expect.poll(async () => JSON.stringify(await client.listTools())).toContain("trigger-sampling-request");
  const call = (name: string, args = {}) => client.callTool({ name, arguments: args });
  const steps = Object.entries({
    server: async () => [client.getServerVersion(), client.getServerCapabilities(), client.getInstructions()],
    tools: () => client.listTools(),
    resources: () => client.listResources(),
    resource: () => client.readResource({ uri: "demo://resource/dynamic/blob/1" }),
    missing: () => client.readResource({ uri: "demo://nothing" }).catch(String),
    prompt: () => client.getPrompt({ name: "args-prompt", arguments: { city: "Zürich" } }),
    sum: () => call("get-sum", backwards ? { b: 2, a: 1 } : { a: 1, b: 2 }),
    failure: () => call("get-sum", { a: "one" }),
    image: () => call("get-tiny-image"),
    sampled: () => call("trigger-sampling-request", { prompt: "Capital?" }),
    elicited: () => call("trigger-elicitation-request"),
  });
  for (const [name, step] of backwards ? steps.reverse() : steps) heard[name] = await step();
  await client.close();
  return heard;
}

test("a real client gets the same answers from a mock as from server-everything", async () => {
  const home = new Home();
  const real = await transcript((client) => home.record("everything", everything, client));
  expect(JSON.stringify(real)).toMatch(/image\/png.*Capital\?.*Quartz/);

  const mock = { command: sightglass, args: ["mock", "everything"] };
  expect(await transcript((client) => home.connect(mock, client), true)).toEqual(real);

  const listener = spawn(sightglass, [...mock.args, "--listen", "0"], { env: home.env, cwd: home.dir });
  onTestFinished(() => void listener.kill());
  const [line] = await once(createInterface(listener.stderr), "line");
  const transport = new StreamableHTTPClientTransport(new URL(line.split(" ").pop())) as Transport;
  expect(await transcript((client) => client.connect(transport))).toEqual(real);
});

test("one click points an entry at a mock, the footer says so, and one click puts it back", async () => {
  const home = new Home();
  const image = { name: "get-tiny-image", arguments: {} };
  const real = await home.record("everything", everything);
  const picture = await real.callTool(image);
  await real.close();
  const before = home.read(cursorConfig);
  const page = await openWindow(home);
  const footer = page.getByRole("contentinfo");

  await page.getByRole("button", { name: "Servers", exact: true }).click();
  await page.getByRole("button", { name: "More for everything" }).click();
  await page.getByRole("menuitem", { name: "Mock from its last session" }).click();
  await text(page.getByRole("listitem", { name: "everything" })).toContain("to use the mock");
  await text(footer).toContain("Mock on: everything");
  await look(page, "mock-server");
  await page.getByRole("button", { name: "Put back everything" }).click();
  await text(footer).not.toContain("Mock on");
  expect(home.read(cursorConfig)).toBe(before);

  await page.getByRole("button", { name: "Open everything" }).click();
  await page.getByRole("button", { name: "More for this session" }).click();
  await page.getByRole("menuitem", { name: "Mock…" }).click();
  await page.getByRole("button", { name: "Use this mock for everything in Cursor" }).click();
  await text(page.getByRole("dialog")).toContain("to use the mock");
  await look(page, "mock-dialog");
  await page.keyboard.press("Escape");
  await text(footer).toContain("Mock on: everything");

  rmSync(home.json("sessions")[0].path);
  const mocked = await home.connect(home.entry(cursorConfig, "everything"));
  expect(await mocked.callTool(image)).toEqual(picture);
  await expect(mocked.callTool({ name: "echo" })).rejects.toThrow("nearest recorded call is tools/call get-tiny-image");
  await mocked.close();
  expect(home.json("sessions")).toMatchObject([{ name: "everything (mock)" }]);
});
