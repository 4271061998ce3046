import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { cursorConfig, Home, shop, sightglass } from "./support/home";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

test("Checks saves a snapshot, runs it, shows a failure in Compare, and updates it", async () => {
  const home = new Home();
  const agent = await home.record("store", shop());
  await agent.listTools();
  await use(agent, "search", { query: "tea", api_key: "an-invented-key" });
  await use(agent, "receipt");
  await agent.close();
  const page = await openWindow(home);
  const { button } = viewer(page);
  const dialog = page.getByRole("dialog");
  const status = page.getByRole("region", { name: "Snapshots" }).getByRole("status");
  const row = page.getByRole("article", { name: "shop.yaml" });
  const agree = (name = "Run") => dialog.getByRole("button", { name, exact: true }).click();
  await button("Checks").click();
  await page.getByRole("tab", { name: "Snapshots" }).click();
  await look(page, "snapshots-empty");

  await button("Save a session…").click();
  await text(dialog).toContain("2 calls and 3 tools");
  await look(page, "snapshot-save");
  await agree("Save");
  await text(status).toBe("1 snapshot");
  expect(home.read("snapshots/shop.yaml")).not.toContain("an-invented-key");

  await button("Run all…").click();
  await text(dialog).toMatch(/shop\.mjs[\s\S]*Cursor[\s\S]*search[\s\S]*not read-only[\s\S]*API_KEY/);
  expect(await dialog.getByRole("button", { name: "Run", exact: true }).isDisabled()).toBe(true);
  await dialog.getByLabel("API_KEY").fill("another-invented-key");
  await look(page, "snapshots-run");
  await agree();
  await text(status).toBe("1 passed");

  await button("Copy CLI command").click();
  await page.getByText("Copied").waitFor();
  const output = execFileSync("/bin/sh", ["-c", await page.evaluate(() => navigator.clipboard.readText())], {
    env: { ...home.env, PATH: `${dirname(sightglass)}:${dirname(process.execPath)}`, API_KEY: "a-third-key" },
    cwd: home.dir,
    encoding: "utf8",
  });
  expect(output).toContain("1 passed, 0 failed");

  home.configure(cursorConfig, { store: shop({ SHOP_PRICE: "12" }) });
  await button("Run…").click();
  await agree();
  await text(status).toBe("1 failed");
  await text(row).toMatch(/search · .*price\s+10\s+12/);
  await look(page, "snapshots-failed");
  await button("Show in Compare").click();
  await text(page.getByRole("region", { name: "Changes" })).toMatch(/price[\s\S]*10\s+12/);
  await text(page.getByLabel("After").locator(":checked")).toContain("shop.yaml, got");
  await look(page, "snapshots-compare");
  await button("Sessions").click();
  await text(viewer(page).sidebar).toContain("store");
  await text(viewer(page).sidebar).not.toContain("shop.yaml");

  await button("Checks").click();
  await button("Update…").click();
  // What was shown is saved, whatever the server would say by now.
  home.configure(cursorConfig, { store: shop({ SHOP_PRICE: "13" }) });
  await look(page, "snapshots-update");
  await agree("Update");
  await text(status).toBe("1 updated");
  const updated = home.read("snapshots/shop.yaml");
  expect(updated).toContain("12 euros");

  home.configure(cursorConfig, { store: shop({ SHOP_PRICE: "12", SHOP_NOTICE: " Not on Sundays." }) });
  await page.getByLabel("Fail only on breaking changes").check();
  await button("Run…").click();
  await agree();
  await text(status).toBe("1 passed");
  await text(row).toContain("Not on Sundays");

  // The tick makes the window read the config again, so the config is whole before that.
  home.configure(cursorConfig, { store: shop({ SHOP_VERSION: "2.0.0" }) });
  await page.getByLabel("Fail only on breaking changes").uncheck();
  await button("Run…").click();
  await agree();
  await button("Update…").click();
  await text(dialog).toContain("Calls that worked now fail: search");
  expect(await dialog.getByRole("button", { name: "Update", exact: true }).isDisabled()).toBe(true);
  await look(page, "snapshots-update-error");
  await dialog.getByRole("checkbox").check();
  await agree("Update");
  await text(status).toBe("1 updated");
  expect(home.read("snapshots/shop.yaml")).toContain("isError: true");

  home.write("broken.sh", "echo 'Error: the till is locked' >&2\nexit 3\n");
  await page.getByLabel("Against").selectOption("A command or a URL…");
  await page.getByLabel("Command or URL").fill(`sh ${home.path("broken.sh")}`);
  await page.keyboard.press("Enter");
  await text(status).toBe("1 snapshot");
  await button("Run…").click();
  await text(dialog).toContain("broken.sh");
  await agree();
  await text(row).toMatch(/Failed[\s\S]*the till is locked/);
  expect(await button("Update…").count()).toBe(0);
  await look(page, "snapshots-crash");
});

test("a session's menu saves a snapshot, and a project's command is not started untrusted", async () => {
  const home = new Home();
  const agent = await home.record("shop", shop());
  await use(agent, "hours");
  await agent.close();
  home.configure(cursorConfig, {});
  home.configure("work/.cursor/mcp.json", { shop: shop() });
  home.write(".sightglass/window.json", JSON.stringify({ projects: [home.path("work")] }));
  const page = await openWindow(home);
  const { button } = viewer(page);
  const dialog = page.getByRole("dialog");
  await button("Sessions").click();
  await button("More for this session").click();
  await page.getByRole("menuitem", { name: /snapshot/ }).click();
  await dialog.getByLabel("File").fill("~/work/tests/hours.yaml");
  await text(dialog).toContain("1 call and");
  await page.keyboard.press("Enter");
  await button("Choose its entry…").click();
  await look(page, "snapshot-choose-entry");
  await dialog.getByRole("button", { name: /^shop in Cursor's config .*work/ }).click();
  await button("Run all…").click();
  const run = dialog.getByRole("button", { name: "Run", exact: true });
  await text(dialog).toContain("someone else may have written");
  expect(await run.isDisabled()).toBe(true);
  await dialog.getByRole("checkbox").check();
  await run.click();
  await text(page.getByRole("article", { name: "hours.yaml" })).toContain("Passed");
});

test("generate writes a snapshot of server-memory that passes", () => {
  const home = new Home();
  const server = `${import.meta.dirname}/node_modules/.bin/mcp-server-memory`;
  const command = ["--", "env", `MEMORY_FILE_PATH=${home.path("memory.jsonl")}`, process.execPath, server];
  const { calls } = JSON.parse(home.run("generate", "--yes", "--json", ...command).stdout);
  expect(calls).toContainEqual(expect.objectContaining({ tool: "create_entities", status: "answered" }));
  expect(home.run("verify", "snapshots", ...command).stdout).toContain("1 passed, 0 failed");
});
