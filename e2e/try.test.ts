import { expect, test } from "vitest";
import { cursorConfig, desktopConfig, everything, Home } from "./support/home";
import { trying } from "./support/trying";
import { look, openWindow, text } from "./support/window";

test("a server that no client has used is tried by keyboard, and the snapshot of that passes", async () => {
  const home = new Home();
  home.configure(cursorConfig, { everything });
  const page = await openWindow(home);
  const { answer, call, head, offers, open, press, reach, reply, request, results, save, send } = trying(page);

  await page.getByRole("button", { name: "Try everything" }).waitFor();
  await press("Try everything");
  await text(offers).toMatch(/TOOLS.*PROMPTS.*RESOURCES.*TEMPLATES/s);
  await call("get-sum", { a: "1.5", b: "two" });
  await text(answer).toContain("Tool error");
  await look(page, "try-answer");

  // The JSON has what the form had, and the form what was typed as JSON.
  await reach("Form", "Shift+Tab");
  await page.keyboard.press("ArrowRight");
  await text(request.getByRole("textbox", { name: "Arguments" })).toMatch(/"a": 1.5,\s+"b": "two"/);
  await request.getByRole("textbox", { name: "Arguments" }).fill('{"a": 1.5, "b": 2}');
  await press("JSON", "Shift+Tab");
  await page.keyboard.press("ArrowLeft");
  expect(await request.getByLabel("b", { exact: true }).inputValue()).toBe("2");
  await send();
  await text(answer).toContain("is 3.5");

  await call("trigger-sampling-request", { prompt: "A poem" });
  await reply("A poem", { text: "Roses" });
  await text(answer).toContain("Roses");
  await open("completable-prompt");
  await expect.poll(() => request.locator("datalist option[value=Engineering]").count()).toBe(1);

  await call("trigger-long-running-operation", { duration: "60", steps: "120" });
  await text(page.getByRole("status")).toMatch(/\d of 120/);
  await page.keyboard.press("Control+.");
  await text(answer).toContain("Cancelled");

  const snapshot = await save(home, /^get-sum.*two/);
  expect(home.read(snapshot)).not.toContain("b: two");
  expect(home.run("verify", snapshot, "--yes")).toMatchObject({ status: 0 });

  await page.keyboard.press("Control+6");
  await head.waitFor();
  await press("Restart");
  await text(results).toContain("earlier run");
  await press("Disconnect");
  await text(head).toContain("Disconnected");
  expect(home.json("sessions")).toMatchObject([1, 2].map(() => ({ origin: "try", live: false })));
  await press("Connect", "Shift+Tab");
  await text(offers).toMatch(/EARLIER CALLS.*get-sum/s);
  await look(page, "try-earlier");
});

test("call says so if only the terminal finds an entry's command", () => {
  const home = new Home();
  home.configure(desktopConfig, { memory: { command: "mcp-server-memory" } });
  const { status, stderr } = home.run("call", "memory", "--tool", "read_graph");
  expect(stderr).toMatch(/may fail when its client starts it.*Your terminal finds mcp-server-memory/s);
  expect(status).toBe(0);
});
