import { expect, test } from "vitest";
import { editable } from "./support/editable";
import { cursorConfig, Home, sightglass } from "./support/home";
import { look, openWindow, text } from "./support/window";

test("the window restarts a server behind the SDK's client, follows on, and sets a watch", async () => {
  const home = new Home();
  const client = await home.record("notes", editable(home, { answer: "one" }));
  const answer = async () => JSON.stringify(await client.callTool({ name: "answer" }).catch(String));
  expect(await answer()).toContain("one");
  const page = await openWindow(home);
  const row = page.getByRole("listitem", { name: "notes" });
  await page.getByRole("button", { name: "Servers", exact: true }).click();

  home.write("notes/server.mjs", 'import "left-pad";');
  await row.getByRole("button", { name: "Restart notes" }).click();
  await text(row).toMatch(/Failed.*left-pad/s);
  expect(await answer()).toContain("left-pad");

  editable(home, { answer: "two", more: "" });
  await row.getByRole("button", { name: "Restart notes" }).click();
  await text(row).toMatch(/Recording.*New tools: more\./s);
  expect(await answer()).toContain("two");

  // The entry is spoilt by hand, and the doctor's fix reaches the client that is still connected.
  home.write(cursorConfig, home.read(cursorConfig).replace(home.path("notes/server.mjs"), "~/notes/server.mjs"));
  await row.getByRole("button", { name: "Restart now" }).click();
  await row.getByRole("button", { name: "Apply fix" }).click();
  await text(row).toMatch(/Fixed\..*Restart now/s);
  await look(page, "restart-fixed");
  await row.getByRole("button", { name: "Restart now" }).click();
  await text(row).toMatch(/Recording.*the changes to its command/s);
  expect(await answer()).toContain("two");

  await row.getByRole("button", { name: "More for notes" }).click();
  await page.getByRole("menuitem", { name: "Keep alive and watch…" }).click();
  await page.getByRole("switch", { name: "Keep alive" }).click();
  await page.getByRole("button", { name: "Watch ~/notes" }).click();
  await page.getByLabel("Build first").fill(`"${process.execPath}" --check "${home.path("notes/server.mjs")}"`);
  await look(page, "restart-upkeep");
  await page.getByRole("button", { name: "Save" }).click();
  await text(row).toContain("Restart now");
  expect(home.entry(cursorConfig, "notes").args).toEqual(expect.arrayContaining(["--keep-alive", home.path("notes")]));
  await row.getByRole("button", { name: "Restart now" }).click();
  await text(row).toContain("the changes to the proxy's options");

  home.write("notes/server.mjs", "this is not JavaScript");
  await text(row).toMatch(/Recording.*The build failed.*SyntaxError/s);
  expect(await answer()).toContain("two");
  await look(page, "restart-unbuilt");

  await row.getByRole("button", { name: "Open notes" }).click();
  const session = page.getByRole("region", { name: "Session" });
  await text(session).toContain("Restarted on request");
  editable(home, { answer: "three" });
  await text(session).toMatch(/Live.*Restarted since its files had changed/s);
  expect(await answer()).toContain("three");
  await session.getByRole("button", { name: "Restart", exact: true }).click();
  await text(session).toMatch(/Live.*The list of tools is the same.*Restarted on request/s);
  await look(page, "restart-session");
});

test("an agent can restart a server only while the user allows it", async () => {
  const home = new Home();
  const notes = await home.record("notes", editable(home, { answer: "one" }));
  const serve = { command: sightglass, args: ["serve"] };
  const names = (await (await home.connect(serve)).listTools()).tools.map(({ name }) => name);
  expect(names).not.toContain("restart_server");

  home.run("settings", "agent_restart", "true");
  const agent = await home.connect(serve);
  const restart = () => agent.callTool({ name: "restart_server", arguments: { server: "notes" } });
  home.write("notes/server.mjs", "this is not JavaScript");
  expect(await restart()).toMatchObject({ isError: true, content: [{ text: expect.stringContaining("SyntaxError") }] });
  editable(home, { other: "two" });
  expect(JSON.parse(((await restart()).content as { text: string }[])[0]?.text ?? "").results).toMatchObject([
    { status: "restarted", tools: { added: ["other"], removed: ["answer"] } },
  ]);
  expect(await notes.callTool({ name: "other" })).toMatchObject({ content: [{ text: "two" }] });

  home.run("settings", "agent_restart", "false");
  expect(await restart()).toMatchObject({ isError: true });
});
