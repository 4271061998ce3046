import { expect, test } from "vitest";
import { cursorConfig, everything, Home, shop, sightglass } from "./support/home";
import { longSession } from "./support/traces";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

test("the one failure in 20,000 calls is shown among its neighbours, and stays through filters, tabs and a reload", async () => {
  const home = new Home();
  longSession(home, 20_000, 18_000);
  const page = await openWindow(home);
  const { button, detail, filter, footer, selected, sidebar, row } = viewer(page);
  await sidebar.getByRole("button", { name: /^Failures/ }).click();
  await page.reload(); // so that the session has yet to be read
  await button("Show the call").click();
  const inView = async () => {
    await text(selected).toContain("ENOENT");
    await text(detail).toContain("18000");
    const [top, bottom] = [await row(/17997/).boundingBox(), await row(/18003/).boundingBox()];
    expect([Number(top?.y) > 100, Number(bottom?.y) < 780]).toEqual([true, true]);
  };
  await inView();
  expect(await button(/new · Follow/).count()).toBe(0);
  await look(page, "daily-sought");

  for (const words of ['"status": "overdue"', "order: 3217", "ENOENT: no such file"]) {
    await filter.fill(words);
    await text(footer).toMatch(/\b[12] of 20,000 rows(?!, searching)/);
    await text(detail).toContain(words.startsWith("ENOENT") ? "18000" : "3217");
  }
  await filter.fill("");
  await inView();
  await page.getByRole("tab", { name: "Tools" }).click();
  await page.getByRole("tab", { name: "Calls" }).click();
  await inView();
  await button("Checks").click();
  await page.goBack();
  await page.reload();
  await inView();

  await button("All").click();
  await page.keyboard.press("ArrowDown");
  await text(detail).toContain("18001");
});

test("nothing moves under the user when a session starts", async () => {
  const home = new Home();
  const visit = async (price: string) => {
    const agent = await home.record("shop", shop({ SHOP_PRICE: price }));
    await use(agent, "search", { query: "tea" });
    return agent;
  };
  await (await visit("10")).close();
  await (await visit("10")).close();
  const page = await openWindow(home);
  const { button, filter, heading, sidebar } = viewer(page);
  const main = page.getByRole("main");
  await filter.pressSequentially("sea");
  await (await home.record("everything", everything)).close();
  await text(sidebar).toContain("everything");
  await page.keyboard.type("rch");
  expect([await filter.inputValue(), await heading.innerText()]).toEqual(["search", "shop"]);

  await button("Compare").click();
  await text(main).toContain("0 removed");
  const live = await home.record("shop", shop());
  await text(page.getByLabel("After")).toMatch(/(shop[\s\S]*){3}/);
  await text(main).toContain("0 removed");
  await use(live, "search", {}).catch(() => {});
  await live.close();

  await button("Checks").click();
  await button("Draft from this session").click();
  const results = page.getByRole("region", { name: "Results" });
  await text(results).toMatch(/passed\s+in shop/);
  const checked = await page.getByLabel("Session").inputValue();
  await (await home.record("everything", everything)).close();
  await button("Save…").click();
  await page.getByLabel("Path").fill(home.path("new/folder/rules.yaml"));
  await page.keyboard.press("Enter");
  await button("Save as…").waitFor();
  await results.getByRole("button", { name: "Show the call" }).first().click();
  await button("Checks").click();
  await text(results).toMatch(/passed\s+in shop/);
  expect(await page.getByLabel("Session").inputValue()).toBe(checked);
  await look(page, "daily-assertions");
  await page.reload();
  await text(main).toContain("new/folder/rules.yaml");
});

test("All servers covers each server's crash, pin and export", async () => {
  const home = new Home();
  const steady = await home.record("shop", shop());
  await use(steady, "hours");
  const crash = String.raw`printf '\033[31mthe licence has expired\033[0m\n' >&2; exit 7`;
  const page = await openWindow(home);
  const { button } = viewer(page);
  await button("All servers").click();
  await home.record("ledger", { command: "sh", args: ["-c", crash] }).catch(() => {});
  await text(page.getByRole("main")).toMatch(/ledger: The server exited[\s\S]*stderr\s+the licence has expired/);
  await button("Hide details").click();
  await look(page, "daily-merged-crash");

  await button("More for this session").click();
  await page.getByRole("menuitem", { name: "Pin all 2, to keep them" }).click();
  await expect.poll(() => home.json("sessions").map(({ pinned }) => pinned)).toEqual([true, true]);
  await button("More for this session").click();
  await page.getByRole("menuitem", { name: "Export…" }).click();
  await text(page.getByLabel("Preview of the report")).toMatch(/shop[\s\S]*licence has expired/);
});

test("22 servers fit, with one word on restarting, and can be searched and all recorded", async () => {
  const home = new Home();
  const entry = (n: number) => ({
    command: sightglass,
    args: ["demo-server", `--store=/srv/a/rather/long/path/to/the/data/of/team-${n}`],
  });
  const names = Array.from({ length: 21 }, (_, n) => [`team-${n}`, entry(n)]);
  home.configure(cursorConfig, { ...Object.fromEntries(names), typo: { command: "/no/such/server" } });
  const page = await openWindow(home);
  const rows = page.getByRole("listitem");
  await page.getByRole("button", { name: "Record all in Cursor" }).dblclick();
  await text(page.getByText(/^Restart Cursor/)).toBe("Restart Cursor to start recording 22 servers.");
  await text(rows.first()).toMatch(/^typo/);
  expect((await rows.nth(14).boundingBox())?.y).toBeLessThan(750);
  await look(page, "daily-servers");
  await page.getByLabel("Search servers").fill("team-20");
  await expect.poll(() => rows.count()).toBe(1);
});
