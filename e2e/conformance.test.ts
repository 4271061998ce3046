import { execFile, spawn } from "node:child_process";
import { once } from "node:events";
import { type AddressInfo, createServer } from "node:net";
import { join } from "node:path";
import { pathToFileURL } from "node:url";
import { promisify } from "node:util";
import { beforeAll, expect, onTestFinished, test } from "vitest";
import { go } from "./support/go";
import { Home, modules, root } from "./support/home";
import { listen } from "./support/listening";

const fixture = join(root, "build/tools/conformance-fixture");
const node20 = pathToFileURL(join(root, "e2e/support/node20.mjs")).href;

beforeAll(() => {
  const source = "github.com/modelcontextprotocol/go-sdk/conformance/everything-server";
  go("build", "-o", fixture, source);
}, 600_000);

/** Starts the Go SDK's fixture, which cannot pick its own port, and returns its URL. */
async function startFixture(home: Home): Promise<string> {
  const probe = createServer().listen(0, "127.0.0.1");
  await once(probe, "listening");
  const address = `127.0.0.1:${(probe.address() as AddressInfo).port}`;
  await once(probe.close(), "close");
  const server = spawn(fixture, [`-http=${address}`, "-stateless=false"], { env: home.env, stdio: "ignore" });
  onTestFinished(() => void server.kill());
  const url = `http://${address}/mcp`;
  await expect.poll(() => fetch(url).then(Boolean, () => false)).toBe(true);
  return url;
}

/** Returns the suite's summary: a line for each scenario, and the total. */
async function conformance(home: Home, url: string): Promise<string> {
  const args = ["--import", node20, join(modules, ".bin/conformance"), "server", "--url", url, "--suite", "all"];
  const { stdout } = await promisify(execFile)(process.execPath, args, { env: home.env, cwd: home.dir }).catch(
    (e) => e,
  );
  return stdout.slice(stdout.lastIndexOf("=== SUMMARY ==="));
}

test("the official conformance suite passes through the proxy as it does direct", async () => {
  const home = new Home();
  const direct = await conformance(home, await startFixture(home));
  expect(direct).toContain("Total: 44 passed, 0 failed");

  const proxy = await listen(home, "--url", await startFixture(home));
  expect(await conformance(home, proxy.url)).toBe(direct);
  await proxy.stop();

  const calls: { name: string; status: string }[] = home.json("calls");
  // The fixture itself fails two calls, and drops the stream of a third with no way to resume it.
  expect(calls.filter((call) => call.status !== "ok").map((call) => `${call.name} ${call.status}`)).toEqual([
    "test_error_handling failed",
    "test_reconnection pending",
    "test_elicitation_sep1330_enums failed",
  ]);
  expect(calls.map((call) => call.name)).toContain("test_sampling");
  expect(home.json("stats").lost).toBe(0);
});
