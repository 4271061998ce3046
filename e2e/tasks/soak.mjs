// Uses the window at the given address until its input ends, for tools/bench/soak.
// Each round ends in the same place, and prints what the page then holds.
import { execFileSync } from "node:child_process";
import { chromium } from "playwright-core";

let ended = false;
process.stdin.on("end", () => (ended = true)).resume();

const browser = await chromium.launch({
  executablePath: execFileSync("sh", ["-c", "command -v chromium"], { encoding: "utf8" }).trim(),
  args: ["--disable-gpu", "--disable-quic"],
});
try {
  const page = await browser.newPage({ viewport: { width: 1280, height: 800 } });
  page.setDefaultTimeout(120_000);
  page.on("pageerror", (error) => {
    console.error(error);
    process.exitCode = 1;
  });
  const tools = await page.context().newCDPSession(page);
  await page.goto(process.argv[2]);
  await page.locator("[role=grid]").waitFor();

  /** Clicks one of the matches, if there are any, and looks at the result for a moment. */
  async function click(selector, n, words = "", ms = 1500) {
    if (ended) return;
    await page.evaluate(
      ([selector, n, words]) => {
        const found = [...document.querySelectorAll(selector)].filter((each) => each.textContent.includes(words));
        for (const type of ["mousedown", "mouseup", "click"]) {
          found[n % found.length]?.dispatchEvent(new MouseEvent(type, { bubbles: true }));
        }
      },
      [selector, n, words],
    );
    await page.waitForTimeout(ms);
  }

  const screen = "nav[aria-label=Screens] button";
  const session = ".session-list button";
  const earlier = await page.locator(session).count();
  for (let n = 0; n < earlier; n++) await click(session, n, "", 150);
  for (let round = 0; !ended; round++) {
    for (const n of [round, round * 7 + 1]) {
      await click(session, n);
      await click("[role=rowgroup] [role=row]", n);
      await click("[role=tab]", n);
    }
    await click(session, 0, ["bridged", "local"][round % 2]);
    await click(screen, round);
    await click(screen, 0, "Sessions");
    await click(session, 0, "local");
    await click("[role=tab]", 0);
    if (ended) break;
    await page.locator("[role=grid]").waitFor();
    await tools.send("HeapProfiler.collectGarbage");
    const { usedSize: heap } = await tools.send("Runtime.getHeapUsage");
    const { nodes, jsEventListeners: listeners } = await tools.send("Memory.getDOMCounters");
    console.log(JSON.stringify({ heap, nodes, listeners }));
  }
} finally {
  await browser.close();
}
