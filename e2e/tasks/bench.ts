import { readdirSync, readFileSync } from "node:fs";
import type { Page } from "playwright-core";
import { test } from "vitest";
import { Home, sightglass } from "../support/home";
import { generate, use, viewer } from "../support/viewer";
import { browse, look, openWindow, serve } from "../support/window";

// What a person sees, in Chromium. docs/reference/performance.md describes the method.

async function timed(work: () => unknown): Promise<number> {
  const began = performance.now();
  await work();
  return performance.now() - began;
}

function report(what: string, ms: number, baseline: string, baselineMs: number): void {
  const ratio = (ms / baselineMs).toFixed(2);
  console.log(
    `${what.padEnd(52)} ${ms.toFixed(0).padStart(6)} ms   ${ratio}x ${baseline} (${baselineMs.toFixed(1)} ms)`,
  );
}

const share = (times: number[], part: number) => times.toSorted((a, b) => a - b)[Math.ceil(times.length * part) - 1];

/** Waits, frame by frame, until the selector's text has the words. */
function appears(page: Page, selector: string, words: string) {
  return page.waitForFunction(([s, w]) => document.querySelector(s)?.textContent.includes(w), [selector, words], {
    timeout: 120_000,
  });
}

/** Starts the back end and loads its page, in a browser that is already running. */
async function start(home: Home): Promise<{ page: Page; load(): Promise<unknown> }> {
  const idle = await serve(new Home());
  const page = await browse(home, idle.url, 1, "http://127.0.0.1:");
  return { page, load: async () => page.goto((await serve(home)).url) };
}

test("a million messages", async () => {
  const home = new Home();
  const path = home.path(".sightglass/sessions/big.jsonl");
  generate("make-session", path, "500000");
  const read = await timed(() => readFileSync(path));
  const { page, load } = await start(home);
  const first = await timed(() => load().then(() => appears(page, "[role=rowgroup]", "query:")));
  report("First rows of a million messages", first, "a plain read", read);
  if (process.env.SHOTS) {
    await viewer(page).button("Cancel").click();
    await look(page, "loading");
    await viewer(page).button("Read the rest").click();
  }
  report("All of them", first + (await timed(() => appears(page, "footer", "of 500,"))), "a plain read", read);
  const jump = await timed(() =>
    viewer(page)
      .grid.press("Home")
      .then(() => appears(page, "[role=row][aria-selected=true]", "initialize")),
  );
  report("A jump from the last row to the first", jump, "a plain read", read);
});

test("5,000 sessions", async () => {
  const home = new Home();
  const folder = home.path(".sightglass/sessions");
  generate("make-folder", folder, "5000");
  const read = await timed(() => readdirSync(folder).map((name) => readFileSync(`${folder}/${name}`)));
  const { page, load } = await start(home);
  report(
    "The list of 5,000 sessions",
    await timed(() => load().then(() => appears(page, ".session-list", "Show older"))),
    "a plain read",
    read,
  );
});

test("live calls", async () => {
  const home = new Home();
  const agent = await home.record("notes", { command: sightglass, args: ["demo-server"] });
  const page = await openWindow(home);
  await appears(page, "[role=grid]", "initialize");
  const { path } = home.json("sessions")[0];
  const [shown, written]: number[][] = [[], []];
  for (let n = 0; n < 30; n++) {
    const mark = `mark-${n}-`;
    await page.waitForTimeout(30 + ((n * 37) % 200));
    const began = performance.now();
    await use(agent, "read_note", { id: 1, mark });
    while (!readFileSync(path, "utf8").includes(mark));
    written.push(performance.now() - began);
    await appears(page, "[role=grid]", mark);
    shown.push(performance.now() - began);
  }
  report("From a call to its row, p50", share(shown, 0.5), "reading it from the file", share(written, 0.5));
  report("From a call to its row, p95", share(shown, 0.95), "reading it from the file", share(written, 0.95));

  const press = async () => {
    const times = [];
    for (let n = 0; n < 20; n++) {
      const [key, title] = n % 2 ? ["End", "read_note"] : ["Home", "initialize"];
      times.push(await timed(() => page.keyboard.press(key).then(() => appears(page, ".detail-head", title))));
    }
    return share(times, 0.95);
  };
  const quiet = await press();
  await page.keyboard.press("f");
  // The official client cannot keep this rate up, so the lines are written straight to its pipe.
  let id = 1e6;
  const line = () =>
    `{"jsonrpc":"2.0","id":${id++},"method":"tools/call","params":{"name":"read_note","arguments":{"id":1}}}\n`;
  const server = agent.transport._process;
  server.stdout.removeAllListeners("data");
  const began = performance.now();
  const flood = setInterval(
    () => server.stdin.write(Array.from({ length: 1e6 + 5 * (performance.now() - began) - id }, line).join("")),
    10,
  );
  await page.waitForTimeout(4000);
  const busy = await press();
  clearInterval(flood);
  report("From a key to its detail at 5,000 calls a second, p95", busy, "with no traffic", quiet);
});
