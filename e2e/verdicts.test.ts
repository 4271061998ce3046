import { spawnSync } from "node:child_process";
import { mkdirSync, rmSync } from "node:fs";
import { join } from "node:path";
import { expect, test } from "vitest";
import { Home, modules, sightglass } from "./support/home";

const month = ((31 * 24 + 5) * 3600 + 437) * 1000;
const chromium = spawnSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).stdout.trim();

interface Real {
  args: string[];
  calls: [string, Record<string, unknown>?][];
}

/** Each server keeps its state in the folder `state`, which is emptied before every start. */
const servers: Record<string, (state: string) => Real> = {
  everything: () => ({
    args: [join(modules, ".bin/mcp-server-everything"), "stdio"],
    calls: [
      ["echo", { message: "Your flight leaves on 2031-06-01T14:00:00Z" }],
      ["get-resource-reference", { resourceType: "Text" }],
      ["get-resource-reference", { resourceType: "Blob" }],
      ["get-structured-content", { location: "Chicago" }],
      ["get-tiny-image"],
    ],
  }),
  filesystem: (state) => ({
    args: [join(modules, ".bin/mcp-server-filesystem"), state],
    calls: [
      ["write_file", { path: `${state}/note.md`, content: "due 2031-06-01 14:00" }],
      ["get_file_info", { path: `${state}/note.md` }],
      ["read_text_file", { path: `${state}/note.md` }],
      ["read_text_file", { path: "/outside.md" }],
      ["directory_tree", { path: state }],
    ],
  }),
  memory: () => ({
    args: [join(modules, ".bin/mcp-server-memory")],
    calls: [
      ["create_entities", { entities: [{ name: "Sam", entityType: "guest", observations: ["arrives 2031-06-01"] }] }],
      ["read_graph"],
    ],
  }),
  playwright: (state) => ({
    args: [
      join(modules, "playwright-core/lib/entry/mcp.js"),
      ...["--headless", "--isolated", "--no-sandbox", "--executable-path", chromium, "--output-dir", state],
    ],
    calls: [
      ["browser_navigate", { url: "data:text/html,<title>Shop</title><h1>Tea</h1><script>console.log(1)</script>" }],
      ["browser_snapshot"],
      ["browser_take_screenshot"],
      ["browser_close"],
    ],
  }),
};

test.for(Object.keys(servers))("%s passes diff and verify, also if it was recorded a month ago", async (name) => {
  const home = new Home();
  const state = home.path("state");
  const { args, calls } = (servers[name] as (state: string) => Real)(state);
  const fresh = (earlier: number) => {
    rmSync(state, { recursive: true, force: true });
    mkdirSync(state);
    const shim = earlier ? ["--import", join(import.meta.dirname, "support/earlier.mjs")] : [];
    const env = { EARLIER_MS: `${earlier}`, MEMORY_FILE_PATH: `${state}/memory.jsonl`, TZ: "Asia/Kolkata" };
    const offline = home.offline([process.execPath, ...shim, ...args], { ...env, PATH: "/usr/bin:/bin" });
    return ["--", "env", "-C", home.dir, `PATH=${offline.options.env.PATH}`, offline.program, ...offline.args];
  };

  for (const [file, earlier] of [
    ["old", month],
    ["new", 0],
  ] as const) {
    const run = ["run", "--name", name, "--out", home.path(`${file}.jsonl`), ...fresh(earlier)];
    const client = await home.connect({ command: sightglass, args: run });
    await client.listTools();
    for (const [tool, given] of calls) {
      const { isError } = await client.callTool({ name: tool, arguments: given ?? {} });
      expect(Boolean(isError), tool).toBe(given?.path === "/outside.md");
    }
    await client.close();
    await expect.poll(() => home.read(`${file}.jsonl`)).toContain('"type":"end"');
    // The first time in each line is the record's own.
    const back = (time: string) => new Date(Date.parse(time) - earlier).toISOString();
    home.write(`${file}.jsonl`, home.read(`${file}.jsonl`).replace(/(?<=^.{0,60}"time":")[^"]+/gm, back));
    expect(home.run("snapshot", `${file}.jsonl`, "-o", `${file}.yaml`).status).toBe(0);
    const verified = home.run("verify", `${file}.yaml`, "--mode", "strict", ...fresh(0));
    expect(verified.stdout + verified.stderr).toContain("1 passed, 0 failed");
  }
  expect(home.run("diff", "old.jsonl", "new.jsonl").stdout).toMatch(/^No differences/m);
  const blamed = home
    .json("check", "new.jsonl")
    .findings.filter(({ rule }: { rule: string }) => rule === "call-failed");
  expect(blamed.map(({ fault }: { fault: string }) => fault)).toEqual(name === "filesystem" ? ["unknown"] : []);
});
