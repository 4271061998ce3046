import { spawn, spawnSync } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, readFileSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import type axe from "axe-core";
import { chromium, type Locator, type Page } from "playwright-core";
import { expect, onTestFinished } from "vitest";
import { type Home, modules, root, sightglass } from "./home";

const shots = join(root, "build/shots");

/** Starts `sightglass ui`, and returns its address. */
export async function serve(home: Home): Promise<{ url: string; stop(): Promise<void> }> {
  const ui = spawn(sightglass, ["ui"], { env: home.env, cwd: home.dir, stdio: ["ignore", "pipe", "ignore"] });
  const ended = once(ui, "exit");
  const stop = async () => {
    ui.kill();
    await ended;
  };
  onTestFinished(stop);
  const [url] = await once(createInterface(ui.stdout), "line");
  return { url, stop };
}

const find = (program: string) => spawnSync("sh", ["-c", `command -v ${program}`], { encoding: "utf8" }).stdout.trim();

export const chromiumPath = find("chromium");

// The headless shell is the same engine without the browser's own interface, so a page opens in a third of the time.
// The tasks take pictures and measurements, which are of the browser that people use.
const executablePath = (!process.env.TASK && find("chromium-headless-shell")) || chromiumPath;

/** Opens an address in Chromium. An error on the page, or a request to anywhere else, fails the test. */
export async function browse(home: Home, url: string, scale = 1, allowed = new URL(url).origin): Promise<Page> {
  const browser = await chromium.launch({
    executablePath,
    args: ["--disable-gpu", "--disable-quic", `--force-device-scale-factor=${scale}`, "--window-size=1280,800"],
    env: { PATH: "/usr/bin:/bin", HOME: home.path(".browser") },
  });
  const context = await browser.newContext({
    viewport: scale === 1 ? { width: 1280, height: 800 } : null,
    permissions: ["clipboard-read", "clipboard-write"],
  });
  const page = await context.newPage();
  page.setDefaultTimeout(20_000);
  const faults: string[] = [];
  page.on("pageerror", (error) => faults.push(error.stack ?? error.message));
  page.on("request", (request) => {
    if (!request.url().startsWith(allowed) && !request.url().startsWith("data:")) faults.push(request.url());
  });
  onTestFinished(async ({ task }) => {
    if (task.result?.state === "fail") await page.screenshot({ path: join(shots, "failed.png") });
    await browser.close();
    expect(faults).toEqual([]);
  });
  await page.goto(url);
  return page;
}

export async function openWindow(home: Home, scale = 1): Promise<Page> {
  return browse(home, (await serve(home)).url, scale);
}

/** Waits until the element's text, or the list of the elements' texts, matches. */
export function text(locator: Locator) {
  return expect.poll(async () => (await locator.allInnerTexts()).join("\n"), { timeout: 20_000 });
}

/**
 * Checks the page's accessibility, in both themes. With SHOTS set it also saves
 * the page in build/shots: light, dark and at the least size.
 */
export async function look(page: Page, name: string): Promise<void> {
  if (!(await page.evaluate("'axe' in window"))) {
    await page.evaluate(`${readFileSync(join(modules, "axe-core/axe.min.js"), "utf8")};undefined`);
  }
  for (const [variant, colorScheme, width, height] of [
    ["small", "light", 900, 560],
    ["dark", "dark", 1280, 800],
    ["light", "light", 1280, 800],
  ] as const) {
    if (variant === "small" && !process.env.SHOTS) continue;
    await page.emulateMedia({ colorScheme });
    await page.setViewportSize({ width, height });
    await page.waitForTimeout(process.env.SHOTS ? 300 : 50);
    if (process.env.SHOTS) await page.screenshot({ path: join(shots, `${name}-${variant}.png`) });
    if (variant === "small") continue;
    const violations = await page.evaluate<axe.Result[]>(
      "axe.run({ resultTypes: ['violations'] }).then((results) => results.violations)",
    );
    const found = violations.flatMap(({ id, nodes }) =>
      nodes.map((node) => `${id}: ${node.html} ${node.failureSummary}`),
    );
    expect.soft(found, `${name}, ${variant}`).toEqual([]);
  }
}

/** Opens the native window on a display of its own. The result takes steps, as native_window.py describes them. */
export function openNative(
  home: Home,
  env: Record<string, string> = {},
  bus: string[] = [],
): (step: string) => Promise<void> {
  mkdirSync(shots, { recursive: true });
  const script = join(import.meta.dirname, "native_window.py");
  const display = ["-a", "-s", "-screen 0 1280x800x24 -noreset", "dbus-run-session", ...bus, "--"];
  const driver = spawn("xvfb-run", [...display, "/usr/bin/python3", script, `${sightglass}-app`], {
    env: { ...home.env, PATH: "/usr/bin:/bin", GIO_USE_VFS: "local", ...env },
    cwd: home.dir,
    stdio: ["pipe", "pipe", "ignore"],
  });
  const ended = once(driver, "exit");
  onTestFinished(async () => {
    driver.stdin.end();
    await ended;
  });
  const lines = createInterface(driver.stdout)[Symbol.asyncIterator]();
  return async (step) => {
    driver.stdin.write(`${step.replace(/^shot=/, `shot=${shots}/`)}\n`);
    let line = await lines.next();
    // The desktop's own services print here too.
    while (!line.done && !/^(ok$|FAIL )/.test(line.value)) line = await lines.next();
    expect(line.value, step).toBe("ok");
  };
}
