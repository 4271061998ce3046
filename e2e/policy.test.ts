import { expect, test } from "vitest";
import { everything, Home } from "./support/home";
import { use, viewer } from "./support/viewer";
import { openWindow } from "./support/window";

test("the page's policy admits the editor's and the dialogs' styles, and nothing inline besides", async () => {
  const home = new Home();
  await use(await home.record("everything", everything), "echo", { message: "styled" });
  const page = await openWindow(home);
  await page.addInitScript(
    "refused = []; addEventListener('securitypolicyviolation', (event) => refused.push(event.effectiveDirective))",
  );
  await page.reload();
  await viewer(page).row(/echo/).click();
  await page.locator(".cm-editor").first().waitFor();
  await page.keyboard.press("Control+k");
  await page.getByRole("dialog").waitFor();
  expect(await page.evaluate("[...document.querySelectorAll('style')].map(({ sheet }) => !!sheet)")).toEqual([
    true,
    true,
  ]);
  expect(await page.evaluate("refused")).toEqual([]);

  await page.evaluate(`document.body.insertAdjacentHTML("beforeend", "<style>p{}</style><p style='top:0'>")`);
  await expect.poll(() => page.evaluate("refused.toSorted()")).toEqual(["style-src-attr", "style-src-elem"]);
});
