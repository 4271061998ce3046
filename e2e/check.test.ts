import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { InMemoryTaskStore } from "@modelcontextprotocol/sdk/experimental/tasks/stores/in-memory.js";
import {
  CreateMessageRequestSchema,
  ElicitRequestSchema,
  ListRootsRequestSchema,
} from "@modelcontextprotocol/sdk/types.js";
import { expect, onTestFinished, test } from "vitest";
import { go } from "./support/go";
import { type Entry, everything, Home, root } from "./support/home";

type Arguments = Record<string, Record<string, unknown>>;

interface Report {
  findings: { rule: string; severity: string; tool: string; message: string }[];
  skipped: { rule: string }[];
}

/**
 * Checks a server's session once it has ended, with every client's limits unless it names its own.
 * There must be no error. Returns the warnings, apart from slowness, which is real on a busy machine.
 */
async function warnings(home: Home, name: string, judged: string[]): Promise<string[]> {
  await expect.poll(() => home.json("sessions").filter((session: { live: boolean }) => session.live)).toEqual([]);
  const check = home.run("check", name, "--json");
  const { findings, skipped }: Report = JSON.parse(check.stdout);
  expect(findings.filter((finding) => finding.severity === "error")).toEqual([]);
  expect(check.status).toBe(0);
  expect(skipped.filter((skip) => judged.includes(skip.rule))).toEqual([]);
  const found = findings.filter((finding) => finding.severity === "warning" && !finding.rule.startsWith("slow-"));
  return found.map((finding) => `${finding.rule} ${finding.tool || finding.message}`).sort();
}

const callRules = ["tool-schema-invalid", "tool-arguments-invalid", "structured-output-invalid", "content-invalid"];

/** Connects through a wrapped entry of no known client. */
function connect(home: Home, name: string, entry: Entry, client?: Client): Promise<Client> {
  home.configure("servers.json", { [name]: entry });
  expect(home.run("wrap", name, "--config", home.path("servers.json")).status).toBe(0);
  return home.connect(home.entry("servers.json", name), client);
}

/** Calls each tool in turn. Every tool that the server lists must be among them. */
async function callAll(client: Client, calls: Arguments) {
  const { tools } = await client.listTools();
  expect(tools.map((tool) => tool.name).sort()).toEqual(Object.keys(calls).sort());
  for (const [name, args] of Object.entries(calls)) {
    expect((await client.callTool({ name, arguments: args })).isError, name).toBeFalsy();
  }
}

/** A client that answers sampling, elicitation and roots, directly or as a task. */
function obligingClient(home: Home): Client {
  const taskStore = new InMemoryTaskStore();
  onTestFinished(() => taskStore.cleanup());
  const tasks = { requests: { sampling: { createMessage: {} }, elicitation: { create: {} } } };
  const capabilities = { sampling: {}, elicitation: { form: {}, url: {} }, roots: { listChanged: true }, tasks };
  const client = new Client({ name: "test-client", version: "1.0.0" }, { capabilities, taskStore });
  const answers = [
    [CreateMessageRequestSchema, { role: "assistant", model: "none", content: { type: "text", text: "Hello." } }],
    [ElicitRequestSchema, { action: "decline" }],
  ] as const;
  for (const [schema, answer] of answers) {
    client.setRequestHandler(schema, async (request, extra) => {
      if (!request.params.task || !extra.taskStore) return answer;
      const task = { ...(await extra.taskStore.createTask({ ttl: 60_000 })) };
      await taskStore.storeTaskResult(task.taskId, "completed", answer);
      return { task };
    });
  }
  client.setRequestHandler(ListRootsRequestSchema, () => ({ roots: [{ uri: pathToFileURL(home.dir).href }] }));
  return client;
}

test("server-everything passes with all that it offers in use", async () => {
  const home = new Home();
  const client = await connect(home, "everything", everything, obligingClient(home));
  const calls: Arguments = {
    echo: { message: "hello" },
    "get-annotated-message": { messageType: "success", includeImage: true },
    "get-resource-reference": { resourceType: "Blob" },
    "get-structured-content": { location: "Chicago" },
    "get-sum": { a: 1, b: 2.5 },
    "gzip-file-as-resource": { data: "data:text/plain,hello", outputType: "resource" },
    "simulate-research-query": { topic: "tea", ambiguous: true },
    "trigger-long-running-operation": { duration: 0.2, steps: 4 },
    "trigger-sampling-request": { prompt: "Say hello." },
    "trigger-sampling-request-async": { prompt: "Say hello." },
    "trigger-url-elicitation": { url: "http://127.0.0.1/consent" },
  };
  // The tools that need the client's help are added after the handshake.
  const names = async () => (await client.listTools()).tools.map((tool) => tool.name);
  await expect.poll(names).toEqual(expect.arrayContaining(Object.keys(calls)));

  await client.setLoggingLevel("debug");
  const { resources } = await client.listResources();
  await client.subscribeResource({ uri: resources[0].uri });
  await Promise.all(
    (await names()).map(async (name) => {
      const params = { name, arguments: calls[name] };
      const options = { onprogress: () => {} };
      let last: unknown;
      for await (last of client.experimental.tasks.callToolStream(params, undefined, options));
      expect(last, name).toMatchObject({ type: "result", result: expect.not.objectContaining({ isError: true }) });
    }),
  );
  for (const name of ["toggle-simulated-logging", "toggle-subscriber-updates"]) await client.callTool({ name });
  await client.unsubscribeResource({ uri: resources[0].uri });

  await client.listResourceTemplates();
  const uris = [...resources.map(({ uri }) => uri), "demo://resource/dynamic/text/1", "demo://resource/dynamic/blob/1"];
  for (const uri of uris) await client.readResource({ uri });
  const values = { city: "Oslo", department: "Sales", name: "any", resourceType: "Text", resourceId: "1" };
  for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name, arguments: values });
  const argument = { name: "department", value: "S" };
  await client.complete({ ref: { type: "ref/prompt", name: "completable-prompt" }, argument });
  await client.sendRootsListChanged();

  const abort = new AbortController();
  const long = { name: "trigger-long-running-operation", arguments: { duration: 60, steps: 300 } };
  await expect(
    client.callTool(long, undefined, { signal: abort.signal, onprogress: () => abort.abort() }),
  ).rejects.toThrow();
  await client.ping();
  await client.close();

  expect(await warnings(home, "everything", callRules)).toEqual([]);
  const seen = home.json("calls", "everything");
  expect(seen).toContainEqual(expect.objectContaining({ name: long.name, status: "cancelled" }));
  for (const method of ["sampling/createMessage", "elicitation/create", "roots/list"]) {
    expect(seen).toContainEqual(expect.objectContaining({ method, status: "ok" }));
  }
});

