import { expect, test } from "vitest";
import { cursorConfig, everything, Home } from "./support/home";
import { openNative } from "./support/window";

test("one click in the native window records a real server, and its calls appear live", async () => {
  const home = new Home();
  const before = home.configure(cursorConfig, { everything });
  await expect(home.connect(everything)).rejects.toThrow("ENOENT");

  const step = openNative(home);
  await step("press=Record everything");
  await step("wait=Restart Cursor to start recording");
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

  await step("press=Servers");
  await step("press=Record everything");
  await step("wait=Restart Cursor to stop recording");
  expect(home.read(cursorConfig)).toBe(before);
});
