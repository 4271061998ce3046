import { once } from "node:events";
import { readdirSync, readFileSync } from "node:fs";
import { createServer } from "node:http";
import type { AddressInfo } from "node:net";
import { join } from "node:path";
import { json } from "node:stream/consumers";
import { pathToFileURL } from "node:url";
import { Ajv } from "ajv";
import formats from "ajv-formats";
import { expect, onTestFinished, test } from "vitest";
import { everything, Home, modules, root } from "./support/home";
import { use, viewer } from "./support/viewer";
import { browse, look, openWindow, text } from "./support/window";

async function record(home: Home) {
  const client = await home.record("everything", everything);
  await client.listTools();
  await use(client, "echo", { message: "Grüße from /home/ottoline/notes" });
  await use(client, "get-structured-content", { location: "Chicago" });
  await use(client, "get-sum", { a: 1, b: "/Users/ottoline/two" });
  await use(client, "get-tiny-image");
  await client.close();
}

const markup = `</title></style></pre></summary>"'><script>window.ran=1</script><img src=x onerror="window.ran=1">`;

/** A session with markup in every name and text. */
function markedUp(home: Home): string {
  const time = "2026-03-14T09:00:00Z";
  const message = (from: string, rest: object) => ({ type: "message", from, message: { jsonrpc: "2.0", ...rest } });
  const peer = { name: markup, version: markup };
  const svg = Buffer.from(`<svg onload="window.ran=1">${markup}</svg>`).toString("base64");
  const content = [
    { type: "text", text: markup },
    { type: "image", mimeType: "image/svg+xml", data: svg },
    { type: "resource_link", name: markup, uri: "javascript:window.ran=1" },
  ];
  const launch = { argv: [markup], cwd: markup };
  const records = [
    { sightglass: 1, type: "start", id: markup, name: markup, transport: "stdio", launch, notes: [markup] },
    message("client", { id: 1, method: "initialize", params: { clientInfo: peer } }),
    message("server", { id: 1, result: { protocolVersion: markup, serverInfo: peer } }),
    message("client", { id: markup, method: "tools/call", params: { name: markup, arguments: { [markup]: markup } } }),
    { type: "stderr", text: markup },
    { type: "stray", from: "server", text: markup },
    message("server", { id: markup, result: { content, isError: true } }),
    message("server", { method: markup }),
    message("server", { id: 2, method: markup }),
    { type: "end", error: markup },
  ];
  return home.write("markup.jsonl", records.map((one, seq) => `${JSON.stringify({ ...one, seq, time })}\n`).join(""));
}

test("a HAR is valid under the schema of HAR 1.2", () => {
  const ajv = new Ajv({ strict: false, validateSchema: false, logger: false });
  formats.default(ajv);
  const folder = join(modules, "har-schema/lib");
  for (const name of readdirSync(folder).filter((name) => name.endsWith(".json"))) {
    ajv.addSchema(JSON.parse(readFileSync(join(folder, name), "utf8")));
  }
  const home = new Home();
  const local = markedUp(home);
  const remote = home.write("remote.jsonl", home.read(local).replace('"stdio"', '"http","url":"https://[::1]:8/a b"'));
  for (const path of [local, remote, join(root, "internal/formats/trace/testdata/v1.jsonl")]) {
    const har = JSON.parse(home.run("export", path, "--format", "har").stdout);
    expect(ajv.validate("har.json#", har), ajv.errorsText()).toBe(true);
    expect(har.log.entries).toHaveLength(home.json("stats", path).calls);
    har.log.entries[0].timings = {};
    expect(ajv.validate("har.json#", har)).toBe(false);
  }
});

test("the page opens offline, and markup in it stays text", async () => {
  const home = new Home();
  expect(home.run("export", markedUp(home), "-o", "markup.html").status).toBe(0);
  // Without its policy too, so that escaping alone is put to the test.
  home.write("bare.html", home.read("markup.html").replace(/<meta http-equiv[^>]*>/, ""));
  const folder = pathToFileURL(home.dir).href;
  const page = await browse(home, `${folder}/bare.html`, 1, folder);
  for (const name of ["bare.html", "markup.html"]) {
    await page.goto(`${folder}/${name}`);
    for (const row of await page.locator("summary").all()) await row.click();
    expect(await page.title()).toContain(markup);
    expect(await page.locator("h1").innerText()).toBe(markup);
    expect(await page.locator("summary b").allInnerTexts()).toContain(markup);
    expect(await page.locator("pre").allInnerTexts()).toContain(markup);
    expect(await page.locator("script, img, a, [onerror], [onload]").count()).toBe(0);
    expect(await page.evaluate("window.ran")).toBeUndefined();
  }
  await expect(page.addScriptTag({ content: "window.ran = 1" })).rejects.toThrow(/Content Security Policy/);

  await record(home);
  home.run("export", "everything", "-o", "real.html");
  await page.goto(`${folder}/real.html`);
  await page.locator("summary", { hasText: "get-tiny-image" }).click();
  await text(page.locator("[open]")).toMatch(/image\/png\s+\[base64, [\d.]+ KiB\]/);
  await look(page, "export-page");
  await page.getByLabel("Only what went wrong").check();
  await text(page.locator("summary:visible b")).toBe("get-sum");
});

test("the window previews a report, downloads a file and sends spans", async () => {
  const home = new Home();
  await record(home);
  const page = await openWindow(home);
  const { button, filter, shows } = viewer(page);
  await button("Sessions").click();
  await filter.fill("is:failed");
  await shows("get-sum");
  await button("More for this session").click();
  await page.getByRole("menuitem", { name: "Export…" }).click();

  const preview = page.getByRole("region", { name: "Preview of the report" });
  const status = page.getByRole("dialog").getByRole("status");
  await text(preview).toMatch(/get-sum[\s\S]*~\/two/);
  await button("Copy report").click();
  await text(status).toBe("Copied the report.");
  const copied = await page.evaluate<string>("navigator.clipboard.readText()");
  expect(copied).toBe(await preview.textContent());
  expect(copied).not.toContain("ottoline");
  expect(copied).not.toContain(home.dir);
  await look(page, "export-report");

  await page.getByRole("radio", { name: /^CSV/ }).check();
  const [download] = await Promise.all([page.waitForEvent("download"), button("Download").click()]);
  expect(download.suggestedFilename()).toMatch(/everything.*\.csv$/);
  const wanted = home.run("export", "--format", "csv", "--filter", "is:failed").stdout;
  expect(readFileSync(await download.path(), "utf8")).toBe(wanted);

  let received = "";
  const collector = createServer(async (request, response) => {
    received = JSON.stringify(await json(request));
    response.writeHead(request.headers["x-key"] === "sesame" ? 200 : 401).end();
  }).listen(0, "127.0.0.1");
  onTestFinished(() => void collector.close());
  await once(collector, "listening");
  await page.getByRole("radio", { name: /^OTLP/ }).check();
  await page.getByRole("radio", { name: "The whole session" }).check();
  await page.getByLabel("Endpoint").fill(`http://127.0.0.1:${(collector.address() as AddressInfo).port}`);
  await button("Send spans").click();
  await text(status).toContain("401 Unauthorized");
  await look(page, "export-spans");
  await page.getByLabel("Header").fill("X-Key: sesame");
  await button("Send spans").click();
  await text(status).toContain("Sent 6 spans");
  expect(received).toContain("tools/call get-sum");
  expect(received).not.toContain("Chicago");
});
