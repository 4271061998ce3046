// Makes the pictures of the README and the guides. Each test takes the steps that its page describes.
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { cpSync, mkdirSync, symlinkSync } from "node:fs";
import { join } from "node:path";
import { createInterface } from "node:readline";
import { Client } from "@modelcontextprotocol/sdk/client/index.js";
import type { Page } from "playwright-core";
import { onTestFinished, test } from "vitest";
import { cursorConfig, desktopConfig, Home, modules, root } from "../support/home";
import { listen } from "../support/listening";
import { trying } from "../support/trying";
import { use, viewer } from "../support/viewer";
import { openWindow, text } from "../support/window";

/** A home with the official filesystem server installed by `npm install -g`, and the guides' practice server in ~/notes-server. */
function newHome(): Home {
  const home = new Home("/home/you");
  home.env.PATH = "/usr/bin:/bin";
  home.write(".profile", 'export PATH="$HOME/.npm-global/bin:$PATH"\n');
  mkdirSync(home.path(".npm-global/bin"), { recursive: true });
  symlinkSync(join(modules, ".bin", files.command), home.path(`.npm-global/bin/${files.command}`));
  if (process.execPath !== "/usr/bin/node") symlinkSync(process.execPath, home.path(".npm-global/bin/node"));
  home.write("Documents/invoices/1042.md", "# Invoice 1042\n\nDue on the first of the month.\n");
  cpSync(join(root, "examples/notes"), home.path("notes-server"), { recursive: true });
  return home;
}

const notes = { command: "python3", args: ["/home/you/notes-server/server.py"] };
const files = { command: "mcp-server-filesystem", args: ["/home/you/Documents"] };

function ask(home: Home): void {
  execFileSync("python3", ["ask.py"], { env: home.env, cwd: home.path("notes-server") });
}

function editNotes(home: Home, from: string, to: string): void {
  home.write("notes-server/server.py", home.read("notes-server/server.py").replace(from, to));
}

/** Saves the window at twice its size, with few colours so that the file stays small. */
async function picture(page: Page, name: string, width: number, height: number): Promise<void> {
  const browser = await page.context().newCDPSession(page);
  await browser.send("Emulation.setDeviceMetricsOverride", { width, height, deviceScaleFactor: 2, mobile: false });
  await page.mouse.move(0, 0);
  await page.evaluate("document.activeElement.blur()");
  await page.waitForTimeout(700);
  const { data } = await browser.send("Page.captureScreenshot");
  const framed = ["-bordercolor", "#d9dde4", "-border", "2"];
  const small = ["+dither", "-colors", "255", "-strip", "-define", "png:compression-level=9"];
  const file = join(root, `docs/images/${name}.png`);
  execFileSync("convert", ["png:-", ...framed, ...small, `png8:${file}`], { input: Buffer.from(data, "base64") });
}

const row = (page: Page, name: string) => page.getByRole("listitem", { name, exact: true });

test("repair", async () => {
  const home = newHome();
  home.configure(desktopConfig, {
    files,
    notes: { command: "python3", args: ["~/notes-server/server.py"] },
  });
  const page = await openWindow(home);
  await viewer(page).button("Check all").click();
  await text(row(page, "notes")).toContain("exited with status");
  await row(page, "files").getByRole("button", { name: "Apply fix" }).click();
  await text(row(page, "files")).toContain("Fixed.");
  await picture(page, "repair", 1000, 460);
});

test("record", async () => {
  const home = newHome();
  home.configure(cursorConfig, { notes });
  home.run("wrap", "notes");
  ask(home);
  const client = await home.record("files", files, new Client({ name: "example-client", version: "1.0.0" }));
  await client.listTools();
  await use(client, "list_directory", { path: "/home/you/Documents" });
  await use(client, "search_files", { path: "/home/you/Documents", pattern: "**/*.md" });
  await use(client, "read_text_file", { path: "/home/you/Documents/invoices/1042.md" });
  await use(client, "read_text_file", { path: "/home/you/Downloads/1043.md" });
  const page = await openWindow(home);
  await text(viewer(page).detail).toContain("Access denied");
  await picture(page, "record", 1180, 580);
});

test("fix", async () => {
  const home = newHome();
  home.configure(cursorConfig, { notes: { command: "python3", args: ["~/notes-server/server.py"] } });
  const page = await openWindow(home);
  await page.getByRole("button", { name: /^Test launch/ }).click();
  await row(page, "notes").getByText("exited with status").click();
  await text(row(page, "notes")).toContain("No such file");
  await picture(page, "fix", 1000, 400);
});

test("what-changed", async () => {
  const home = newHome();
  home.configure(cursorConfig, { notes });
  home.run("wrap", "notes");
  ask(home);
  editNotes(home, '"query", True', '"text", True');
  ask(home);
  const page = await openWindow(home);
  await viewer(page).button("What changed?").click();
  await text(page.getByRole("region", { name: "Changes" })).toContain("Breaks callers");
  await picture(page, "what-changed", 1040, 560);
});

test("develop", async () => {
  const home = newHome();
  home.configure(cursorConfig, { notes });
  const page = await openWindow(home);
  const { answer, call } = trying(page);
  await page.getByRole("button", { name: "Try notes" }).click();
  await text(trying(page).offers).toContain("add_note");
  await call("add_note", { text: "Pay the invoice" });
  await text(answer).toContain("Pay the invoice");
  await page.locator("[cmdk-input]").fill("");
  await picture(page, "develop", 1100, 620);
});

test("ci", async () => {
  const home = newHome();
  home.configure(cursorConfig, { notes });
  const page = await openWindow(home);
  const { answer, call, dialog, offers } = trying(page);
  const { button } = viewer(page);
  await page.getByRole("button", { name: "Try notes" }).click();
  await text(offers).toContain("add_note");
  await call("add_note", { text: "Pay the invoice" });
  await text(answer).toContain("Pay the invoice");
  await button("Save snapshot…").click();
  await dialog.getByLabel("File", { exact: true }).fill("~/notes-server/snapshots/mine.yaml");
  await dialog.getByRole("button", { name: "Save" }).click();
  await dialog.waitFor({ state: "detached" });
  editNotes(home, "len(text.split())", "len(text)");
  await page.getByRole("article", { name: "mine.yaml" }).getByRole("button", { name: "Run…" }).click();
  await dialog.getByRole("button", { name: "Run", exact: true }).click();
  await text(page.getByRole("region", { name: "Snapshots" }).getByRole("status")).toContain("1 failed");
  await picture(page, "ci", 1000, 400);
});

test("remote", async () => {
  const home = newHome();
  const { url } = await listen(home, "--out", "/dev/null", "--name", "notes-http", "--", notes.command, ...notes.args);
  const withSignIn = spawn(join(root, "build/tools/oauthserver"), { env: {} });
  onTestFinished(() => void withSignIn.stdin.end());
  const [signInUrl] = await once(createInterface(withSignIn.stdout), "line");
  home.configure(cursorConfig, { "remote-notes": { url }, "team-docs": { url: signInUrl } });
  const page = await openWindow(home);
  await viewer(page).button("Servers").click();
  await page.getByRole("switch", { name: "Record remote-notes" }).click();
  await page.getByRole("switch", { name: "Record remote-notes", checked: true }).waitFor();
  await (await home.connect(home.entry(cursorConfig, "remote-notes"))).listTools();
  await text(row(page, "remote-notes")).toContain("Recording");
  await page.getByRole("switch", { name: "Record team-docs" }).click();
  await page.getByRole("link", { name: "Open the sign-in page" }).waitFor();
  await picture(page, "remote", 1100, 340);
});
