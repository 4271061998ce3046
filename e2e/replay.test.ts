import { spawnSync } from "node:child_process";
import { existsSync, rmSync } from "node:fs";
import { dirname, join } from "node:path";
import type { Page } from "playwright-core";
import { expect, test } from "vitest";
import { cursorConfig, Home, sightglass } from "./support/home";
import { use, viewer } from "./support/viewer";
import { look, openWindow, text } from "./support/window";

const desk = { command: "node", args: [join(import.meta.dirname, "support/desk.mjs")] };

function parts(page: Page) {
  const dialog = page.getByRole("dialog");
  return {
    ...viewer(page),
    dialog,
    answer: page.getByRole("region", { name: "Results" }),
    request: page.getByRole("region", { name: "Request" }),
    editor: page.getByRole("region", { name: "Request" }).getByRole("textbox", { name: "Arguments" }),
    tick: (name: RegExp) => dialog.getByRole("checkbox", { name }).click(),
    go: dialog.getByRole("button", { name: /^Replay \d/ }),
    verdict: page.getByRole("main").getByRole("status"),
    async menu(name: string) {
      await page.getByRole("button", { name: "More for this session" }).click();
      await page.getByRole("menuitem", { name }).click();
    },
  };
}

test("a server-memory session is replayed on the file that its entry's env names now", async () => {
  const home = new Home();
  const [first, second] = [home.path("first.jsonl"), home.path("second.jsonl")];
  const agent = await home.record("memory", { command: "mcp-server-memory", env: { MEMORY_FILE_PATH: first } });
  await agent.listTools();
  await use(agent, "create_entities", {
    entities: [{ name: "Teapot", entityType: "thing", observations: ["It's blue"] }],
  });
  await use(agent, "search_nodes", { query: "Teapot" });
  await agent.close();
  home.write(cursorConfig, home.read(cursorConfig).replace(first, second));
  const page = await openWindow(home);
  const { answer, button, dialog, editor, go, request, row, tick, verdict, detail } = parts(page);

  // A read-only call goes at once, and finds the second file empty.
  await button("Resend").click();
  await text(answer).toContain("Differs from the recording");
  await look(page, "replay-resend");
  await button("Sessions").click();

  // Any other waits for Send.
  await row(/create_entities/).click();
  await text(detail).toContain("create_entities");
  await page.keyboard.press("Shift+R");
  await text(request).toMatch(/create_entities.*This is not marked read-only/s);
  await look(page, "replay-nested");

  await button("Sessions").click();
  await text(detail).toContain("create_entities");
  await page.keyboard.press("Control+K");
  await dialog.getByRole("combobox").fill("replay");
  await page.keyboard.press("Enter");
  await text(dialog).toMatch(/mcp-server-memory.*create_entities.*not read-only.*search_nodes/s);
  expect(await go.isDisabled()).toBe(true);
  await look(page, "replay-plan");
  await tick(/Send 1 call/);
  expect(existsSync(second)).toBe(false);
  await go.click();
  await text(verdict).toMatch(/No differences.*2 unchanged/s);
  expect(home.read(second)).toContain("Teapot");

  await button("Sessions").click();
  await row(/search_nodes/).click();
  await button("Edit and resend").click();
  await page.getByRole("tab", { name: "JSON" }).first().click();
  await editor.fill('{"query": ');
  await text(request).toContain("Not JSON");
  expect(await button("Send").isDisabled()).toBe(true);
  await editor.fill('{"query": 7}');
  await text(request).toContain('query has the type integer, and the schema wants "string"');
  await text(request.locator(".at-fault")).toBe("7");
  await button("Send anyway").click();
  await text(answer).toMatch(/Tool error.*Differs/s);
  await look(page, "replay-edit");
  await button("Reset").click();
  await button("Send").click();
  await text(answer).toMatch(/Same as the recording.*Teapot/s);

  // The copied command does the same in a shell.
  await editor.fill(`{"query": "It's blue"}`);
  await button("Copy as a command").click();
  await text(page.locator("footer")).toContain("Copied");
  const command = await page.evaluate<string>("navigator.clipboard.readText()");
  const env = { ...home.env, PATH: `${dirname(sightglass)}:${home.env.PATH}` };
  const { stdout, stderr } = spawnSync("/bin/sh", ["-c", command], { env, cwd: home.dir, encoding: "utf8" });
  expect(stdout, stderr).toContain("It's blue");
  // All three calls from the window went over one connection. The command made the other.
  expect(home.json("sessions").map(({ origin }: { origin: string }) => origin)).toEqual(["try", "replay", "try", ""]);
});

test("a replay asks for redacted values, remaps handles, can be cancelled, and shows a crash", async () => {
  const home = new Home();
  const agent = await home.record("desk", desk);
  await agent.listTools();
  const { structuredContent } = await use(agent, "open", { password: "correct horse battery" });
  await use(agent, "read", structuredContent as Record<string, unknown>);
  await agent.close();
  const page = await openWindow(home);
  const { answer, button, dialog, go, menu, request, tick, verdict } = parts(page);
  const prepare = async (choice?: RegExp) => {
    await button("Sessions").click();
    await menu("Replay…");
    if (choice) await button(choice).click();
    await tick(/Send 1 call/);
    expect(await go.isDisabled()).toBe(true);
    await dialog.getByLabel(/password/i).fill("correct horse battery");
  };

  await prepare();
  await go.click();
  await text(verdict).toMatch(/No differences.*2 unchanged/s);
  await button("Swap the sessions").click();
  await text(verdict).toMatch(/No differences.*2 unchanged/s);

  await button("Sessions").click();
  await menu("Replay…");
  await tick(/Only the read-only/);
  await text(dialog).toMatch(/left out.*Replay 2 calls/s);
  await go.click();
  await text(verdict).toContain("0 added, 0 removed, 1 changed");

  await button("Sessions").click();
  await page.getByRole("tab", { name: "Tools" }).click();
  await look(page, "replay-tools");
  await button("Call read").click();
  await request.getByLabel("drawerId", { exact: true }).fill("none");
  await text(request).toContain("Fits the schema");
  await page.keyboard.press("Control+Enter");
  await text(answer).toContain("No such drawer");

  // With its entry gone, the user can choose the command in the trace.
  home.configure(cursorConfig, {});
  home.write("stall", "");
  await prepare(/^What was recorded/);
  expect(await go.isDisabled()).toBe(true);
  await tick(/trust/);
  await go.click();
  await text(dialog.getByRole("status")).toBe("2 of 3 calls");
  await look(page, "replay-running");
  await button("Cancel").click();
  await text(dialog).toContain("Cancelled after 2 of 3 calls");

  rmSync(home.path("stall"));
  home.write("crash", "");
  await go.click();
  await text(page.getByRole("main").locator(".notice.error")).toContain("The drawer jammed");
  await look(page, "replay-crash");
});
