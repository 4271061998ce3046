import { expect, test } from "vitest";
import { everything, Home } from "./support/home";
import { browse, look, openWindow, serve, text } from "./support/window";

test("the empty state runs the demo, and its calls appear as they are made", async () => {
  const home = new Home();
  const page = await openWindow(home);
  await page.getByRole("button", { name: "Sessions", exact: true }).click();
  await look(page, "sessions-empty");
  await page.getByRole("button", { name: "Run the demo" }).click();

  await text(page.getByRole("grid")).toContain("Unknown tool: delete_note");
  await page
    .getByRole("row", { name: /sync_notes/ })
    .first()
    .click();
  const detail = page.getByRole("region", { name: "Detail" });
  await text(detail).toContain("the index is locked");
  await text(detail).toContain("cannot lock index.db");
  await text(detail).toContain('"api_key": "[REDACTED]"');
  await text(page.getByRole("row", { name: /sync_notes/ }).last()).toContain("retry");
  await look(page, "sessions-demo");
});

test("it opens on the newest session, moves on to a newer one, and shows payloads as text", async () => {
  const home = new Home();
  await (await home.record("first", everything)).close();
  const page = await openWindow(home);
  const heading = page.getByRole("region", { name: "Session", exact: true }).getByRole("heading").first();
  await text(heading).toBe("first");

  const client = await home.record("second", everything);
  await text(heading).toBe("second");
  const markup = '<img src="https://example.invalid/x" onerror="document.title=1"><b>bold</b>';
  await client.callTool({ name: "echo", arguments: { message: markup } });
  await text(page.getByRole("region", { name: "Detail" })).toContain(`Echo: ${markup}`);
  expect(await page.locator("main img, main b").count()).toBe(0);

  await client.callTool({ name: "get-tiny-image", arguments: {} });
  await expect.poll(() => page.locator("main img").evaluate((image: HTMLImageElement) => image.naturalWidth)).toBe(20);
});

test("a server that dies at its start shows why", async () => {
  const home = new Home();
  const dying = { command: "node", args: ["-e", "console.error('DATABASE_URL is not set'); process.exit(3)"] };
  await expect(home.record("orders", dying)).rejects.toThrow("Connection closed");
  const page = await openWindow(home);
  await text(page.getByRole("main")).toMatch(/exited with status 3[\s\S]*DATABASE_URL is not set/);
  await look(page, "sessions-failed");
  await page.getByRole("button", { name: "Servers", exact: true }).click();
  await text(page.getByRole("listitem", { name: "orders" })).toContain("exited with status 3");
});

test("the page says so when Sightglass has stopped", async () => {
  const home = new Home();
  const { url, stop } = await serve(home);
  const page = await browse(home, url);
  await page.getByRole("button", { name: "Run the demo" }).waitFor();
  await stop();
  await text(page.getByRole("main")).toContain("Sightglass has stopped");
});
