import { existsSync } from "node:fs";
import { expect, test } from "vitest";
import { cursorConfig, Home } from "./support/home";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

test("a copied entry is never taken for its original, and a rule says whom it covers", async () => {
  const home = new Home();
  const memory = (file: string) => ({ command: "mcp-server-memory", env: { MEMORY_FILE_PATH: home.path(file) } });
  home.configure(cursorConfig, { memory: memory("prod.jsonl") });
  home.run("wrap", "memory");
  const wrapped = home.entry(cursorConfig, "memory");
  home.configure(cursorConfig, { memory: wrapped, scratch: { ...wrapped, env: memory("scratch.jsonl").env } });
  const agent = await home.connect(home.entry(cursorConfig, "scratch"));
  await agent.listTools();
  await use(agent, "create_entities", { entities: [{ name: "tea", entityType: "drink", observations: [] }] });
  await agent.close();
  home.run("block", "memory", "create_entities");

  const page = await openWindow(home);
  const { button } = viewer(page);
  const dialog = page.getByRole("dialog");
  await page.getByRole("tab", { name: "Tools" }).click();
  await button("Block in Cursor: read_graph").click();
  await button("Unblock in Cursor: read_graph").waitFor();
  await look(page, "tools-rules");
  await button("Unblock in all clients: create_entities").click();
  await expect
    .poll(() => home.json("block"))
    .toEqual([expect.objectContaining({ client: "cursor", tool: "read_graph" })]);

  await button("More for this session").click();
  await page.getByRole("menuitem", { name: /^Replay/ }).click();
  await text(dialog).toContain("was copied or moved");
  await look(page, "replay-choose-entry");
  await dialog.getByRole("button", { name: /^scratch in Cursor/ }).click();
  await dialog
    .getByRole("checkbox", { name: /real|change/ })
    .last()
    .check();
  await look(page, "replay-chosen-entry");
  await dialog.getByRole("button", { name: /^Replay/ }).click();
  await text(page.getByRole("main")).toContain("1 changed");
  expect(existsSync(home.path("prod.jsonl"))).toBe(false);

  await button("Servers").click();
  await look(page, "servers-copied-entry");
  await button("Wrap it again").click();
  await expect.poll(() => home.entry(cursorConfig, "scratch").args).toContain("scratch");
});
