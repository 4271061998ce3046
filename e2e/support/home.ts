import { spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, realpathSync, rmSync, symlinkSync, writeFileSync } from "node:fs";
import { tmpdir } from "node:os";
import { dirname, join, resolve } from "node:path";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { StdioClientTransport, type StdioServerParameters } from "@modelcontextprotocol/sdk/client/stdio.js";
import { onTestFinished } from "vitest";

export const root = resolve(import.meta.dirname, "../..");
export const modules = join(root, "e2e/node_modules");
export const sightglass = join(root, "build/bin/sightglass");

export const cursorConfig = ".cursor/mcp.json";
export const desktopConfig = ".config/Claude/claude_desktop_config.json";

export interface Entry {
  command: string;
  args?: string[];
  env?: Record<string, string>;
}

/** Sends nothing until the server has written to stderr, so that the time of `initialize` is not that of its start. */
export class PatientTransport extends StdioClientTransport {
  constructor(server: StdioServerParameters) {
    super({ ...server, stderr: "pipe" });
  }

  override async start(): Promise<void> {
    await Promise.all([this.stderr && once(this.stderr, "data"), super.start()]);
  }
}

/**
 * A scratch home, removed when the test ends. As on a real desktop, node and the
 * official servers are on the PATH of its login shell, and not on that of its apps.
 */
export class Home {
  readonly dir: string;
  /** All that an app which the desktop starts has in its environment. */
  readonly env: { HOME: string; PATH: string; SHELL: string; LANG: string; SIGHTGLASS_KEYRING: string };
  readonly claudeCode = join(modules, `@anthropic-ai/claude-code-linux-${process.arch}/claude`);

  /** A dir that is given must not exist yet, since it is removed afterwards. */
  constructor(dir?: string) {
    if (dir) mkdirSync(dir);
    this.dir = dir ?? realpathSync(mkdtempSync(join(tmpdir(), "sightglass-")));
    const PATH = this.path(".desktop/bin");
    this.env = { HOME: this.dir, PATH, SHELL: "/bin/sh", LANG: "C.UTF-8", SIGHTGLASS_KEYRING: "off" };
    mkdirSync(this.env.PATH, { recursive: true });
    for (const tool of ["sh", "env"]) symlinkSync(`/usr/bin/${tool}`, join(this.env.PATH, tool));
    this.write(".profile", `echo Welcome back\nexport PATH="${modules}/.bin:${dirname(process.execPath)}:$PATH"\n`);
    onTestFinished(() => rmSync(this.dir, { recursive: true, force: true, maxRetries: 5 }));
  }

  path(name: string): string {
    return resolve(this.dir, name);
  }

  write(name: string, text: string, mode = 0o644): string {
    mkdirSync(dirname(this.path(name)), { recursive: true });
    writeFileSync(this.path(name), text, { mode });
    return this.path(name);
  }

  read(name: string): string {
    return readFileSync(this.path(name), "utf8");
  }

  /** Writes a config, and returns its text. */
  configure(name: string, mcpServers: Record<string, unknown>): string {
    this.write(name, `${JSON.stringify({ mcpServers }, null, 2)}\n`);
    return this.read(name);
  }

  entry(config: string, server: string): Entry {
    return JSON.parse(this.read(config)).mcpServers[server];
  }

  /** Runs the command line. */
  run(...args: string[]) {
    return spawnSync(sightglass, args, { env: this.env, cwd: this.dir, encoding: "utf8", maxBuffer: 1 << 28 });
  }

  json(...args: string[]) {
    return JSON.parse(this.run(...args, "--json").stdout);
  }

  /** Starts an entry with the official SDK's client, as a desktop app would. */
  async connect(
    entry: Entry,
    client = new Client({ name: "test-client", version: "1.0.0" }),
    Transport = StdioClientTransport,
  ): Promise<Client> {
    onTestFinished(() => client.close());
    await client.connect(new Transport({ ...entry, env: { ...this.env, ...entry.env }, cwd: "/", stderr: "ignore" }));
    return client;
  }

  /** Configures a server in Cursor, wraps it and connects to it. */
  record(name: string, entry: Entry, client?: Client, Transport?: typeof StdioClientTransport): Promise<Client> {
    let others = {};
    try {
      others = JSON.parse(this.read(cursorConfig)).mcpServers;
    } catch {}
    this.configure(cursorConfig, { ...others, [name]: entry });
    const wrapped = this.run("wrap", name, "--client", "cursor");
    if (wrapped.status !== 0) throw new Error(wrapped.stderr);
    return this.connect(this.entry(cursorConfig, name), client, Transport);
  }

  /** What to spawn so that a command runs in this home, with a clean environment and no network. */
  offline(command: string[], env: Record<string, string> = {}) {
    const variables = Object.entries({ ...this.env, ...env }).map(([name, value]) => `${name}=${value}`);
    const isolate = [process.getuid?.() === 0 ? "-n" : "-rn", "sh", "-c", 'ip link set lo up && exec "$@"', "sh"];
    const options = { env: { PATH: "/usr/sbin:/usr/bin:/sbin:/bin" }, cwd: this.dir, timeout: 90_000 };
    return { program: "unshare", args: [...isolate, "env", "-i", ...variables, ...command], options };
  }

  /** Runs Claude Code in this home, with no network. */
  claude(...words: string[]): string {
    const { program, args, options } = this.offline([this.claudeCode, ...words]);
    const result = spawnSync(program, args, { ...options, encoding: "utf8" });
    return result.stdout + result.stderr;
  }
}

export const everything: Entry = { command: "mcp-server-everything", args: ["stdio"] };

/** The server in shop.mjs. */
export function shop(env: Record<string, string> = {}): Entry {
  return { command: "node", args: [join(import.meta.dirname, "shop.mjs")], env };
}
