import { expect, test } from "vitest";
import { Home } from "./support/home";
import { generate, viewer } from "./support/viewer";
import { openWindow, text } from "./support/window";

// At this scale Chromium lays out no more than 599,188 rows.
test("every one of 700,000 rows can be reached at twice the display scale", async () => {
  const home = new Home();
  generate("make-session", home.path(".sightglass/sessions/big.jsonl"), "350000");
  const page = await openWindow(home, 2);
  const { grid, footer, button, selected, rows } = viewer(page);
  await button("Show every raw message").click();
  await expect.poll(() => footer.innerText(), { timeout: 90_000 }).toMatch(/7\d\d,\d+ of/);
  await page.getByText("The rows so far are below").waitFor({ state: "detached", timeout: 90_000 });
  await text(rows.last()).toContain("The server exited");
  const count = Number(await grid.getAttribute("aria-rowcount"));
  const onScreen = async (index: number) => {
    await expect.poll(() => selected.getAttribute("aria-rowindex")).toBe(String(index));
    const [row, box] = [await selected.boundingBox(), await grid.boundingBox()];
    expect(row.y).toBeGreaterThan(box.y + 26);
    expect(row.y + row.height).toBeLessThan(box.y + box.height + 2);
  };

  await grid.press("Home");
  await onScreen(2);
  await grid.press("End");
  await onScreen(count);
  await grid.press("ArrowUp");
  await onScreen(count - 1);

  await grid.evaluate((element) => element.scrollTo(0, element.scrollHeight / 2));
  await expect.poll(async () => Number(await rows.first().getAttribute("aria-rowindex")) / count).toBeCloseTo(0.5, 2);
});
