import { expect, test } from "vitest";
import { Home, shop } from "./support/home";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

async function visit(home: Home, env: Record<string, string>, calls: string[]): Promise<void> {
  const agent = await home.record("shop", shop(env));
  await agent.listTools();
  for (const name of calls) await use(agent, name, name === "search" ? { query: "tea" } : {});
  await agent.close();
}

test("Compare shows the real changes, folds the rest, and ignores a field on request", async () => {
  const home = new Home();
  const hours = Array(5).fill("hours");
  await visit(home, {}, ["search", ...hours, "receipt"]);
  await visit(home, { SHOP_PRICE: "9999" }, ["search", ...hours, "receipt", "search"]);
  const page = await openWindow(home);
  const { button, selected, row, rows } = viewer(page);
  const [verdict, changes] = [
    page.getByRole("main").getByRole("status"),
    page.getByRole("region", { name: "Changes" }),
  ];
  await button("Compare").click();

  await text(verdict).toContain("1 added, 0 removed, 2 changed, 5 unchanged. 1 field ignored");
  await text(changes).toMatch(/items\[0\]\.price[\s\S]*10\s+9999/);
  await changes.getByText("1 field ignored").click();
  await text(changes).toContain("uuid");
  await look(page, "compare");
  await page.keyboard.press("n");
  await text(selected).toContain("receipt");
  await text(changes.locator("mark")).toBe("10\n9999");
  await look(page, "compare-text");
  await page.keyboard.press("Shift+N");
  await text(selected).toContain("search");

  await row(/5 unchanged calls/).click();
  await expect.poll(() => rows.filter({ hasText: "hours" }).count()).toBe(5);
  await row(/search/)
    .first()
    .click();
  await button("Ignore this field").click();
  await text(verdict).toContain("1 changed, 6 unchanged");
  await button(/^Stop ignoring/).click();
  await button("Swap the sessions").click();
  await text(verdict).toContain("0 added, 1 removed, 2 changed");
  await button("Structural").click();
  await text(verdict).toContain("1 removed, 0 changed, 7 unchanged");

  await changes.getByRole("button", { name: /^Before/ }).click();
  await text(page.getByRole("region", { name: "Detail" })).toContain("9999");
});

test("one click on a failing session says what the upgrade changed", async () => {
  const home = new Home();
  await visit(home, {}, ["search", "hours"]);
  await visit(home, {}, []);
  await visit(home, { SHOP_VERSION: "2.0.0" }, ["search", "hours"]);
  const page = await openWindow(home);
  await viewer(page).button("What changed?").click();
  await text(page.getByRole("main")).toContain(
    "the server went from 1.4.2 to 2.0.0, search now requires limit, and its entry's env has changed in SHOP_VERSION.",
  );
  await text(page.getByRole("region", { name: "Changes" })).toContain("Breaks callers");
  await text(page.getByRole("main").getByRole("status")).toContain("0 added, 0 removed, 1 changed, 1 unchanged");
  await look(page, "compare-last-good");

  const { stdout, status } = home.run("diff", "--last-good", "shop");
  expect(stdout).toMatch(
    /^Since it last worked, the server went from 1.4.2 to 2.0.0, `search` now requires `limit`, and its entry's `env`/,
  );
  expect(status).toBe(1);
});

test("What changed? is offered only when the server has worked before", async () => {
  const home = new Home();
  await visit(home, { SHOP_VERSION: "2.0.0" }, ["search"]);
  const page = await openWindow(home);
  const { button, sidebar } = viewer(page);
  await text(sidebar).toContain("1 failed");
  await button("More for this session").click();
  expect(await page.getByRole("menuitem", { name: "Compare with its last good session" }).isDisabled()).toBe(true);
  await page.keyboard.press("Escape");
  expect(await button("What changed?").count()).toBe(0);

  await visit(home, {}, ["search"]);
  await visit(home, { SHOP_VERSION: "2.0.0" }, ["search"]);
  await expect.poll(() => sidebar.getByRole("button", { name: /^shop/ }).count()).toBe(3);
  await sidebar.getByRole("button", { name: /^shop/ }).first().click();
  await button("What changed?").click();
  await text(page.getByRole("main")).toContain("the server went from 1.4.2 to 2.0.0");
});

test("noise in a tool's definition is no difference, and is shown on request", async () => {
  const home = new Home();
  let now = "";
  for (let visits = 0; visits < 2; visits++) {
    now = new Date().toISOString();
    await visit(home, { SHOP_NOTICE: ` As of ${now}.` }, ["hours"]);
  }
  const page = await openWindow(home);
  await viewer(page).button("Compare").click();
  await text(page.getByRole("main").getByRole("status")).toMatch(/No differences.*1 field ignored/s);
  await viewer(page)
    .row(/definitions/)
    .click();
  const changes = page.getByRole("region", { name: "Changes" });
  await changes.getByText("1 field ignored").click();
  await text(changes).toContain(now);
  await look(page, "compare-definitions");
});
