import { spawn } from "node:child_process";
import { once } from "node:events";
import { dirname, join } from "node:path";
import { stripVTControlCharacters } from "node:util";
import { type Home, root } from "../../support/home";

const installed = join(root, "build/tools/clients/node_modules");

export type Variables = Record<string, string>;

/** Messages for a program's stdin, which stays open until its output shows the last reply. */
interface Conversation {
  send: object[];
  until: RegExp;
}

/** Runs an installed client offline, as from a terminal that has node, and returns all that it prints. */
export async function run(home: Home, [client, ...words]: string[], env: Variables = {}, talk?: Conversation) {
  const PATH = `${dirname(process.execPath)}:${home.env.PATH}`;
  const { program, args, options } = home.offline([join(installed, client), ...words], { PATH, ...env });
  const child = spawn(program, args, options);
  let output = "";
  for (const stream of [child.stdout, child.stderr]) {
    stream.setEncoding("utf8").on("data", (text) => {
      output += text;
      if (talk?.until.test(output)) child.stdin.end();
    });
  }
  if (talk) child.stdin.write(talk.send.map((message) => `${JSON.stringify(message)}\n`).join(""));
  else child.stdin.end();
  await once(child, "close");
  return stripVTControlCharacters(output);
}

/** A real client, and its one server, which is named "notes". */
export interface Driver {
  id: string;
  config: string;
  /** Configures the server, with the client's own command if it has one. */
  add(home: Home, command: string[]): Promise<unknown>;
  /** Has the client start its servers, and returns its report. They all exit 0 whatever happens. */
  status(home: Home, env?: Variables): Promise<string>;
  connected: RegExp;
  failed: RegExp;
  placeholder?(variable: string): string;
}

const claudeProgram = `@anthropic-ai/claude-code-linux-${process.arch}/claude`;

export const claudeCode: Driver = {
  id: "claude-code",
  config: ".claude.json",
  add(home, command) {
    home.write(this.config, JSON.stringify({ projects: { [home.dir]: { hasTrustDialogAccepted: true } } }));
    return run(home, [claudeProgram, "mcp", "add", "-s", "user", "notes", "--", ...command]);
  },
  status: (home, env) => run(home, [claudeProgram, "mcp", "list"], env),
  connected: /✔ Connected/,
  failed: /Failed to connect/,
  placeholder: (variable) => `\${${variable}}`,
};

const opencodeProgram = `opencode-linux-${process.arch}/bin/opencode`;

export const opencode: Driver = {
  id: "opencode",
  config: ".config/opencode/opencode.json",
  async add(home, command) {
    home.write(this.config, JSON.stringify({ mcp: { notes: { type: "local", command } } }, null, 2));
    await run(home, [opencodeProgram, "debug", "config"]); // it adds $schema when it first loads a file
  },
  status: (home, env) => run(home, [opencodeProgram, "mcp", "list"], env),
  connected: /✓ notes connected/,
  failed: /✗ notes failed/,
  placeholder: (variable) => `{env:${variable}}`,
};

export const gemini: Driver = {
  id: "gemini",
  config: ".gemini/settings.json",
  add: (home, command) => run(home, [".bin/gemini", "mcp", "add", "-s", "user", "notes", ...command]),
  status: (home, env) => run(home, [".bin/gemini", "mcp", "list"], { GEMINI_CLI_TRUST_WORKSPACE: "true", ...env }),
  connected: /\(stdio\) - Connected/,
  failed: /\(stdio\) - Disconnected/,
  placeholder: (variable) => `$${variable}`,
};

export const codex: Driver = {
  id: "codex",
  config: ".codex/config.toml",
  add: (home, command) => run(home, [".bin/codex", "mcp", "add", "notes", "--", ...command]),
  // `codex mcp list` starts no server.
  status: (home, env) =>
    run(home, [".bin/codex", "app-server"], env, {
      send: [
        { id: 1, method: "initialize", params: { clientInfo: { name: "test", version: "0" } } },
        { method: "initialized" },
        { id: 2, method: "mcpServerStatus/list", params: {} },
      ],
      until: /"id":2[,}].*\n/,
    }),
  connected: /"serverInfo":\{.*"toolsError":null/,
  failed: /MCP startup failed/,
};
