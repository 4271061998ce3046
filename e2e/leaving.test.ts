import { existsSync, readdirSync } from "node:fs";
import { expect, test } from "vitest";
import { cursorConfig, desktopConfig, everything, Home } from "./support/home";
import { look, openNative, openWindow, text } from "./support/window";

test("Settings unwraps everything and deletes the data, once no server needs the proxy", async () => {
  const home = new Home();
  const before = [cursorConfig, desktopConfig].map((config) => home.configure(config, { everything }));
  home.run("wrap", "--all");
  home.run("serve", "--add", "cursor");
  await (await home.connect(home.entry(desktopConfig, "everything"))).close();
  const running = await home.connect(home.entry(cursorConfig, "everything"));
  const page = await openWindow(home);
  const button = (name: string) => page.getByRole("button", { name, exact: true });

  await button("Settings").click();
  await button("Uninstall…").scrollIntoViewIfNeeded();
  await look(page, "leave-settings");
  await button("Uninstall…").click();
  await text(page.getByLabel("Entries")).toMatch(
    /Unwraps everything in Claude Desktop[\s\S]*Removes sightglass in Cursor/,
  );
  await look(page, "leave-ask");
  await button("Cancel").click();
  expect(home.entry(cursorConfig, "everything").command).toContain(".sightglass");

  await button("Uninstall…").click();
  await button("Unwrap and delete").click();
  await text(page.locator(".leave-outcome")).toMatch(
    /Not everything is gone yet[\s\S]*Still running through the proxy: everything in Cursor/,
  );
  await look(page, "leave-held");
  expect([home.read(cursorConfig), home.read(desktopConfig)]).toEqual(before);
  await running.ping();

  await running.close();
  await expect.poll(() => home.json("sessions").filter((session) => session.live)).toEqual([]);
  await button("Try again").click();
  await text(page.locator(".leave-outcome")).toContain("Sightglass is out of your configs");
  await look(page, "leave-done");
  home.configure(cursorConfig, { everything, added: everything });
  await page.reload();
  await text(page.getByRole("alert")).toContain("start it again");
  expect(existsSync(home.path(".sightglass"))).toBe(false);
});

test("the native window leaves no folder behind when it closes", async () => {
  const home = new Home();
  const before = home.configure(cursorConfig, { everything });
  const step = openNative(home);
  await step("press=Record everything");
  await step("wait=Restart Cursor to start recording");
  await step("press=Settings");
  await step("press=Uninstall…");
  await step("wait=It cannot be undone");
  await step("press=Unwrap and delete");
  await step("wait=Sightglass is out of your configs");
  await step("press=Quit");
  await step("exit");
  expect(home.read(cursorConfig)).toBe(before);
  expect(existsSync(home.path(".sightglass"))).toBe(false);
  // WebKit's network process may write this one marker as the window exits.
  const marker = /^\.local\/share\/sightglass-app(\/storage(\/[\w-]{43}){0,2}(\/origin)?)?$/;
  const names = readdirSync(home.dir, { recursive: true, encoding: "utf8" });
  expect(names.filter((name) => name.includes("sightglass") && !marker.test(name))).toEqual([]);
});
