import { rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { cursorConfig, Home, modules, sightglass } from "./support/home";
import { runtime } from "./support/runtime";

interface Report {
  cause?: string;
  summary: { unchanged: number; ignored: number };
  calls: { status: string; name: string; changes: { path: string }[] }[];
  definitions: { status: string; name: string; changes: { path: string }[]; breaking: string[] }[];
  facts: { name: string; counts: boolean }[];
  findings: { rule: string; counts: boolean }[];
}

const ended = (home: Home) =>
  expect.poll(() => home.json("sessions").filter((session: { live: boolean }) => session.live)).toEqual([]);

/** Runs the server, and replaces a text in each line that it writes. */
const editor = `
import { spawn } from "node:child_process";
import { createInterface } from "node:readline";
const [server, from, to] = process.argv.slice(2);
const child = spawn(process.execPath, [server, "stdio"], { stdio: ["inherit", "pipe", "inherit"] });
process.on("SIGTERM", () => child.kill());
createInterface({ input: child.stdout }).on("line", (line) => console.log(from ? line.replace(new RegExp(from), to) : line));
`;

interface Plant {
  edit?: [string, string];
  topic?: string;
  inserted?: boolean;
}

/** Uses all that server-everything offers, apart from the tool that fetches a URL. */
async function script(home: Home, name: string, { edit, topic = "success", inserted }: Plant = {}) {
  const server = [process.execPath, home.path("editor.mjs"), join(modules, ".bin/mcp-server-everything")];
  const args = ["run", "--name", name, "--", ...server, ...(edit ?? [])];
  const client = await home.connect({ command: sightglass, args });
  const calls: Record<string, Record<string, unknown>> = {
    echo: { message: "hello" },
    "get-annotated-message": { messageType: "success", includeImage: true },
    "get-resource-reference": { resourceType: "Blob" },
    "get-structured-content": { location: "Chicago" },
    "get-sum": { a: 1, b: 2.5 },
    "simulate-research-query": { topic: "tea" },
    "trigger-long-running-operation": { duration: 0.2, steps: 2 },
  };
  const names = async () => (await client.listTools()).tools.map((tool) => tool.name);
  await expect.poll(names).toContain("simulate-research-query");
  for (const name of (await names()).filter((name) => name !== "gzip-file-as-resource")) {
    let last: unknown;
    for await (last of client.experimental.tasks.callToolStream({ name, arguments: calls[name] }));
    expect(last, name).toMatchObject({ type: "result", result: expect.not.objectContaining({ isError: true }) });
    if (name.startsWith("toggle-")) await client.callTool({ name });
  }
  if (inserted) await client.callTool({ name: "echo", arguments: { message: "one more" } });
  await client.callTool({ name: "get-tiny-image", arguments: { topic } });

  await client.listResourceTemplates();
  const { resources } = await client.listResources();
  const uris = [...resources.map(({ uri }) => uri), "demo://resource/dynamic/text/1", "demo://resource/dynamic/blob/1"];
  if (name === "again") uris.reverse();
  await Promise.all(uris.map((uri) => client.readResource({ uri })));
  const values = { city: "Oslo", department: "Sales", name: "any", resourceType: "Text", resourceId: "1" };
  for (const { name } of (await client.listPrompts()).prompts) await client.getPrompt({ name, arguments: values });
  await client.close();
}

/** Everything that makes two sessions differ. */
function differences({ calls, definitions, facts, findings }: Report): string[] {
  return [
    ...[...calls, ...definitions]
      .filter(({ status }) => status !== "unchanged")
      .map(({ status, name, changes }) => [status, name, ...changes.map(({ path }) => path)].join(" ")),
    ...facts.filter(({ counts }) => counts).map(({ name }) => name),
    ...findings.filter(({ counts }) => counts).map(({ rule }) => rule),
  ];
}

test("two runs of server-everything are the same, and each planted change shows alone", async () => {
  const home = new Home();
  home.write("editor.mjs", editor);
  const planted: Record<string, [Plant, string]> = {
    value: [{ edit: ["is 3\\.5", "is 9999"] }, "changed get-sum result.content[0].text"],
    argument: [{ topic: "other" }, "changed get-tiny-image arguments.topic"],
    call: [{ inserted: true }, "added echo"],
    tool: [{ edit: ['\\{"name":"gzip-file-as-resource".*?(?=\\{"name":")', ""] }, "removed gzip-file-as-resource"],
    schema: [
      { edit: ['("message":\\{"type":"string")', '$1,"maxLength":80'] },
      "changed echo tools.echo.inputSchema.properties.message.maxLength",
    ],
  };
  await script(home, "first");
  await Promise.all([
    script(home, "again"),
    ...Object.entries(planted).map(([name, [plant]]) => script(home, name, plant)),
  ]);
  await ended(home);

  const same: Report = home.json("diff", "first", "again");
  expect(differences(same)).toEqual([]);
  expect(same.summary.unchanged).toBeGreaterThan(25);
  expect(same.summary.ignored).toBeGreaterThan(0);
  expect(home.run("diff", "first", "again").status).toBe(0);
  expect(home.run("diff", "first", "again", "--mode", "structural").status).toBe(0);
  expect(home.run("diff", "first", "again", "--mode", "strict").status).toBe(1);
  for (const [name, [, change]] of Object.entries(planted)) {
    expect(differences(home.json("diff", "first", name)), name).toEqual([change]);
    expect(home.run("diff", "first", name).status, name).toBe(1);
  }
}, 120_000);

test("--last-good says that the client now runs Node 14", async ({ skip }) => {
  const [node22, node14] = [runtime("node-new", skip), runtime("node-old", skip)];
  const home = new Home();
  home.write(".profile", `export PATH="${node22}:${node14}:$PATH"\n`);
  const args = ["run", "--name", "shop", "--", join(modules, ".bin/mcp-server-filesystem"), home.dir];
  const start = (PATH: string) => home.connect({ command: sightglass, args, env: { PATH } });
  await (await start(node22)).close();
  await expect(start(node14)).rejects.toThrow("Connection closed");
  await ended(home);

  const { stdout, status } = home.run("diff", "--last-good", "shop");
  expect(stdout.split("\n")[0]).toBe(
    "Since it last worked, the client now runs Node 14, not Node 22. " +
      "The server uses something that this version of Node does not have. " +
      "Install a current Node, and put its folder first on the server's PATH.",
  );
  expect(status).toBe(1);
});

test("--last-good says when nothing relevant changed", async () => {
  const home = new Home();
  const path = home.path("vault/note.md");
  home.write("vault/note.md", "tea");
  const entry = { command: "mcp-server-filesystem", args: [home.path("vault")] };
  const client = await home.record("files", entry);
  await client.callTool({ name: "read_text_file", arguments: { path } });
  await client.close();
  rmSync(path);
  const later = await home.connect(home.entry(cursorConfig, "files"));
  expect((await later.callTool({ name: "read_text_file", arguments: { path } })).isError).toBe(true);
  await later.close();
  await ended(home);

  const report: Report = home.json("diff", "--last-good", "files");
  expect(report.cause).toMatch(/^Nothing relevant changed: /);
  expect(differences(report)).toEqual(["changed read_text_file status error"]);
});
