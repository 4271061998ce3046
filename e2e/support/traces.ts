import type { Home } from "./home";

/** Writes a finished session of many calls of one tool, of which one fails. */
export function longSession(home: Home, calls: number, failing: number): string {
  const began = Date.now() - 3_600_000;
  const lines: object[] = [];
  const add = (record: object) =>
    lines.push({ seq: lines.length, time: new Date(began + lines.length).toISOString(), ...record });
  const say = (from: string, body: object) => {
    const message = { jsonrpc: "2.0", ...body };
    add({ type: "message", from, size: JSON.stringify(message).length, message });
  };
  add({
    sightglass: 1,
    type: "start",
    id: "0123456789ab",
    name: "orders",
    transport: "stdio",
    capture: "full",
    launch: { argv: ["orders"] },
  });
  for (let id = 1; id <= calls; id++) {
    say("client", { id, method: "tools/call", params: { name: "lookup", arguments: { order: id } } });
    const text = id === failing ? "ENOENT: no such file" : "Fine";
    const status = id === 3217 ? "overdue" : "paid";
    say("server", {
      id,
      result: { content: [{ type: "text", text }], structuredContent: { status }, isError: id === failing },
    });
  }
  add({ type: "end", exitCode: 0, asked: "eof", records: lines.length - 1 });
  return home.write(".sightglass/sessions/orders.jsonl", `${lines.map((line) => JSON.stringify(line)).join("\n")}\n`);
}
