// biome-ignore-all lint/suspicious/noTemplateCurlyInString: these are the clients' own placeholders
import { rmSync } from "node:fs";
import { dirname } from "node:path";
import { onTestFinished } from "vitest";
import { type Home, modules } from "../../support/home";
import { claudeCode, codex, type Driver, gemini, opencode, type Variables } from "./drivers";
import type { Remote } from "./remote";

/** One kind of entry, and what is expected of it. It connects and is wrapped, unless it says otherwise. */
export interface Kind {
  entry: object;
  env?: Variables;
  files?: Record<string, object | string>;
  headers?: string[];
  refused?: true;
  /** Words from the reason why wrap leaves it alone. */
  left?: string;
}

type Kinds = Record<string, (remote: Remote, home: Home) => Kind>;

const server = `${modules}/.bin/mcp-server-memory`;
const local = { command: server, args: [] };
/** A server that starts only if a test of its environment holds. */
const onlyIf = (test: string) => ({ command: "sh", args: ["-c", `test ${test} && exec ${server}`] });
const KEY = "invented-0123456789";
const proxied = "http://docs.invalid/mcp";
const proxy = (remote: Remote) => ({ HTTP_PROXY: new URL(remote.url).origin });

/** Writes a kind's files. Those in /etc belong to this run alone, and go when the test ends. */
export function writeFiles(home: Home, kind: Kind) {
  for (const [name, content] of Object.entries(kind.files ?? {})) {
    home.write(name, typeof content === "string" ? content : JSON.stringify(content));
    if (name.startsWith("/etc/")) onTestFinished(() => rmSync(dirname(name), { recursive: true }));
  }
}

const settings = ".claude/settings.json";
const managed = "/etc/claude-code/managed-settings.json";
const ofClaudeCode: Kinds = {
  "local, with its project's folder": () => ({ entry: { ...onlyIf('-n "$CLAUDE_PROJECT_DIR"'), alwaysLoad: true } }),
  "remote, with a variable in a header": ({ url }) => ({
    entry: { type: "http", url, headers: { "X-Key": "${KEY}" } },
    env: { KEY },
    headers: [`x-key: ${KEY}`],
  }),
  "remote, with credentials that it withholds": ({ url }) => ({
    entry: { type: "http", url, headers: { "X-Key": "a${ANTHROPIC_API_KEY}${NPM_TOKEN}z", Authorization: KEY } },
    env: { ANTHROPIC_API_KEY: KEY, NPM_TOKEN: "short" },
    headers: [`authorization: ${KEY}`, "x-key: az"],
  }),
  "remote, with a helper for headers": ({ url }) => ({
    entry: { type: "http", url, headersHelper: `echo '{"X-Key":"helped"}'` },
    headers: ["x-key: helped"],
    left: "headersHelper",
  }),
  "remote, behind an HTTP proxy": (remote) => ({ entry: { type: "http", url: proxied }, env: proxy(remote) }),
  "remote, with a private certificate": ({ secureUrl, certificate }) => ({
    entry: { type: "http", url: secureUrl },
    env: { NODE_EXTRA_CA_CERTS: certificate },
  }),
  "remote, with a header and a proxy from its settings": (remote) => ({
    entry: { type: "http", url: proxied, headers: { "X-Key": "${KEY}", "X-Team": "${UNSET}" } },
    files: { [settings]: { env: { KEY, HTTPS_PROXY: proxy(remote).HTTP_PROXY } } },
    headers: [`x-key: ${KEY}`],
  }),
  "denied by its URL, less the query": ({ url }) => ({
    entry: { type: "http", url: `${url}?a=1` },
    files: { [settings]: { deniedMcpServers: [{ serverUrl: `${url}/` }] } },
    refused: true,
    left: "would bypass that rule",
  }),
  "allowed by its command": () => ({
    entry: local,
    files: { [settings]: { allowedMcpServers: [{ serverCommand: [server] }] } },
    left: "allows this server only",
  }),
  "allowed by its name": () => ({
    entry: local,
    files: { [settings]: { allowedMcpServers: [{ serverName: "notes" }] } },
  }),
  "allowed by its name, beside another's command": ({ url }) => ({
    entry: { type: "http", url },
    files: { [managed]: { allowedMcpServers: [{ serverName: "notes" }, { serverCommand: ["other"] }] } },
    left: "allows this server only",
  }),
  "denied by its command": () => ({
    entry: local,
    files: { [managed]: { deniedMcpServers: [{ serverCommand: [server] }] } },
    refused: true,
    left: "would bypass that rule",
  }),
  "denied by its URL": ({ url }) => ({
    entry: { type: "http", url },
    files: { [settings]: { deniedMcpServers: [{ serverUrl: "http://127.0.0.1:*/*" }] } },
    refused: true,
    left: "would bypass that rule",
  }),
  "beside a list that denies another": () => ({
    entry: local,
    files: { [settings]: { deniedMcpServers: [{ serverCommand: ["other"] }] } },
  }),
  "the same as a plugin's": (_, home) => ({
    entry: local,
    files: {
      "market/.claude-plugin/marketplace.json": {
        name: "market",
        owner: { name: "test" },
        plugins: [{ name: "twin", source: "./twin" }],
      },
      "market/twin/.claude-plugin/plugin.json": { name: "twin" },
      "market/twin/.mcp.json": { mcpServers: { memory: local } },
      ".claude/plugins/known_marketplaces.json": {
        market: {
          source: { source: "directory", path: home.path("market") },
          installLocation: home.path("market"),
          lastUpdated: "2026-01-01T00:00:00Z",
        },
      },
      ".claude/plugins/installed_plugins.json": {
        version: 2,
        plugins: { "twin@market": [{ scope: "user", installPath: home.path("market/twin") }] },
      },
      [settings]: { enabledPlugins: { "twin@market": true } },
    },
    left: "starts both",
  }),
};

