import { expect, test } from "vitest";
import { cursorConfig, Home, shop } from "./support/home";
import { use } from "./support/viewer";
import { openWindow } from "./support/window";

const steps = Number(process.env.WALK_STEPS ?? 200);
const keys = [
  "j",
  "k",
  "n",
  "f",
  "/",
  "Enter",
  "Escape",
  "Escape",
  "End",
  "Control+1",
  "Control+2",
  "Control+3",
  "Control+4",
  "Control+k",
];
/** These end the walk's window, or start other programs. */
const avoided = /Uninstall|Open file|Open it|Show in/;

test.each([Number(process.env.WALK_SEED ?? 1)])(
  "a random walk from seed %i meets no blank screen or error",
  async (seed) => {
    let state = seed;
    const below = (n: number) => {
      state = (state * 48_271) % 2_147_483_647;
      return state % n;
    };
    const home = new Home();
    const arrive = async () => {
      const agent = await home.record(
        `shop-${below(2)}`,
        shop({ SHOP_PRICE: `${below(3)}`, SHOP_FAULTS: below(2) ? "1" : "" }),
      );
      await agent.listTools();
      await use(agent, "search", below(2) ? { query: "tea" } : {});
      await agent.close();
    };
    const edits = [
      (now: string) => now.replace("},", "}"),
      (now: string) => now.replace("{", '{"stray": {"command": "cat"},'),
      () => "{}",
    ];
    await arrive();
    const page = await openWindow(home);
    const faults: string[] = [];
    const open = new Set<object>();
    // The back end refuses with 422, which the browser logs and the page shows.
    page.on(
      "console",
      (line) => void (line.type() === "error" && !line.text().includes("422") && faults.push(line.text())),
    );
    page.on("request", (request) => void (request.url().endsWith("/changes") || open.add(request)));
    page.on("requestfinished", (request) => open.delete(request));
    page.on("requestfailed", (request) => open.delete(request));
    const controls = page.locator("button:enabled:visible, [role=row]:visible, [role=menuitem]:visible");

    const walked: string[] = [];
    for (let step = 0; step < steps; step++) {
      const kind = below(40);
      if (kind === 0) {
        home.configure(cursorConfig, {});
        await arrive();
      } else if (kind === 1) home.write(cursorConfig, edits[below(edits.length)](home.read(cursorConfig)));
      else if (kind === 2) await page.keyboard.type("is:error ");
      else if (kind < 12) await page.keyboard.press(keys[below(keys.length)]);
      else {
        const within = page.locator("[role=dialog], [role=menu]").last();
        const choices = (await within.count()) ? within.locator(controls) : controls;
        const control = choices.nth(below(Math.max(await choices.count(), 1)));
        const name = await control
          .evaluate((it) => it.ariaLabel ?? it.textContent ?? "", null, { timeout: 300 })
          .catch(() => "");
        walked.push(name);
        // It may be gone, or covered, by the time of the click.
        if (!avoided.test(name)) await control.click({ timeout: 300 }).catch(() => {});
      }
      const why = `after ${walked.slice(-8).join(" > ")}`;
      await expect.poll(() => page.locator("main").innerText(), { message: why }).not.toBe("");
      expect(await page.getByRole("button", { name: "Try again" }).count(), why).toBe(0);
      expect(faults, why).toEqual([]);
    }
    await expect.poll(() => open.size).toBe(0);
  },
);
