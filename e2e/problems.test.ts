import { execFileSync } from "node:child_process";
import { dirname } from "node:path";
import { expect, test } from "vitest";
import { cursorConfig, Home, shop, sightglass } from "./support/home";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

test("Problems follows a live session, links to its calls, and offers its remedies", async () => {
  const home = new Home();
  const agent = await home.record("shop", shop({ SHOP_FAULTS: "1" }));
  const page = await openWindow(home);
  const { selected, footer } = viewer(page);
  const finding = (rule: string) => page.getByRole("article", { name: rule });
  await page.getByRole("tab", { name: /Problems/ }).click();
  await text(finding("stdout-pollution")).toMatch(/The server's fault[\s\S]*Shop ready[\s\S]*Why[\s\S]*Fix/);

  await agent.listTools();
  await use(agent, "search", { query: 7 });
  await text(finding("tool-arguments-invalid")).toContain("The client's fault");
  await page.getByText(/rules ran and \d+ were skipped/).click();
  await look(page, "problems");

  await finding("tool-name-portability").getByRole("button", { name: "Hide in Cursor: export.all" }).click();
  await text(footer).toContain("Hidden: export.all");
  await finding("call-failed").getByRole("button", { name: "Show the call" }).click();
  await text(selected).toMatch(/search[\s\S]*Tool error/);

  await page.getByRole("tab", { name: /Problems/ }).click();
  await page.getByRole("button", { name: "Divert stdout" }).click();
  await page.getByRole("button", { name: "Undo" }).waitFor();
  await agent.close();
  await (await home.connect(home.entry(cursorConfig, "shop"))).close();
  expect(home.json("check").findings).toEqual([
    expect.objectContaining({ rule: "stdout-pollution", severity: "info" }),
  ]);
});

test("Failures gathers all servers by cause, and a healthy session has no problems", async () => {
  const home = new Home();
  await expect(
    home.record("orders", { command: "node", args: ["-e", "throw new Error('no database')"] }),
  ).rejects.toThrow();
  for (const query of [1, 2]) {
    const agent = await home.record("shop", shop());
    await use(agent, "search", { query });
    await agent.close();
  }
  await (await home.record("healthy", shop())).listTools();
  const page = await openWindow(home);
  await page.getByRole("tab", { name: /Problems/ }).click();
  await page.getByText("No problems so far").waitFor();
  await look(page, "problems-none");

  await page.getByRole("button", { name: /Failures\s*2 causes/ }).click();
  await text(page.getByRole("article", { name: "shop search" })).toMatch(
    /twice, most recently today[\s\S]*expected string/i,
  );
  await look(page, "failures");
  await page.getByRole("button", { name: "Show the call" }).first().click();
  await text(viewer(page).selected).toContain("search");

  await page.getByRole("button", { name: /Failures/ }).click();
  await page.getByRole("button", { name: "Run the doctor" }).click();
  await text(page.getByRole("listitem", { name: "orders" })).toContain("no database");
});

test("Checks drafts rules, runs them, saves them, and gives the command that does the same", async () => {
  const home = new Home();
  const agent = await home.record("shop", shop());
  await use(agent, "search", { query: "tea" });
  await use(agent, "receipt");
  await agent.close();
  const page = await openWindow(home);
  const { button, selected } = viewer(page);
  const [rules, results] = [page.getByLabel("Rules", { exact: true }), page.getByRole("region", { name: "Results" })];
  await button("Checks").click();
  await look(page, "checks-empty");
  await button("Draft from this session").click();
  await text(results.getByRole("status")).toMatch(/^\d+ passed$/);

  await rules.fill("rules:\n  - tool_caled: search\n");
  await button("Run").click();
  await text(results).toMatch(/line 2[\s\S]*tool_called/i);
  await rules.fill("rules:\n  - tool_order: [search, receipt]\n  - tool_not_called: receipt\n");
  await button("Save…").click();
  await page.getByLabel("Path", { exact: true }).fill("~/my rules.yaml");
  await page.keyboard.press("Enter");
  await text(results.getByRole("status")).toBe("1 passed, 1 failed");
  await look(page, "checks");

  await button("Copy CLI command").click();
  await page.getByText("Copied").waitFor();
  const command = await page.evaluate(() => navigator.clipboard.readText());
  const output = execFileSync("/bin/sh", ["-c", `${command}; echo "status $?"`], {
    env: { ...home.env, PATH: dirname(sightglass) },
    encoding: "utf8",
    stdio: "pipe",
  });
  expect(output).toMatch(/PASS[\s\S]*FAIL[\s\S]*status 1/);
  await page
    .getByRole("article", { name: /tool_not_called/ })
    .getByRole("button")
    .click();
  await text(selected).toContain("receipt");
});

test("one click in Settings gives a client's agent access, and another takes it away", async () => {
  const home = new Home();
  const before = home.configure(cursorConfig, { shop: shop() });
  const page = await openWindow(home);
  await page.getByRole("button", { name: "Settings" }).click();
  const access = page.getByRole("switch", { name: "Agent access for Cursor" });
  await access.click();
  await page.getByText("Restart Cursor for this to take effect").waitFor();
  await look(page, "settings-access");
  const agent = await home.connect(home.entry(cursorConfig, "sightglass"));
  expect((await agent.listTools()).tools.map(({ name }) => name)).toContain("get_failures");
  await access.click();
  await expect.poll(() => home.read(cursorConfig)).toBe(before);
});