test("server-filesystem passes", async () => {
  const home = new Home();
  const path = home.write("vault/note.md", "tea\n");
  const vault = { path: home.path("vault") };
  const client = await connect(home, "files", { command: "mcp-server-filesystem", args: [vault.path] });
  await callAll(client, {
    read_file: { path },
    read_text_file: { path, head: 1 },
    read_media_file: { path: home.write("vault/dot.png", "not much of a picture") },
    read_multiple_files: { paths: [path] },
    write_file: { path, content: "coffee\n" },
    edit_file: { path, edits: [{ oldText: "coffee", newText: "cocoa" }] },
    create_directory: { path: home.path("vault/old") },
    list_directory: vault,
    list_directory_with_sizes: vault,
    directory_tree: vault,
    search_files: { ...vault, pattern: "*.md" },
    get_file_info: { path },
    move_file: { source: path, destination: home.path("vault/old/note.md") },
    list_allowed_directories: {},
  });
  await client.close();
  expect(await warnings(home, "files", callRules)).toEqual([]);
});

test("server-memory passes, and a wrong call to it is blamed on the client", async () => {
  const home = new Home();
  const entry = { command: "mcp-server-memory", env: { MEMORY_FILE_PATH: home.path("memory.jsonl") } };
  const client = await connect(home, "memory", entry);
  const relations = [{ from: "tea", to: "tea", relationType: "is" }];
  await callAll(client, {
    create_entities: { entities: [{ name: "tea", entityType: "drink", observations: ["hot"] }] },
    create_relations: { relations },
    add_observations: { observations: [{ entityName: "tea", contents: ["green"] }] },
    read_graph: {},
    search_nodes: { query: "tea" },
    open_nodes: { names: ["tea"] },
    delete_observations: { deletions: [{ entityName: "tea", observations: ["hot"] }] },
    delete_relations: { relations },
    delete_entities: { entityNames: ["tea"] },
  });
  await client.callTool({ name: "open_nodes", arguments: { names: "tea" } });
  await client.close();
  expect(await warnings(home, "memory", callRules)).toEqual([
    "call-failed open_nodes",
    "tool-arguments-invalid open_nodes",
  ]);
});

/** Builds the Go SDK's example servers, and returns their entries. */
function goExamples(...names: string[]): Record<string, Entry> {
  const packages = names.map((name) => `github.com/modelcontextprotocol/go-sdk/examples/server/${name}`);
  const folder = join(root, "build/tools/go-examples"); // they are kept, so that they are linked once
  go("build", "-o", `${folder}/`, ...packages);
  return Object.fromEntries(names.map((name) => [`go-${name}`, { command: join(folder, name) }]));
}

test("a Go server passes with the TypeScript client", async () => {
  const home = new Home();
  const client = await connect(home, "hello", goExamples("hello")["go-hello"]);
  await callAll(client, { greet: { name: "you" } });
  await client.close();
  expect(await warnings(home, "hello", ["tool-arguments-invalid", "content-invalid"])).toEqual([]);
});

test("Claude Code's sessions with real servers pass", async () => {
  const home = new Home();
  const mcpServers = {
    everything,
    files: { command: "mcp-server-filesystem", args: [home.dir] },
    memory: { command: "mcp-server-memory", env: { MEMORY_FILE_PATH: home.path("memory.jsonl") } },
    ...goExamples("hello", "memory"),
  };
  const projects = { [home.dir]: { hasTrustDialogAccepted: true } };
  home.write(".claude.json", JSON.stringify({ mcpServers, projects }));
  expect(home.run("wrap", "--all").status).toBe(0);
  expect(home.claude("mcp", "list").match(/✔ Connected/g)).toHaveLength(Object.keys(mcpServers).length);
  for (const name of Object.keys(mcpServers)) {
    // The two memory servers have the same nine tools.
    const shared = name.endsWith("memory") ? Array(9).fill(expect.stringMatching(/^tool-name-shared /)) : [];
    expect(await warnings(home, name, ["tool-schema-invalid", "description-too-long"]), name).toEqual(shared);
  }
});
