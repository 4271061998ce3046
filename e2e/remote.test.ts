import { spawn } from "node:child_process";
import { once } from "node:events";
import { readdirSync } from "node:fs";
import { createInterface } from "node:readline";
import { expect, onTestFinished, test } from "vitest";
import { cursorConfig, Home, root } from "./support/home";
import { look, openWindow, text } from "./support/window";

const oauthServer = `${root}/build/tools/oauthserver`;

async function startOAuthServer() {
  const child = spawn(oauthServer, { env: {} });
  onTestFinished(() => void child.stdin.end());
  const lines = createInterface(child.stdout);
  const next = async (): Promise<string> => (await once(lines, "line"))[0];
  const tell = (command: string) => {
    child.stdin.write(`${command}\n`);
    return next();
  };
  return { url: await next(), tell };
}

test("one click signs in and wraps a remote server, whose sign-in is refreshed, revoked and renewed", async () => {
  const home = new Home();
  const { url, tell } = await startOAuthServer();
  const before = home.configure(cursorConfig, { notes: { url }, lost: { url: url.replace("/mcp", "/nowhere") } });
  const page = await openWindow(home);
  const [notes, lost] = [page.getByRole("listitem", { name: "notes" }), page.getByRole("listitem", { name: "lost" })];
  const signInPage = notes.getByRole("link", { name: "Open the sign-in page" });
  const agree = async () => expect((await fetch(String(await signInPage.getAttribute("href")))).ok).toBe(true);

  await page.getByRole("switch", { name: "Record lost" }).click();
  await text(lost).toContain("nothing was changed");
  await page.getByRole("switch", { name: "Record notes" }).click();
  await signInPage.waitFor();
  await look(page, "remote-sign-in");
  await notes.getByRole("button", { name: "Cancel" }).click();
  await text(notes).toContain("cancelled");
  expect(home.read(cursorConfig)).toBe(before);

  await page.getByRole("switch", { name: "Record notes" }).click();
  await agree();
  await page.getByRole("switch", { name: "Record notes", checked: true }).waitFor();
  await text(notes).toContain("signed in");
  const client = await home.connect(home.entry(cursorConfig, "notes"));
  const leak = () => client.callTool({ name: "leak", arguments: {} });
  await leak();
  await tell("expire");
  await leak();
  await page.getByRole("button", { name: "Test connection of notes" }).click();
  await text(notes).toContain("answered in");
  await look(page, "remote-recording");

  await tell("revoke");
  await expect(leak()).rejects.toThrow("sightglass login notes");
  await text(notes).toContain("The sign-in has expired");
  await look(page, "remote-expired");
  await page.getByRole("button", { name: "Sign in to notes" }).click();
  await agree();
  await text(notes).toContain("signed in");
  await leak();
  await page.getByRole("button", { name: "Open notes" }).click();
  await text(page.getByRole("main")).toMatch(/401 Unauthorized[\s\S]*www-authenticate: Bearer/);
  await look(page, "remote-session");

  await page.getByRole("button", { name: "Servers", exact: true }).click();
  await page.getByRole("button", { name: "More for notes" }).click();
  await page.getByRole("menuitem", { name: "Sign out" }).click();
  await text(notes).toContain("Signed out.");
  await text(notes).not.toContain("signed in");
  await expect(leak()).rejects.toThrow("sightglass login notes");
  await client.close();

  const sessions = home.path(".sightglass/sessions");
  const traces = readdirSync(sessions).filter((name) => name.endsWith(".jsonl"));
  const stored = traces.map((name) => home.read(`${sessions}/${name}`)).join() + home.read(cursorConfig);
  expect(stored).toContain("leak");
  for (const secret of (await tell("secrets")).split(" ")) expect(stored).not.toContain(secret);
  expect(home.run("unwrap", "notes").status).toBe(0);
  expect(home.read(cursorConfig)).toBe(before);
});

test("Claude Code connects through a wrapped remote entry that needs a sign-in", async () => {
  const home = new Home();
  home.write(".claude.json", JSON.stringify({ projects: { [home.dir]: { hasTrustDialogAccepted: true } } }));
  const browser = home.write("browser", `#!${process.execPath}\nfetch(process.argv[2]);\n`, 0o755);
  // The server shares the client's network, which has loopback and nothing else.
  const script = `
    "$1" | { read -r url
      "$2" mcp add --transport http -s user notes "$url"
      echo before: $("$2" mcp list)
      "$3" wrap notes
      echo after: $("$2" mcp list)
      echo done; }`;
  const command = ["sh", "-c", script, "sh", oauthServer, home.claudeCode, `${root}/build/bin/sightglass`];
  const { program, args, options } = home.offline(command, { BROWSER: browser });
  const child = spawn(program, args, options);
  onTestFinished(() => void child.stdin.end());
  let printed = "";
  for await (const line of createInterface(child.stdout)) {
    if (line === "done") break;
    printed += `${line}\n`;
  }
  expect(printed).toMatch(/before: .*Needs authentication/);
  expect(printed).toMatch(/after: .*✔ Connected/);
  expect(home.json("calls", "notes")).toContainEqual(expect.objectContaining({ method: "tools/list", status: "ok" }));
});

test("a remote server's session is replayed with the stored sign-in, and not without it", async () => {
  const home = new Home();
  const { url, tell } = await startOAuthServer();
  home.configure(cursorConfig, { notes: { url } });
  const page = await openWindow(home);
  await page.getByRole("switch", { name: "Record notes" }).click();
  await fetch(String(await page.getByRole("link", { name: "Open the sign-in page" }).getAttribute("href")));
  await expect.poll(() => home.read(cursorConfig)).toContain(".sightglass");
  const agent = await home.connect(home.entry(cursorConfig, "notes"));
  const [{ name }] = (await agent.listTools()).tools;
  await agent.callTool({ name, arguments: {} });
  await agent.close();

  await tell("expire");
  expect(home.run("replay", "notes", "--yes")).toMatchObject({
    status: 0,
    stdout: expect.stringContaining("No differences"),
  });
  home.run("logout", "notes");
  const refused = home.run("replay", "notes", "--yes");
  expect([refused.status === 0, /401|sign/i.test(refused.stdout + refused.stderr)]).toEqual([false, true]);
});
