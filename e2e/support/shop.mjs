// A small server on the official SDK, whose behaviour the tests change between runs.
import { randomUUID } from "node:crypto";
import { McpServer } from "@modelcontextprotocol/sdk/server/mcp.js";
import { StdioServerTransport } from "@modelcontextprotocol/sdk/server/stdio.js";
import { z } from "zod";

const { SHOP_VERSION: version = "1.4.2", SHOP_PRICE: price = "10", SHOP_FAULTS: faults } = process.env;
const server = new McpServer({ name: "shop", version });
const say = (text) => ({ content: [{ type: "text", text }] });

const inputSchema = version === "2.0.0" ? { query: z.string(), limit: z.number() } : { query: z.string() };
server.registerTool("search", { description: "Find products.", inputSchema }, ({ query }) =>
  say(JSON.stringify({ request: randomUUID(), items: [{ name: query, price: Number(price) }] })),
);
server.registerTool("receipt", { description: "Print the receipt." }, () =>
  say(
    `Thank you for your order\nIssued at ${new Date().toISOString()}\nThe total comes to ${price} euros, tax included`,
  ),
);
server.registerTool("hours", { description: `Say when the shop is open.${process.env.SHOP_NOTICE ?? ""}` }, () =>
  say("Nine to five"),
);
if (faults) {
  console.log("Shop ready");
  server.registerTool("export.all", {}, () => say("Done"));
}
await server.connect(new StdioServerTransport());
