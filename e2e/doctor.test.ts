import { spawn } from "node:child_process";
import { once } from "node:events";
import { expect, onTestFinished, test } from "vitest";
import { cursorConfig, desktopConfig, everything, Home, modules, sightglass } from "./support/home";
import { look, openWindow, text } from "./support/window";

test("a problem shows unasked, Apply fix proves its repair, and Undo takes it back", async () => {
  const home = new Home();
  const before = home.configure(desktopConfig, {
    everything,
    healthy: { command: sightglass, args: ["demo-server"] },
    crashes: { command: "sh", args: ["-c", "echo 'the licence has expired' >&2; exit 7"] },
  });
  const page = await openWindow(home);
  const row = (name: string) => page.getByRole("listitem", { name });
  await text(row("everything")).toContain("Claude Desktop may not look there");
  expect(await row("crashes").innerText()).not.toContain("Fix:");

  await page.getByRole("button", { name: "Check all" }).click();
  await text(row("healthy")).toContain("listed 4 tools");
  await text(row("crashes")).toMatch(/status 7.*the licence has expired.*Sightglass does not recognise the cause/);
  await look(page, "doctor-checked");
  expect(home.read(desktopConfig)).toBe(before);

  await row("everything").getByRole("button", { name: "Apply fix" }).click();
  await text(row("everything")).toMatch(/Fixed\..*answered in.*listed \d+ tools/);
  await text(row("everything")).toContain("Applied: Use ");
  await look(page, "doctor-fixed");
  const fixed = home.entry(desktopConfig, "everything");
  expect(fixed.command).toBe(`${modules}/.bin/mcp-server-everything`);
  await (await home.connect(fixed)).ping();

  await row("everything").getByRole("button", { name: "Undo" }).click();
  await text(row("everything")).toContain("may not look there");
  expect(home.read(desktopConfig)).toBe(before);
});

test("a real launch that fails appears with its fix, and unwrapping that fix warns", async () => {
  const home = new Home();
  home.write("notes/settings.json", "{}");
  const script = home.write(
    "notes/run.sh",
    `#!/bin/sh\n: < settings.json || exit 1\nexec ${sightglass} demo-server\n`,
    0o755,
  );
  home.configure(cursorConfig, { notes: { command: script, args: [] } });
  const page = await openWindow(home);
  await page.getByRole("switch", { name: "Record notes" }).click();
  await page.getByText("Restart Cursor to start recording").waitFor();

  await expect(home.connect(home.entry(cursorConfig, "notes"))).rejects.toThrow();
  const row = page.getByRole("listitem", { name: "notes" });
  await text(row).toContain("looks for settings.json in its working folder");
  await look(page, "doctor-failed");

  await page.getByRole("button", { name: "Open notes" }).click();
  await page.getByRole("tab", { name: "Launch" }).click();
  await text(page.getByRole("row", { name: /^PATH/ })).toMatch(
    /differs[\s\S]*\.desktop\/bin[\s\S]*node_modules\/\.bin/,
  );
  await look(page, "launch");

  await page.getByRole("button", { name: "Servers", exact: true }).click();
  await row.getByRole("button", { name: "Apply fix" }).click();
  await text(row).toContain("Only Sightglass's proxy can do this");
  await (await home.connect(home.entry(cursorConfig, "notes"))).ping();
  await page.getByRole("switch", { name: "Record notes" }).click();
  await text(page.getByRole("dialog")).toContain("--cwd");
});

test("a project's server starts only after the user agrees, and a check can be cancelled", async () => {
  const home = new Home();
  home.configure("work/.mcp.json", {
    team: { command: "/bin/sh", args: ["-c", `: > ${home.path("started")}; exec /bin/sleep 600`] },
  });
  home.write(".claude.json", JSON.stringify({ projects: { [home.path("work")]: {} } }));
  const page = await openWindow(home);
  await page.getByRole("button", { name: "Check all" }).click();
  await page.getByRole("button", { name: "Test launch of team" }).click();
  await text(page.getByRole("alert")).toContain("Someone else may have written the entry team in Claude Code's config");
  await look(page, "doctor-question");
  expect(() => home.read("started")).toThrow();

  await page.getByRole("button", { name: "Yes" }).click();
  await expect.poll(() => home.read("started")).toBe("");
  await page.getByRole("button", { name: "Cancel", exact: true }).click();
  await page.getByRole("button", { name: "Check all" }).waitFor();
});

test("a server that outlived its client is listed, and ended on request", async () => {
  const home = new Home();
  // The client starts a server that ignores the end of its input, and is gone a moment later.
  const start = `${sightglass} run --name stubborn --client cursor -- /bin/sleep 100 < /dev/null > /dev/null & /bin/sleep 1`;
  await once(spawn("/bin/sh", ["-c", start], { env: home.env, stdio: "ignore" }), "exit");
  onTestFinished(() => void home.run("leftovers", "--end", "--yes"));
  home.configure(cursorConfig, {});

  const page = await openWindow(home);
  await page.getByRole("button", { name: "Servers", exact: true }).click();
  await text(page.getByRole("region", { name: "Left running" })).toMatch(/stubborn of Cursor: processes \d+.*MiB/);
  await look(page, "leftovers");
  await page.getByRole("button", { name: "End stubborn" }).click();
  await page.getByRole("region", { name: "Left running" }).waitFor({ state: "detached" });
  expect(home.json("leftovers")).toEqual([]);
});

test("Find a fix goes to the failed server's row, however far down it is", async () => {
  const home = new Home();
  const others = Object.fromEntries(Array.from({ length: 20 }, (_, i) => [`other-${i}`, everything]));
  home.configure(desktopConfig, others);
  await expect(home.record("gone", { command: home.path("removed/server") })).rejects.toThrow();
  const page = await openWindow(home);
  await page.getByRole("button", { name: "Find a fix" }).click();
  const row = page.getByRole("listitem", { name: "gone" });
  await text(row).toContain("Fix:");
  await expect.poll(async () => (await row.boundingBox()).y).toBeLessThan(750);
});

test("a wrong path and a missing key are given under the row, and written once the server starts", async () => {
  const home = new Home();
  const script = home.write(
    "work/serve.sh",
    `#!/bin/sh\n[ "$NOTES_TOKEN" ] || { echo "Error: NOTES_TOKEN is required" >&2; exit 1; }\nexec ${sightglass} demo-server\n`,
    0o755,
  );
  const before = home.configure(cursorConfig, { notes: { command: "sh", args: ["/path/to/start.sh"] } });
  const page = await openWindow(home);
  const row = page.getByRole("listitem", { name: "notes" });
  await row.getByLabel("Argument 1").fill(script);
  await page.keyboard.press("Enter");
  await text(row).toContain("The server needs NOTES_TOKEN");
  expect(home.read(cursorConfig)).toBe(before);

  await row.getByLabel("NOTES_TOKEN").fill("correct-horse");
  expect(await row.getByLabel("NOTES_TOKEN").getAttribute("type")).toBe("password");
  await look(page, "doctor-questions");
  await row.getByRole("button", { name: "Try and save" }).click();
  await text(row).toContain("Fixed.");
  expect(home.entry(cursorConfig, "notes")).toEqual({
    command: "sh",
    args: [script],
    env: { NOTES_TOKEN: "correct-horse" },
  });
});
