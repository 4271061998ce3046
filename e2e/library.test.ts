import { rmSync } from "node:fs";
import { expect, test } from "vitest";
import { cursorConfig, everything, Home, root } from "./support/home";
import { use, viewer } from "./support/viewer";
import { browse, look, openWindow, serve, text } from "./support/window";

const memory = (home: Home) => ({ command: "mcp-server-memory", env: { MEMORY_FILE_PATH: home.path("memory.jsonl") } });

test("a client's servers are merged in order of time, and a killed proxy reads as ended", async () => {
  const home = new Home();
  const first = await home.record("everything", everything);
  const second = await home.record("memory", memory(home));
  const page = await openWindow(home);
  const { sidebar, heading, shows, filter, footer } = viewer(page);
  await sidebar.getByRole("button", { name: /All of Cursor/ }).click();
  await text(heading).toBe("All of Cursor");

  await use(first, "echo", { message: "one" });
  await use(second, "read_graph");
  await use(first, "get-sum", { a: 1, b: 2 });
  await shows("initialize", "initialize", "echo", "read_graph", "get-sum");
  await look(page, "merged");
  await filter.fill("server:memory ");
  await shows("initialize", "read_graph");

  process.kill(second.transport.pid, "SIGKILL");
  await text(footer).toContain("Recording 1 server");
  await text(sidebar).toMatch(/LIVE\s+everything[\s\S]*TODAY\s+memory/);
});

test("sessions are searched, and deleted only after asking", async () => {
  const home = new Home();
  for (const name of ["alpha", "beta", "gamma"]) await (await home.record(name, memory(home))).close();
  await home.record("running", memory(home));
  const page = await openWindow(home);
  const { sidebar, heading, button } = viewer(page);
  const names = () => home.json("sessions").map((session) => session.name);

  await sidebar.getByRole("searchbox").fill("bet");
  await text(sidebar.locator(".session-name")).toBe("beta");
  await sidebar.getByRole("button", { name: /beta/ }).click();
  await text(heading).toBe("beta");
  await button("More for this session").click();
  await look(page, "session-menu");
  await page.getByRole("menuitem", { name: "Delete this session…" }).click();
  await button("Delete").click();
  await text(heading).toBe("running");
  expect(names()).toEqual(["running", "gamma", "alpha"]);

  for (const answer of ["Cancel", "Delete all"]) {
    await button("More for all sessions").click();
    await page.getByRole("menuitem", { name: "Delete all sessions…" }).click();
    await page.getByRole("dialog").waitFor();
    expect(names()).toHaveLength(3);
    await button(answer).click();
  }
  await expect.poll(names).toEqual(["running"]);
});

test("a file opens by path or by drop, and one that is damaged, deleted or no trace says so", async () => {
  const home = new Home();
  const agent = await home.record("everything", everything);
  await use(agent, "echo", { message: "kept" });
  await agent.close();
  const { path } = home.json("sessions")[0];
  const lines = home.read(path).trimEnd().split("\n");
  const page = await openWindow(home);
  const { grid, heading, row, detail } = viewer(page);
  const main = page.getByRole("main");
  await text(grid).toContain("kept");

  rmSync(path);
  await text(main).toContain("The file has been deleted");
  await text(grid).toContain("kept");

  const open = async (file: string) => {
    await page.keyboard.press("Control+o");
    await page.getByLabel("Path", { exact: true }).fill(file);
    await page.keyboard.press("Enter");
  };
  await open(home.path(cursorConfig));
  await text(page.getByRole("dialog")).toContain("not a Sightglass trace");
  await look(page, "open-no-trace");
  await page.keyboard.press("Escape");
  await page.getByRole("dialog").waitFor({ state: "detached" });

  await open(home.write("torn.jsonl", [...lines.slice(0, 3), "#damaged#", ...lines.slice(3)].join("\n").slice(0, -20)));
  await text(main).toMatch(/1 damaged line[\s\S]*last line of the trace is cut short/);
  await text(grid).toContain("kept");
  await look(page, "damaged");

  const dataTransfer = await page.evaluateHandle(
    (contents) => {
      const transfer = new DataTransfer();
      transfer.items.add(new File([contents], "dropped.jsonl"));
      return transfer;
    },
    home.read(`${root}/internal/formats/trace/testdata/v1.jsonl`),
  );
  await main.dispatchEvent("dragover", { dataTransfer });
  await page.getByText("Drop a trace to open it").waitFor();
  await main.dispatchEvent("drop", { dataTransfer });
  await text(heading).not.toBe("everything");
  await row(/not recorded/).click();
  await text(detail).toContain("its copy could not be written");
  await look(page, "gap");
});

