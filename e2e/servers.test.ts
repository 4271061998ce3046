import { expect, test } from "vitest";
import { cursorConfig, desktopConfig, everything, Home } from "./support/home";
import { look, openWindow, text } from "./support/window";

test("with no client, it lists where it looked, and notices a config as it appears", async () => {
  const home = new Home();
  const page = await openWindow(home);
  await text(page.getByRole("main")).toContain("~/.cursor/mcp.json");
  await look(page, "servers-empty");

  home.configure(cursorConfig, { everything });
  await page.getByRole("switch", { name: "Record everything" }).waitFor();
  home.configure(cursorConfig, { renamed: everything });
  await page.getByRole("switch", { name: "Record renamed" }).waitFor();
  expect(await page.getByRole("switch").count()).toBe(1);
});

test("the switch wraps, View change shows no secret, and Undo gives the bytes back", async () => {
  const home = new Home();
  const before = home.configure(desktopConfig, {
    everything: { ...everything, env: { REGION: "eu-west-private" } },
    tickets: { command: "no-such-program", args: ["./tickets.js"] },
  });
  home.configure(cursorConfig, { docs: { url: "https://docs.example/mcp" }, memory: { command: "mcp-server-memory" } });
  home.write(
    ".codeium/windsurf/mcp_config.json",
    '{\n  "mcpServers": {\n    "a": {"command": "x"}\n    "b": {}\n  }\n}',
  );
  const page = await openWindow(home);

  await text(page.getByRole("region", { name: "Windsurf" })).toContain("line 4, column 5: a comma is missing");
  await text(page.getByRole("region", { name: "Claude Desktop" })).toContain("Quit Claude Desktop before an edit");
  await text(page.getByRole("listitem", { name: "tickets" })).toContain("no-such-program");
  await text(page.getByRole("listitem", { name: "docs" })).toContain("Remote");

  await page.getByRole("switch", { name: "Record everything" }).click();
  await page.getByText("Quit and reopen Claude Desktop to start recording").waitFor();
  expect(home.entry(desktopConfig, "everything").command).toBe(home.path(".sightglass/bin/sightglass"));
  await look(page, "servers");

  await page.getByRole("button", { name: "View change" }).click();
  await text(page.getByRole("dialog")).toContain('"--exec"');
  await text(page.getByRole("dialog")).not.toContain("eu-west-private");
  await look(page, "servers-change");
  await page.keyboard.press("Escape");

  await page.getByRole("button", { name: "Undo" }).click();
  await expect.poll(() => home.read(desktopConfig)).toBe(before);
  await page.getByRole("switch", { name: "Record everything", checked: false }).waitFor();
});

test("a project's shared file shows its change first, and a chosen file is listed", async () => {
  const home = new Home();
  const before = home.configure("work/.mcp.json", { everything });
  const page = await openWindow(home);
  await page.getByRole("button", { name: "Choose file…" }).click();
  await page.getByLabel("Path").fill("~/work/.mcp.json");
  await page.keyboard.press("Enter");

  await page.getByRole("switch", { name: "Record everything" }).click();
  await text(page.getByRole("dialog")).toContain("may be shared");
  await look(page, "servers-shared");
  expect(home.read("work/.mcp.json")).toBe(before);
  await page.getByRole("button", { name: "Change the file" }).click();
  await page.getByRole("switch", { name: "Record everything", checked: true }).waitFor();
  expect(home.entry("work/.mcp.json", "everything").args).toContain("claude-code");
});

test("Undo writes nothing when the entry was changed meanwhile", async () => {
  const home = new Home();
  home.configure(cursorConfig, { everything });
  const page = await openWindow(home);
  await page.getByRole("switch", { name: "Record everything" }).click();
  await page.getByRole("button", { name: "Undo" }).waitFor();

  const edited = home.configure(cursorConfig, {
    everything: { ...home.entry(cursorConfig, "everything"), timeout: 5 },
  });
  await page.getByRole("button", { name: "Undo" }).click();
  await text(page.getByRole("alert")).toContain("nothing was written");
  await look(page, "servers-changed");
  expect(home.read(cursorConfig)).toBe(edited);
});
