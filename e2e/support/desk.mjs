// A server that wants a password and hands out handles. Files in its home make it stall or crash.
import { existsSync } from "node:fs";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const server = new McpServer({ name: "desk", version: "1.0.0" });
const say = (text, isError = false) => ({ content: [{ type: "text", text }], isError });
const told = (name) => existsSync(`${process.env.HOME}/${name}`);
const drawer = `drawer-${process.pid}`;

server.registerTool(
  "open",
  { description: "Unlock a drawer.", inputSchema: { password: z.string() } },
  ({ password }) =>
    password === "correct horse battery"
      ? { ...say("It is open"), structuredContent: { drawerId: drawer } }
      : say("Wrong password", true),
);
server.registerTool(
  "read",
  {
    description: "Say what is in a drawer.",
    inputSchema: { drawerId: z.string().describe("What open returned") },
    annotations: { readOnlyHint: true },
  },
  async ({ drawerId }) => {
    if (told("stall")) await new Promise(() => {});
    if (told("crash")) {
      console.error("The drawer jammed");
      process.exit(3);
    }
    return drawerId === drawer ? say("A pencil") : say("No such drawer", true);
  },
);
await server.connect(new StdioServerTransport());