test("another tool's trace claims nothing that it did not capture, and is added to the library", async () => {
  const home = new Home();
  const file = home.write("theirs.jsonl", home.read(`${root}/internal/formats/convert/testdata/greenlight.jsonl`));
  const page = await openWindow(home);
  const { button, detail, row, sidebar } = viewer(page);
  const main = page.getByRole("main");
  await button("Run the demo").waitFor();
  await page.keyboard.press("Control+o");
  await page.getByLabel("Path", { exact: true }).fill(file);
  await page.keyboard.press("Enter");

  await row(/tools\/call/)
    .first()
    .click();
  await text(detail).toMatch(/tools\/call[\s\S]*Not captured/);
  expect(await detail.innerText()).not.toMatch(/Block|Capture settings/);
  expect(await page.getByLabel("Statistics").getByRole("img", { name: "Not captured" }).count()).toBe(3);
  await look(page, "foreign");
  await page.getByRole("tab", { name: "Stderr" }).click();
  await text(main).toContain("Stderr was not captured");
  await page.getByRole("tab", { name: "Tools" }).click();
  await text(main).toContain("The handshake was not captured");

  rmSync(file);
  await button("Add to library").click();
  await text(page.getByRole("alert")).toContain("no such file");
  await button("Servers").click();
  await text(page.getByRole("alert")).toBe("");

  home.write(file, home.read(`${root}/internal/formats/convert/testdata/greenlight.jsonl`));
  await button("Sessions").click();
  await button("Add to library").click();
  await text(sidebar).not.toMatch(/opened/i);
  expect(home.json("sessions")).toHaveLength(1);
});

test("settings take effect and are kept, as is the layout", async () => {
  const home = new Home();
  const ui = await serve(home);
  let page = await browse(home, ui.url);
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("Keep").selectOption("metadata");
  await page.getByLabel("More secret patterns").fill("ticket-(");
  await page.getByLabel("Mark a call as slow after").fill("0.001ms");
  await text(page.getByRole("alert")).toContain("missing closing )");
  await look(page, "settings");
  await page.getByLabel("Theme").selectOption("dark");
  await page.getByLabel("Price of a million tokens").fill("1000000");
  await page.keyboard.press("Escape");
  await expect.poll(() => home.read(".sightglass/settings.yaml")).toContain("1000000");
  await text(page.getByRole("dialog")).toContain("Not saved: More secret patterns.");
  await look(page, "settings-refused");
  await page.getByRole("button", { name: "Close without saving" }).click();

  // A pattern that is refused only as the sheet closes keeps it open too.
  await page.getByRole("button", { name: "Settings" }).click();
  await page.getByLabel("More secret patterns").fill("order-[");
  await page.keyboard.press("Escape");
  await text(page.getByRole("alert")).toContain("missing closing ]");
  await page.getByLabel("More secret patterns").fill("order-[0-9]+");
  await page.keyboard.press("Escape");
  await expect.poll(() => page.getByRole("dialog").count()).toBe(0);
  expect(home.read(".sightglass/settings.yaml")).toContain("order-[0-9]+");

  const agent = await home.record("everything", everything);
  await use(agent, "echo", { message: "private words" });
  await page.getByRole("button", { name: "Sessions", exact: true }).click();
  await text(viewer(page).detail).toMatch(/Not captured[\s\S]*Capture settings/);
  await text(viewer(page).footer).toContain("Payloads off");
  await text(page.getByRole("main")).toMatch(/≈\$\d\d\.00[\s\S]*Slow\s+2/);
  await look(page, "uncaptured");
  await page.getByRole("separator", { name: "Width of the detail" }).press("ArrowLeft");
  await expect.poll(() => home.read(".sightglass/window.json")).toContain("436");

  await ui.stop();
  page = await openWindow(home);
  expect((await viewer(page).detail.boundingBox()).width).toBeCloseTo(435, -0.5);
  expect(await page.locator("html").getAttribute("data-theme")).toBe("dark");
});