const requirements = "/etc/codex/requirements.toml";
const ofCodex: Kinds = {
  "local, with its own limits and tools": () => ({
    entry: { ...local, startup_timeout_sec: 40, tool_timeout_sec: 90, disabled_tools: ["read_graph"] },
  }),
  "local, in need of a variable that it is not given": () => ({
    entry: onlyIf('-n "$KEY"'),
    env: { KEY },
    refused: true,
  }),
  "remote, with headers from variables": ({ url }) => ({
    entry: { url, bearer_token_env_var: "KEY", env_http_headers: { "X-Key": "OTHER" } },
    env: { KEY, OTHER: "other" },
    headers: [`authorization: Bearer ${KEY}`, "x-key: other"],
  }),
  "remote, with a header from a variable that is not set": ({ url }) => ({
    entry: { url, env_http_headers: { "X-Key": "OTHER" } },
  }),
  "remote, with a helper for headers": ({ url }) => ({
    entry: { url, http_headers_helper: `echo '{"X-Key":"helped"}'` },
    headers: ["x-key: helped"],
    left: "http_headers_helper",
  }),
  "remote, behind an HTTP proxy": (remote) => ({ entry: { url: proxied }, env: proxy(remote) }),
  "remote, behind a proxy for all": (remote) => ({
    entry: { url: proxied },
    env: { ALL_PROXY: proxy(remote).HTTP_PROXY },
  }),
  "remote, with a private certificate": ({ secureUrl, certificate }) => ({
    entry: { url: secureUrl },
    env: { CODEX_CA_CERTIFICATE: certificate },
  }),
  "remote, behind a proxy from its .env": (remote) => ({
    entry: { url: proxied },
    files: { ".codex/.env": `HTTP_PROXY=${proxy(remote).HTTP_PROXY}\n` },
  }),
  "required to have its command": () => ({
    entry: local,
    files: { [requirements]: `[mcp_servers.notes.identity]\ncommand = "${server}"\n` },
    left: "allows this server only",
  }),
  "required to have its URL": ({ url }) => ({
    entry: { url },
    files: {
      [requirements]: '[mcp_servers.notes.identity]\nurl = { match = "prefix", value = "http://127.0.0.1:" }\n',
    },
    left: "allows this server only",
  }),
  "not among those that are required": () => ({
    entry: local,
    files: { [requirements]: '[mcp_servers.other.identity]\ncommand = "other"\n' },
    refused: true,
  }),
};

const ofGemini: Kinds = {
  "local, trusted, with some tools": () => ({
    entry: { ...local, trust: true, includeTools: ["read_graph"], timeout: 40_000 },
  }),
  "local, in need of a variable that it ignores": () => ({
    entry: {
      command: "sh",
      args: ["-c", `env | grep -q ^PYTHONPATH= && exec ${server}`],
      env: { PYTHONPATH: "/srv", PATH: `${dirname(process.execPath)}:/usr/bin` },
    },
    refused: true,
  }),
  "remote, with a variable in a header": ({ url }) => ({
    entry: { httpUrl: url, headers: { "X-Key": "$API_KEY" } },
    env: { API_KEY: KEY },
    headers: [`x-key: ${KEY}`],
  }),
  "local, in need of a variable from its .env": () => ({
    entry: onlyIf('-n "$VAULT"'),
    files: { ".gemini/.env": "VAULT=a\n" },
  }),
  "remote, with a $ in its URL": ({ url }) => ({
    entry: { httpUrl: `${url}?k=\${KEY}` },
    env: { KEY: "ab$cd" },
    left: "the $ in its URL",
  }),
  "remote, with a type": ({ url }) => ({ entry: { type: "http", url, description: "The docs" } }),
  "remote, with a private certificate": ({ secureUrl, certificate }) => ({
    entry: { httpUrl: secureUrl },
    env: { NODE_EXTRA_CA_CERTS: certificate },
  }),
  "remote, with settings for a sign-in": ({ url }) => ({
    entry: { httpUrl: url, oauth: { scopes: ["read"] } },
    left: "oauth",
  }),
};

const ofOpenCode: Kinds = {
  "remote, behind a proxy for all": (remote) => ({
    entry: { type: "remote", url: proxied },
    env: { ALL_PROXY: proxy(remote).HTTP_PROXY },
  }),
  "local, with variables": () => {
    const { command, args } = onlyIf('"$SET" = a');
    return { entry: { type: "local", command: [command, ...args], environment: { SET: "a" }, timeout: 40_000 } };
  },
  "remote, with no sign-in": ({ url }) => ({
    entry: { type: "remote", url, oauth: false, headers: { "X-Key": "{env:KEY}" } },
    env: { KEY },
    headers: [`x-key: ${KEY}`],
  }),
  "remote, with settings for a sign-in": ({ url }) => ({
    entry: { type: "remote", url, oauth: { clientId: "own" } },
    left: "oauth",
  }),
  "remote, behind an HTTP proxy": (remote) => ({ entry: { type: "remote", url: proxied }, env: proxy(remote) }),
};

export const kinds: [Driver, Kinds][] = [
  [claudeCode, ofClaudeCode],
  [codex, ofCodex],
  [gemini, ofGemini],
  [opencode, ofOpenCode],
];
