import { expect, test } from "vitest";
import { everything, Home } from "./support/home";
import { recordAgent, use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

const long = "trigger-long-running-operation";

test("a session shows its statistics, waterfall and marks, and opens on what failed", async () => {
  const home = new Home();
  const agent = await recordAgent(home);
  await expect(use(agent, long, { duration: 5, steps: 1 }, { timeout: 200 })).rejects.toThrow("timed out");
  const page = await openWindow(home);
  const { row, detail, button, grid } = viewer(page);

  await text(detail).toMatch(/Tool error[\s\S]*get-sum[\s\S]*expected number/);
  await text(page.getByRole("region", { name: "Statistics" })).toMatch(
    /Calls\s+11\s+Errors\s+2\s+Average\s+\d+ms\s+p95\s+1\.\ds[\s\S]*Thinking\s+1\.\ds[\s\S]*Est\. tokens\s+≈[\s\S]*Est\. cost\s+≈\$0\.0/,
  );
  await text(row(/get-sum/).first()).toMatch(/1\.\ds idle/);
  await text(row(/get-sum/).last()).toContain("retry");
  await text(row(new RegExp(long)).first()).toContain("3 progress");
  await text(row(new RegExp(long)).last()).toContain("Cancelled");
  expect(
    await row(/sampling\/createMessage/)
      .getByRole("img", { name: "From the server" })
      .count(),
  ).toBe(1);
  await look(page, "calls");

  const bar = async (name: string) => await row(new RegExp(name)).first().locator(".bar").boundingBox();
  const [slow, during] = [await bar(long), await bar("get-structured-content")];
  expect(during.x).toBeGreaterThanOrEqual(slow.x - 1);
  expect(during.x).toBeLessThan(slow.x + slow.width);
  await row(new RegExp(long)).first().click();
  await button("Zoom the timeline in").click();
  await expect.poll(async () => (await bar(long)).width).toBeGreaterThan(slow.width * 1.2);

  await detail.getByText("Along the way").click();
  await text(detail).toContain("progress 2 of 3");
  await button("Show every raw message").click();
  await text(grid).toContain("notifications/progress");
  await text(grid.getByRole("row", { selected: true })).toContain(long);
  await look(page, "calls-raw");
});

test("chips, the chart, search and the filter language narrow the list", async () => {
  const home = new Home();
  await recordAgent(home);
  const page = await openWindow(home);
  const { filter, shows, button, footer, detail } = viewer(page);

  await button(/^Errors/).click();
  await shows("get-sum", "get-sum");
  await text(footer).toContain("2 of 10 rows");
  await button(/^Slow/).click();
  await shows(long);
  await text(detail).toContain(long);
  await button("All").click();
  await page.getByRole("list", { name: "Calls per tool" }).getByRole("button", { name: /echo/ }).click();
  await shows("echo");
  expect(await filter.inputValue()).toBe("tool:=echo");

  await filter.fill("GRÜßE");
  await shows("echo");
  await filter.fill("result:humidity is:tool");
  await shows("get-structured-content");
  await filter.fill("is:failed tool:sum took:<2s -is:retry");
  await shows("get-sum");

  await filter.fill("is:fa");
  await page.getByRole("option", { name: /is:failed/ }).waitFor();
  await filter.fill("tool:");
  await page.getByRole("option", { name: "tool:=get-sum" }).waitFor();
  await look(page, "calls-suggestions");
  await page.keyboard.press("ArrowDown");
  await page.keyboard.press("Enter");
  await shows("echo");

  await filter.fill("took:soon ");
  await text(page.getByRole("main")).toContain("write took:>2s");
  await filter.fill("STDIO ");
  await text(page.getByRole("main")).toMatch(/initialize|matching line/);
  await filter.fill("nothing-has-this ");
  await page.getByText("0 of 10 calls").waitFor();
  await look(page, "calls-no-match");
  await button("Clear filter").click();
  await text(footer).toContain("10 of 10 rows");
});

test("the detail has three forms, and finds, folds and copies", async () => {
  const home = new Home();
  await recordAgent(home);
  const page = await openWindow(home);
  const { row, detail } = viewer(page);
  const clipboard = () => page.evaluate(() => navigator.clipboard.readText());

  await row(/get-tiny-image/).click();
  await text(detail).toMatch(/image\/png, \d/);
  await look(page, "detail-image");
  await row(/get-structured-content/).click();
  await text(detail).toMatch(/JSON in a text block[\s\S]*"humidity": \d+/);

  await page.getByRole("tab", { name: "JSON" }).click();
  await text(detail).toMatch(/Request from the client[\s\S]*"method": "tools\/call"[\s\S]*Result from the server/);
  await page.keyboard.press("Control+f");
  await page.keyboard.type("HUMID");
  await text(detail.getByRole("status")).toBe("1 of 2");
  await page.keyboard.press("Enter");
  await text(detail.getByRole("status")).toBe("2 of 2");
  await text(detail.locator(".found.current")).toBe("humid");
  await look(page, "detail-find");
  await page.keyboard.press("Escape");
  await detail.getByTitle("Fold line", { exact: true }).first().click();
  await text(detail).not.toContain('tools/call"');

  await page.getByRole("tab", { name: "Raw" }).click();
  await text(detail).toContain('"arguments":{"location":"Chicago"}');
  await detail.getByRole("button", { name: "Copy Request from the client" }).click();
  await expect.poll(async () => JSON.parse((await clipboard()) || "{}").params?.name).toBe("get-structured-content");
  await row(/^echo|echo /).click();
  await text(detail).toContain("Grüße");
  await page.keyboard.press("Control+c");
  await expect.poll(clipboard).toMatch(/^echo: OK\n/);
});

test("every key moves as the help says", async () => {
  const home = new Home();
  await recordAgent(home);
  const page = await openWindow(home);
  const { selected, detail, filter, grid, button } = viewer(page);
  const after = async (keys: string[], expected: string) => {
    for (const key of keys) await page.keyboard.press(key);
    await text(selected).toContain(expected);
  };
  const focused = (selector: string) => expect.poll(() => page.locator(`${selector}:focus`).count()).toBe(1);
  await detail.waitFor();

  await after(["Home"], "initialize");
  await after(["j", "ArrowDown", "j", "k"], "echo");
  await after(["End"], "get-tiny-image");
  await after(["n"], "idle");
  await after(["n"], "retry");
  await after(["Shift+N"], "idle");
  await page.keyboard.press("Enter");
  await focused(".detail-body");
  await page.keyboard.press("Escape");
  await focused("[role=grid]");
  expect(await button("Follow new calls").getAttribute("aria-pressed")).toBe("false");
  await page.keyboard.press("f");
  expect(await button("Follow new calls").getAttribute("aria-pressed")).toBe("true");

  await page.keyboard.press("/");
  await page.keyboard.type("fjk");
  expect(await filter.inputValue()).toBe("fjk");
  await filter.fill("");
  await page.keyboard.press("Enter");
  await focused("[role=grid]");

  await page.keyboard.press("?");
  await text(page.getByRole("dialog")).toContain("Next problem");
  await look(page, "keys");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });
  await page.keyboard.press("Control+1");
  await page.getByRole("switch").waitFor();
  await page.keyboard.press("Control+2");
  await grid.waitFor();

  await page.keyboard.press("Control+k");
  await page.getByRole("option", { name: /Open everything/ }).waitFor();
  await look(page, "palette");
  await page.keyboard.type("raw mess");
  await page.keyboard.press("Enter");
  await page.getByRole("grid", { name: "Messages" }).waitFor();
});

