import { expect, test } from "vitest";
import { Home } from "./support/home";
import { viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

function record(home: Home, name: string, day: number, origin?: string): void {
  const time = `2020-01-0${day}T09:00:00Z`;
  const lines = [
    { sightglass: 1, type: "start", seq: 0, time, id: name, name, client: "cursor", transport: "stdio", origin },
    { seq: 1, time, type: "stderr", text: "x".repeat(100_000) },
    { seq: 2, time, type: "end", exitCode: 0, asked: "eof", records: 1, lost: 0 },
  ];
  home.write(`.sightglass/sessions/${name}.jsonl`, lines.map((line) => `${JSON.stringify(line)}\n`).join(""));
}

test("a pinned session outlasts pruning, which is previewed, and Delete all", async () => {
  const home = new Home();
  record(home, "alpha", 1);
  record(home, "beta", 2, "replay");
  record(home, "gamma", 3, "import");
  record(home, "delta", 4);
  record(home, "omega", 5);
  const page = await openWindow(home);
  const { sidebar, heading, button } = viewer(page);
  const item = (name: string) => sidebar.getByRole("button", { name });
  const names = () => home.json("sessions").map((session) => session.name);
  await page.getByRole("button", { name: "Sessions", exact: true }).click();

  await text(item("beta")).toContain("replay · Cursor");
  await item("alpha").click();
  await text(heading).toBe("alpha");
  await button("More for this session").click();
  await page.getByRole("menuitem", { name: /^Pin/ }).click();
  await item("alpha").getByLabel("Pinned").waitFor();
  home.run("pin", "omega");
  await item("omega").getByLabel("Pinned").waitFor();
  await look(page, "pins");

  await item("delta").click();
  await button("Settings").click();
  await text(page.locator(".storage-used")).toMatch(/of 5.* GiB used by 5 sessions/);
  await page.getByLabel("Size limit for all sessions").fill("250KiB");
  await page.keyboard.press("Enter");
  await page.getByText("Protected sessions (2 pinned and 1 imported)").waitFor();
  await button("Prune now…").click();
  await text(page.getByLabel("Sessions to delete")).toMatch(/^beta[\s\S]*delta/);
  await page.locator(".storage-note").scrollIntoViewIfNeeded();
  await look(page, "storage");
  expect(names()).toHaveLength(5);
  await page.getByRole("button", { name: /^Delete 2 sessions/ }).click();
  await text(page.locator(".storage-used")).toContain("3 sessions");
  expect(names()).toEqual(["omega", "gamma", "alpha"]);
  await page.keyboard.press("Escape");
  await text(heading).toBe("omega");

  await button("More for all sessions").click();
  await page.getByRole("menuitem", { name: "Delete all sessions…" }).click();
  await text(page.getByRole("dialog")).toContain("live or pinned");
  await button("Delete all").click();
  await expect.poll(names).toEqual(["omega", "alpha"]);
  // A dialog that closes takes the focus back, which would shut the menu.
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await button("More for this session").click();
  await page.getByRole("menuitem", { name: "Unpin" }).click();
  await item("omega").getByLabel("Pinned").waitFor({ state: "detached" });
});
