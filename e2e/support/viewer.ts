import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { CreateMessageRequestSchema } from "@modelcontextprotocol/sdk/types.js";
import type { Page } from "playwright-core";
import { go } from "./go";
import { everything, type Home, PatientTransport } from "./home";
import { text } from "./window";

/** The parts of the Sessions screen. */
export function viewer(page: Page) {
  const grid = page.getByRole("grid");
  return {
    grid,
    rows: grid.getByRole("rowgroup").getByRole("row"),
    selected: grid.getByRole("row", { selected: true }),
    row: (name: string | RegExp) => grid.getByRole("row", { name }),
    detail: page.getByRole("region", { name: "Detail" }),
    filter: page.getByRole("combobox", { name: "Filter calls" }),
    sidebar: page.getByRole("navigation", { name: "Recorded sessions" }),
    heading: page.getByRole("region", { name: "Session", exact: true }).getByRole("heading").first(),
    footer: page.getByRole("contentinfo"),
    button: (name: string | RegExp) => page.getByRole("button", { name, exact: true }),
    /** Waits until the list has just these calls. */
    shows: (...titles: string[]) => text(grid.locator("[role=rowgroup] .call-title")).toBe(titles.join("\n")),
  };
}

export function use(client: Client, name: string, args: Record<string, unknown> = {}, options = {}) {
  return client.callTool({ name, arguments: args }, undefined, options);
}

/** Records the official server while an agent has a mixed few seconds with it. */
export async function recordAgent(home: Home): Promise<Client> {
  const agent = new Client({ name: "test-agent", version: "2.1.0" }, { capabilities: { sampling: {} } });
  agent.setRequestHandler(CreateMessageRequestSchema, async () => ({
    model: "test-model",
    role: "assistant",
    content: { type: "text", text: "A short poem." },
  }));
  await home.record("everything", everything, agent, PatientTransport);
  await agent.listTools();
  await use(agent, "echo", { message: "Grüße from the invoice run" });
  await Promise.all([
    use(agent, "trigger-long-running-operation", { duration: 1.2, steps: 3 }, { onprogress() {} }),
    use(agent, "get-structured-content", { location: "Chicago" }),
  ]);
  await new Promise((resolve) => setTimeout(resolve, 1100));
  await use(agent, "get-sum", { a: 1, b: "two" });
  await use(agent, "get-sum", { b: "two", a: 1 });
  await use(agent, "trigger-sampling-request", { prompt: "Write a poem" });
  await use(agent, "get-tiny-image");
  return agent;
}

/** Runs the tool that makes large sessions, and folders of many. */
export function generate(...args: string[]): void {
  go("run", "./tools/bench/viewer", ...args);
}
