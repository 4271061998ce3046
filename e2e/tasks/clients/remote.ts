import { execFileSync } from "node:child_process";
import { once } from "node:events";
import { createServer, type IncomingMessage, type Server, type ServerResponse } from "node:http";
import { createServer as createSecureServer } from "node:https";
import type { AddressInfo } from "node:net";
import { json } from "node:stream/consumers";
import { onTestFinished } from "vitest";
import type { Home } from "../../support/home";

/** A remote server that notes the headers which an entry has it sent. It is also an HTTP proxy for itself, under any name. */
export class Remote {
  url = "";
  secureUrl = "";
  certificate = "";
  private seen = new Set<string>();

  async start(home: Home): Promise<this> {
    const subject = ["-subj", "/CN=test", "-nodes", "-newkey", "ec", "-pkeyopt", "ec_paramgen_curve:prime256v1"];
    const openssl = (...args: string[]) =>
      execFileSync("openssl", ["req", "-x509", ...subject, ...args], { cwd: home.dir, stdio: "ignore" });
    openssl("-keyout", "ca.key", "-out", "ca.pem");
    const leaf = [
      "-subj",
      "/CN=127.0.0.1",
      "-addext",
      "subjectAltName=IP:127.0.0.1",
      "-addext",
      "basicConstraints=CA:FALSE",
    ];
    openssl("-keyout", "own.key", "-out", "own.pem", "-CA", "ca.pem", "-CAkey", "ca.key", ...leaf);
    this.certificate = home.path("ca.pem");

    const plain = createServer(this.answer);
    plain.on("connect", (_, socket) => {
      socket.write("HTTP/1.1 200 Connected\r\n\r\n");
      plain.emit("connection", socket);
    });
    const secure = createSecureServer({ key: home.read("own.key"), cert: home.read("own.pem") }, this.answer);
    this.url = `http://127.0.0.1:${await listen(plain)}/mcp`;
    this.secureUrl = `https://127.0.0.1:${await listen(secure)}/mcp`;
    return this;
  }

  /** Returns the headers since the last call. An empty one is as good as none. */
  headers(): string[] {
    const seen = [...this.seen].sort();
    this.seen.clear();
    return seen;
  }

  private answer = async (request: IncomingMessage, response: ServerResponse) => {
    if (request.method !== "POST" || !request.url?.includes("/mcp")) return void response.writeHead(405).end();
    for (const name of ["authorization", "x-key"]) {
      if (request.headers[name]) this.seen.add(`${name}: ${request.headers[name]}`);
    }
    const { id, method, params } = (await json(request)) as {
      id?: unknown;
      method: string;
      params: { protocolVersion: string };
    };
    if (id === undefined) return void response.writeHead(202).end();
    const serverInfo = { name: "docs", version: "1" };
    const results: Record<string, object> = {
      initialize: { protocolVersion: params?.protocolVersion, capabilities: { tools: {} }, serverInfo },
      "tools/list": { tools: [{ name: "search", inputSchema: { type: "object" } }] },
      ping: {},
    };
    const outcome = results[method]
      ? { result: results[method] }
      : { error: { code: -32601, message: "no such method" } };
    response
      .writeHead(200, { "Content-Type": "application/json" })
      .end(JSON.stringify({ jsonrpc: "2.0", id, ...outcome }));
  };
}

async function listen(server: Server): Promise<number> {
  await once(server.listen(0, "127.0.0.1"), "listening");
  onTestFinished(() => void server.close().closeAllConnections());
  return (server.address() as AddressInfo).port;
}
