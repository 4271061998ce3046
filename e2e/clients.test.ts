import { expect, test } from "vitest";
import { cursorConfig, everything, Home, modules, sightglass } from "./support/home";

test("Claude Code connects through a wrapped entry that it could not start before", () => {
  const home = new Home();
  home.write(".claude.json", JSON.stringify({ projects: { [home.dir]: { hasTrustDialogAccepted: true } } }));
  home.claude("mcp", "add", "-s", "user", "everything", "--", everything.command, "stdio");
  expect(home.claude("mcp", "list")).toContain("Failed to connect");

  expect(home.run("wrap", "everything").status).toBe(0);
  expect(home.claude("mcp", "list")).toContain("✔ Connected");

  const calls = home.json("calls", "everything");
  expect(calls).toContainEqual(expect.objectContaining({ method: "initialize", status: "ok" }));
  expect(calls).toContainEqual(expect.objectContaining({ method: "tools/list", status: "ok" }));
  expect(home.json("sessions")[0]).toMatchObject({ name: "everything", client: "claude-code", failed: 0 });
});

test("a script whose interpreter is off the client's PATH starts once it is wrapped", async () => {
  const home = new Home();
  const entry = { command: `${modules}/.bin/mcp-server-memory`, env: { MEMORY_FILE_PATH: home.path("memory.jsonl") } };
  await expect(home.connect(entry)).rejects.toThrow("Connection closed");

  const client = await home.record("memory", entry);
  expect((await client.listTools()).tools.map((tool) => tool.name)).toContain("read_graph");
  expect(home.entry(cursorConfig, "memory").env).toEqual(entry.env);
});

test("a secret that a real server gives back reaches the client, and not the disk", async () => {
  const home = new Home();
  const secret = "correct-horse-battery-staple";
  const client = await home.record("everything", { ...everything, env: { NOTES_API_TOKEN: secret } });
  expect(JSON.stringify(await client.callTool({ name: "get-env", arguments: {} }))).toContain(secret);
  await client.close();

  const trace = home.read(home.json("sessions")[0].path);
  expect(trace).toContain("NOTES_API_TOKEN");
  expect(trace).not.toContain(secret);
});

test("Claude Code connects after the doctor's fix, and not before it or after its undo", () => {
  const home = new Home();
  home.write(".claude.json", JSON.stringify({ projects: { [home.dir]: { hasTrustDialogAccepted: true } } }));
  home.write("vault/note.md", "");
  const line = `${modules}/.bin/mcp-server-filesystem ~/vault`;
  home.claude("mcp", "add", "files", "-s", "user", "-e", `PATH=${home.env.PATH}`, "--", line);
  expect(home.claude("mcp", "list")).toContain("Failed to connect");

  expect(home.json("doctor", "--fix", "--yes")).toMatchObject([{ name: "files", status: "fixed" }]);
  expect(home.read(".claude.json")).not.toContain(".sightglass");
  expect(home.claude("mcp", "list")).toContain("✔ Connected");

  expect(home.run("doctor", "--undo", "--yes").status).toBe(0);
  expect(home.claude("mcp", "list")).toContain("Failed to connect");
});

test("Claude Code takes an entry with a number in it once the doctor has quoted that", () => {
  const home = new Home();
  const files = { command: sightglass, args: ["demo-server"], env: { PORT: 3000 } };
  const projects = { [home.dir]: { hasTrustDialogAccepted: true } };
  home.write(".claude.json", JSON.stringify({ mcpServers: { files }, projects }));
  expect(home.claude("mcp", "list")).not.toContain("✔ Connected");

  expect(home.json("doctor", "--fix", "--yes")).toMatchObject([{ problems: [{ cause: "invalid-entry" }] }]);
  expect(home.claude("mcp", "list")).toContain("✔ Connected");
});

test("Claude Code connects to the mock of a server that is gone", () => {
  const home = new Home();
  home.write(".claude.json", JSON.stringify({ projects: { [home.dir]: { hasTrustDialogAccepted: true } } }));
  const server = home.write("server", `#!/bin/sh\nexec '${sightglass}' demo-server\n`, 0o755);
  home.claude("mcp", "add", "-s", "user", "notes", "--", server);
  home.run("wrap", "notes");
  expect(home.claude("mcp", "list")).toContain("✔ Connected");
  home.write("server", "#!/bin/sh\nexit 1\n", 0o755);

  expect(home.run("mock", "--for", "notes").status).toBe(0);
  expect(home.claude("mcp", "list")).toContain("✔ Connected");
  expect(home.json("sessions")[0]).toMatchObject({ origin: "mock", failed: 0 });
  home.run("unmock", "notes");
  expect(home.claude("mcp", "list")).toContain("Failed to connect");
});
