import { expect, test } from "vitest";
import { everything, Home } from "../support/home";
import { use, viewer } from "../support/viewer";
import { openWindow } from "../support/window";

test("an idle page, on a session that is live but silent", async () => {
  const home = new Home();
  await use(await home.record("everything", everything), "echo", { message: "rest" });
  const page = await openWindow(home);
  await viewer(page).row(/echo/).click();
  await page.waitForTimeout(5000);

  const devtools = await page.context().newCDPSession(page);
  await devtools.send("Performance.enable", { timeDomain: "threadTicks" });
  const counts = async () => {
    const { metrics } = await devtools.send("Performance.getMetrics");
    return Object.fromEntries(metrics.map(({ name, value }) => [name, value]));
  };
  const requests: string[] = [];
  page.on("request", (request) => requests.push(new URL(request.url()).pathname));
  const before = await counts();
  await page.waitForTimeout(20_000);
  const after = await counts();
  const [cpu, layouts] = ["ProcessTime", "LayoutCount"].map((name) => after[name] - before[name]);
  console.log(
    `An idle page for 20 s: ${(cpu * 1000).toFixed(0)} ms of CPU, ${layouts} layouts, ${requests.length} requests`,
  );
  expect(requests.filter((path) => path !== "/api/changes")).toEqual([]);
  expect(await page.evaluate("document.getAnimations().length")).toBe(0);
});