test("scrolled away, it counts new calls and the selection stays put", async () => {
  const home = new Home();
  const agent = await home.record("everything", everything);
  const echo = async (from: number, to: number) => {
    for (let n = from; n < to; n++) await use(agent, "echo", { message: `number ${n}` });
  };
  await echo(0, 100);
  const page = await openWindow(home);
  const { row, selected, grid, button } = viewer(page);
  await row(/number 99"/).waitFor();
  await grid.hover();
  await page.mouse.wheel(0, -10_000);
  await row(/number 3"/).click();

  await echo(100, 137);
  await button("37 new · Follow").waitFor();
  await text(selected).toContain('number 3"');
  await look(page, "calls-scrolled");
  await button("37 new · Follow").click();
  await row(/number 136"/).waitFor();
});

test("Tools lists definitions, and a tool is blocked and hidden in the running proxy", async () => {
  const home = new Home();
  const agent = await recordAgent(home);
  const page = await openWindow(home);
  const { button, footer, shows, grid } = viewer(page);

  await page.getByRole("tab", { name: "Tools" }).click();
  await text(page.getByRole("main")).toMatch(
    /mcp-servers\/everything[\s\S]*test-agent\s+2\.1\.0\s+sampling[\s\S]*2025-11-25/,
  );
  await button("get-sum").click();
  await text(page.getByRole("table")).toContain('"inputSchema"');
  await button("Block in Cursor: echo").click();
  await button("Hide in Cursor: get-env").click();
  await text(footer).toContain("Blocked: echo · Hidden: get-env");
  await look(page, "tools");

  const refusal = await use(agent, "echo", { message: "hello" });
  expect(refusal.isError).toBe(true);
  expect(JSON.stringify(refusal.content)).toMatch(/blocked/i);
  expect((await agent.listTools()).tools.map((tool) => tool.name)).not.toContain("get-env");

  await button("Show 2 calls of get-sum").click();
  await shows("get-sum", "get-sum");
  await page.getByRole("combobox").fill("");
  await button(/^Blocked \d/).click();
  await shows("echo");
  await look(page, "calls-blocked");

  await footer.getByRole("button").click();
  await look(page, "rules");
  await page.getByRole("dialog").getByRole("button", { name: "Unblock echo" }).click();
  await page.getByRole("dialog").getByText("is blocked").waitFor({ state: "detached" });
  expect((await use(agent, "echo", { message: "hello" })).isError).toBeFalsy();
  await page.keyboard.press("Escape");

  await page.getByRole("tab", { name: /Stderr/ }).click();
  await text(grid).toContain("Starting default (STDIO) server");
  await look(page, "stderr");
});
