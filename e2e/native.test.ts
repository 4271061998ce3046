import { expect, test } from "vitest";
import { cursorConfig, everything, Home, root } from "./support/home";
import { use } from "./support/viewer";
import { openNative } from "./support/window";

test("one click in the native window records a real server, and its calls appear live", async () => {
  const home = new Home();
  const before = home.configure(cursorConfig, { everything });
  await expect(home.connect(everything)).rejects.toThrow("ENOENT");

  const step = openNative(home);
  await step("press=Record everything");
  await step("wait=Restart Cursor to start recording");
  await step("wait=Ready to record 1 server");
  await step("shot=native-servers.png");

  const client = await home.connect(home.entry(cursorConfig, "everything"));
  await step("wait=Recording 1 server");
  await step("press=Sessions");
  await step("wait=initialize");

  const echo = await client.callTool({ name: "echo", arguments: { message: "through the glass" } });
  expect(echo.content).toEqual([{ type: "text", text: "Echo: through the glass" }]);
  await step("wait=Echo: through the glass");
  await client.callTool({ name: "get-sum", arguments: { a: 1, b: "two" } });
  await step("wait=Tool error");
  await step("wait=expected number");
  await step("shot=native-sessions.png");
  // The real pointer, which anything that lay over the detail would stop.
  await step("click=Raw");
  await step('wait="jsonrpc"');

  await step("press=Servers");
  await step("press=Record everything");
  await step("wait=Only stop recording");
  await step("press=Only stop recording");
  await step("wait=Restart Cursor to stop recording");
  expect(home.read(cursorConfig)).toBe(before);

  // The form's library is a second script, which the native window must load too.
  await step("press=Try everything");
  await step("wait=get-tiny-image");
  await step("key=Return");
  await step("wait=Message to echo");
  await step("type=by hand");
  await step("wait=Fits the schema");
  await step("key=ctrl+Return");
  await step("wait=Echo: by hand");
  await step("shot=native-try.png");
});

test("the native window has its menu and keys, runs once, and opens for a server on request", async () => {
  const home = new Home();
  const agent = await home.record("everything", everything);
  await use(agent, "get-sum", { a: 1, b: "two" });
  await use(agent, "echo", { message: "needle" });
  await agent.close();

  const step = openNative(home, { GTK_THEME: "Adwaita:dark" });
  await step("wait=3 of 3 rows");
  await step("click=Filter calls");
  await step("type=needle ");
  await step("wait=1 of 3 rows");
  await step("shot=native-filtered.png");
  await step("key=ctrl+k");
  await step("wait=Switch between light and dark");
  await step("key=Escape");

  await step(`again=${root}/internal/formats/trace/testdata/v1.jsonl`);
  await step("wait=could not be written");
  const recorded = home.read(home.json("sessions")[0].path);
  await step(
    `drop=${home.write("a café/dropped.jsonl", recorded.replace('"name":"everything"', '"name":"was-dropped"'))}`,
  );
  await step("wait=was-dropped");
  await step("press=Go to Servers");
  await step("wait=Check all");

  expect(home.run("settings", "open_window", "true").status).toBe(0);
  await step("key=ctrl+q");
  await step("exit");
  await use(await home.connect(home.entry(cursorConfig, "everything")), "echo", { message: "opened for me" });
  await step("wait=Echo: opened for me");
  await step("press=Quit");
});

test("the system's Open and Save dialogs open a trace and save its export", async () => {
  const home = new Home();
  const step = openNative(home);
  await step("wait=No AI client's config was found");
  await step("key=ctrl+o");
  await step("wait=Recent");
  await step("click=Home");
  await step("key=ctrl+l");
  await step(`fill=${root}/internal/formats/trace/testdata/v1.jsonl`);
  await step("shot=native-open.png");
  await step("click=Open");
  await step("wait=could not be written");

  await step("click=Filter calls");
  await step("key=ctrl+k");
  await step("wait=Switch between light and dark");
  await step("type=export");
  await step("key=Return");
  await step("wait=Copy report");
  await step("press=Save…");
  await step("wait=Name:");
  await step(`fill=${home.path("report.md")}`);
  await step("shot=native-save.png");
  await step("click=Save");
  await step("wait=Saved ");
  expect(home.read("report.md")).toContain("notes");
});
