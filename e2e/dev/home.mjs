// The scratch home of `make dev`: three clients' configs, with servers that work and servers that do not.
import { mkdirSync, mkdtempSync, realpathSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";

const e2e = resolve(import.meta.dirname, "..");

export const cursorConfig = ".cursor/mcp.json";

/** Makes the home, and returns the whole environment of what runs in it. */
export function makeHome() {
  const home = realpathSync(mkdtempSync(join(tmpdir(), "sightglass-dev-")));
  const write = (name, text) => {
    mkdirSync(dirname(join(home, name)), { recursive: true });
    writeFileSync(join(home, name), text);
  };
  const configure = (name, mcpServers) => write(name, `${JSON.stringify({ mcpServers }, null, 2)}\n`);
  const node = (...args) => ({ command: process.execPath, args });
  const official = (name, ...args) => node(join(e2e, "node_modules/.bin", `mcp-server-${name}`), ...args);

  write("notes/invoices.md", "Invoice 1042 is due on Friday.\n");
  write("billing/index.js", 'require("stripe");\n');
  configure(cursorConfig, {
    everything: official("everything", "stdio"),
    memory: { ...official("memory"), env: { MEMORY_FILE_PATH: join(home, "memory.jsonl") } },
    shop: { ...node(join(e2e, "support/shop.mjs")), env: { SHOP_TOKEN: "invented-7f3k9q2m" } },
    graph: { command: "mcp-server-memory" }, // only the login shell finds it, which the doctor can repair
    billing: node(join(home, "billing/index.js")),
  });
  configure(".claude.json", {
    files: official("filesystem", join(home, "notes")),
    documents: official("filesystem", "/path/to/allowed/dir"),
  });
  write(".codex/config.toml", '[mcp_servers.weather]\ncommand = "weather-server"\n');
  write(".profile", `export PATH="${join(e2e, "node_modules/.bin")}:${dirname(process.execPath)}:$PATH"\n`);

  return {
    HOME: home,
    PATH: "/usr/bin:/bin",
    SHELL: "/bin/sh",
    LANG: "C.UTF-8",
    SIGHTGLASS_KEYRING: "off", // the keyring is outside any home
    SIGHTGLASS_DEBUG: process.env.SIGHTGLASS_DEBUG ?? "",
  };
}
