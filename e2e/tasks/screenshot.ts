import { join } from "node:path";
import { test } from "vitest";
import { Home, root } from "../support/home";
import { recordAgent, use, viewer } from "../support/viewer";
import { openWindow, text } from "../support/window";

test("the README's screenshot", async () => {
  const home = new Home();
  const memory = await home.record("memory", {
    command: "mcp-server-memory",
    env: { MEMORY_FILE_PATH: home.path("memory.jsonl") },
  });
  await use(memory, "create_entities", {
    entities: [{ name: "Invoice 1042", entityType: "invoice", observations: [] }],
  });
  await recordAgent(home);
  const page = await openWindow(home);
  await page.setViewportSize({ width: 1280, height: 700 });
  await text(viewer(page).detail).toContain("expected number");
  await page.screenshot({ path: join(root, "docs/images/session.png") });
});
