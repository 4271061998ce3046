import { expect, test } from "vitest";
import { cursorConfig, everything, Home } from "./support/home";
import { viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

test("a row says why its entry is left alone, and the switch asks before anything is lost or contacted", async () => {
  const home = new Home();
  // biome-ignore lint/suspicious/noTemplateCurlyInString: the client's own placeholders
  const headers = { "X-Team": "${TEAM_KEY}", "X-Trace": "${ANTHROPIC_API_KEY}" };
  home.write(
    "shop/.mcp.json",
    JSON.stringify({ mcpServers: { docs: { type: "http", url: "http://127.0.0.1:1/mcp", headers } } }),
  );
  const mcpServers = { shell: { command: "mcp-server-memory" } };
  home.write(".claude.json", JSON.stringify({ mcpServers, projects: { [home.path("shop")]: {} } }));
  home.write(
    ".claude/settings.json",
    JSON.stringify({ allowedMcpServers: [{ serverCommand: ["mcp-server-memory"] }, { serverName: "docs" }] }),
  );
  const synced = {
    command: "/Users/sam/.sightglass/bin/sightglass",
    args: ["run", "--name", "synced", "--", "mcp-server-memory"],
  };
  home.configure(cursorConfig, { synced, boxed: { ...everything, runInContainer: true } });

  const page = await openWindow(home);
  const { button } = viewer(page);
  const row = (name: string) => page.getByRole("listitem", { name, exact: true });
  const toggle = (name: string) => page.getByRole("switch", { name: `Record ${name}` });
  const dialog = page.getByRole("dialog");
  await text(row("shell")).toContain("allows this server only as it is written");
  expect(await toggle("shell").isDisabled()).toBe(true);
  await text(row("synced")).toMatch(/Failed[\s\S]*proxy is missing/);
  await look(page, "servers-left-alone");

  await toggle("boxed").click();
  await text(dialog).toContain('"runInContainer"');
  await look(page, "servers-may-lose");
  await button("Change the file").click();
  await expect.poll(() => home.entry(cursorConfig, "boxed").command).toContain(".sightglass");

  await button("Sign in to docs").click();
  await text(dialog).toContain("Connect to http://127.0.0.1:1/mcp, sending TEAM_KEY?");
  await look(page, "servers-sign-in-consent");
  await button("Cancel").click();

  await row("synced").getByRole("button", { name: "Wrap it again" }).click();
  await expect.poll(() => home.entry(cursorConfig, "synced").command).toContain(home.dir);
  await (await home.connect(home.entry(cursorConfig, "synced"))).ping();
});

test("switching off a server that the proxy had rescued offers the lasting fix first", async () => {
  const home = new Home();
  await (await home.record("everything", everything)).close();
  const page = await openWindow(home);
  const { button } = viewer(page);
  await button("Servers").click();
  await page.getByRole("switch", { name: "Record everything" }).click();
  await text(page.getByRole("dialog")).toContain("starts only because the proxy finds its program");
  await look(page, "servers-lasting-fix");
  await button("Fix it and stop recording").click();
  await expect.poll(() => home.entry(cursorConfig, "everything").command).toMatch(/^\/.*mcp-server-everything$/);
  await (await home.connect(home.entry(cursorConfig, "everything"))).ping();
});
