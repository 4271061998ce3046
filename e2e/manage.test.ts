import { join } from "node:path";
import { expect, test } from "vitest";
import { cursorConfig, everything, Home } from "./support/home";
import { look, openWindow, text } from "./support/window";

test("a README's snippet is added, edited, disabled and removed without leaving the window", async () => {
  const home = new Home();
  home.configure(cursorConfig, {});
  const page = await openWindow(home);
  const dialog = page.getByRole("dialog");
  const row = page.getByRole("listitem", { name: "notes" });
  const choose = async (item: string) => {
    await row.getByRole("button", { name: "More for notes" }).click();
    await page.getByRole("menuitem", { name: item }).click();
  };

  await page.getByRole("button", { name: "Add server…" }).click();
  await page.getByLabel("Snippet").fill("claude mcp add notes -e NOTES_KEY=YOUR_API_KEY -- /path/to/notes stdio");
  await page.getByLabel("NOTES_KEY").fill("invented-secret");
  await dialog.getByRole("textbox", { name: "Command" }).fill("/bin/false");
  await page.getByRole("button", { name: "Test and add" }).click();
  await text(dialog).toContain("nothing was written");
  await look(page, "add-server");
  await page.getByRole("button", { name: "Choose a path for Command" }).click();
  await page.getByRole("menuitem", { name: "Choose a file…" }).click();
  await page
    .getByLabel("Path", { exact: true })
    .fill(join(import.meta.dirname, "node_modules/.bin", everything.command));
  await page.keyboard.press("Enter");
  await page.getByRole("button", { name: "Test and add" }).click();
  await text(dialog).toContain("answered in");
  await page.keyboard.press("Escape");

  await choose("Edit…");
  await page.getByRole("button", { name: "Add variable" }).click();
  await page.getByLabel("Name of variable 2").fill("LEVEL");
  await dialog.getByRole("textbox", { name: "LEVEL" }).fill("debug");
  await text(dialog).toContain('"LEVEL"');
  expect(await page.content()).not.toContain("invented-secret");
  await look(page, "edit-server");
  await page.getByRole("button", { name: "Save" }).click();
  await expect
    .poll(() => home.entry(cursorConfig, "notes").env)
    .toEqual({ NOTES_KEY: "invented-secret", LEVEL: "debug" });
  const edited = home.read(cursorConfig);

  await choose("Disable");
  await text(row).toContain("disabled");
  expect(home.read(cursorConfig)).not.toContain("notes");
  await look(page, "server-disabled");
  await choose("Enable");
  await text(row).not.toContain("disabled");

  await choose("Remove…");
  await dialog.getByRole("button", { name: "Remove" }).click();
  await page.getByRole("button", { name: "Undo removing notes" }).waitFor();
  await look(page, "server-removed");
  await page.getByRole("button", { name: "Undo removing notes" }).click();
  await expect.poll(() => home.read(cursorConfig)).toBe(edited);
});
