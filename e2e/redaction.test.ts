import { readdirSync, readFileSync, rmSync } from "node:fs";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import type { Client } from "@modelcontextprotocol/sdk/client/index.js";
import { expect, test } from "vitest";
import { Home, modules, sightglass } from "./support/home";
import { use, viewer } from "./support/viewer";
import { chromiumPath, look, openWindow, text } from "./support/window";

const loginPage = `<!doctype html><title>Sign in</title>
<form onsubmit="document.body.innerHTML = '<h1>Welcome, ' + this.user.value + '</h1>'; return false">
<label>User: <input name="user"></label> <label>Password: <input name="pw" type="password"></label>
<a href="#reset">Forgot password?</a> <button>Sign in</button></form>`;

async function said(client: Client, tool: string, args = {}): Promise<string> {
  const { content, isError } = await use(client, tool, args);
  const words = (content as { text: string }[]).map((block) => block.text).join("\n");
  expect(isError, words).toBeFalsy();
  return words;
}

/** Signs in as an agent does, with nothing but the references on the page. */
async function signIn(client: Client, url: string, wrong: string, right: string): Promise<string> {
  await said(client, "browser_navigate", { url });
  const page = await said(client, "browser_snapshot");
  const target = (element: string) => page.match(new RegExp(`${element} \\[ref=(\\w+)\\]`))?.[1];
  const password = target('textbox "Password:"');
  await said(client, "browser_fill_form", {
    fields: [
      { name: "User:", type: "textbox", target: target('textbox "User:"'), value: "ottoline" },
      { name: "Password:", type: "textbox", target: password, value: wrong },
    ],
  });
  await said(client, "browser_snapshot");
  const typed = await said(client, "browser_type", { target: password, text: right });
  const filled = await said(client, "browser_snapshot");
  await said(client, "browser_click", { element: "Sign in", target: target('button "Sign in"') });
  return [typed, filled, await said(client, "browser_snapshot")].join("\n");
}

test("a password typed through Playwright's server is in no file, and its mock can be signed in to", async () => {
  const home = new Home();
  const url = pathToFileURL(home.write("login.html", loginPage)).href;
  const server = [process.execPath, join(modules, "@playwright/mcp/cli.js"), "--executable-path", chromiumPath];
  const flags = ["--headless", "--isolated", "--no-sandbox", "--allow-unrestricted-file-access"];
  const command = [sightglass, "run", "--name", "browser", "--", ...server, ...flags, "--output-dir", home.path("own")];
  const { program, args, options } = home.offline(command, { PATH: "/usr/bin:/bin" });
  const agent = await home.connect({ command: program, args, env: options.env });
  await agent.listTools();
  expect(await signIn(agent, url, "it's quince season", "the-real-password")).toContain("the-real-password");
  await agent.close();

  for (const format of ["html", "yaml", "har", "md", "csv"]) {
    expect(home.run("export", "browser", "-o", `.sightglass/out.${format}`).status).toBe(0);
  }
  expect(home.run("snapshot", "browser", "-o", ".sightglass/login.yaml").status).toBe(0);
  for (const file of readdirSync(home.path(".sightglass"), { recursive: true, withFileTypes: true })) {
    if (file.isFile()) expect(readFileSync(join(file.parentPath, file.name), "utf8")).not.toMatch(/quince|the-real/);
  }
  expect(home.read(".sightglass/login.yaml")).toMatch(/\$\{SECRET_VALUE\}[\s\S]*\$\{SECRET_TEXT\}/);

  // A snapshot's mock invents a value for each placeholder.
  for (const [source, stand] of [
    ["browser", "[REDACTED]"],
    [home.path(".sightglass/login.yaml"), "mock0Secret7x4Q9z"],
  ]) {
    const mock = await home.connect({ command: sightglass, args: ["mock", source] });
    const seen = (await signIn(mock, url, "any words", "any-other-words")).replaceAll(stand, "SECRET");
    expect(seen).toContain("getByRole('textbox', { name: 'Password:' }).fill('SECRET');");
    expect(seen).toMatch(/textbox "Password:" .*\[ref=\w+\]: SECRET\n[\s\S]*Welcome, ottoline/);
    await mock.close();
  }

  const page = await openWindow(home);
  await page.getByRole("button", { name: "Sessions", exact: true }).click();
  await viewer(page)
    .row(/browser_fill_form/)
    .click();
  await text(viewer(page).detail).toContain("redacted before this was stored: the value of “Password”");
  await look(page, "why-redacted");
});

test("a session that writes and reads source code is verified, until a dependency's version changes", async () => {
  const home = new Home();
  const manifest = (version: string) => `{\n  "dependencies": { "cookie": "0.7.1", "jsonwebtoken": "${version}" }\n}\n`;
  const sources = {
    "client.py": "client = Client(api_key=api_key, token=self.token)\npassword: Optional[str] = None\n",
    "en.json": '{ "forgotPassword": "Forgot your password?", "password": "Password" }\n',
    "auth.ts": "const secret = process.env.JWT_SECRET;\nexport interface Login { password: string }\n",
  };
  home.write("app/package.json", manifest("^9.0.2"));
  const server = [process.execPath, join(modules, ".bin/mcp-server-filesystem"), home.path("app")];
  const agent = await home.connect({ command: sightglass, args: ["run", "--name", "files", "--", ...server] });
  for (const [name, content] of Object.entries(sources)) {
    await said(agent, "write_file", { path: home.path(`app/${name}`), content });
  }
  for (const name of [...Object.keys(sources), "package.json"]) {
    await said(agent, "read_text_file", { path: home.path(`app/${name}`) });
  }
  await agent.close();
  expect(home.json("snapshot", "files", "-o", "files.yaml").variables).toEqual([]);

  for (const name of Object.keys(sources)) rmSync(home.path(`app/${name}`));
  const verify = () => home.run("verify", "files.yaml", "--", ...server);
  expect(verify().status).toBe(0);
  for (const [name, content] of Object.entries(sources)) expect(home.read(`app/${name}`)).toBe(content);
  home.write("app/package.json", manifest("^8.5.1"));
  expect(verify()).toMatchObject({ status: 1, stdout: expect.stringContaining("^8.5.1") });
});
