import { spawn } from "node:child_process";
import { once } from "node:events";
import { createInterface } from "node:readline";
import { onTestFinished } from "vitest";
import { type Home, sightglass } from "./home";

/** Starts `sightglass run --listen 0` with more arguments. Its trace is whole once stop has returned. */
export async function listen(home: Home, ...args: string[]) {
  const proxy = spawn(sightglass, ["run", "--listen", "0", ...args], { env: home.env, cwd: home.dir });
  const exited = once(proxy, "exit");
  const stop = async () => {
    proxy.kill();
    await exited;
  };
  onTestFinished(stop);
  let said = "";
  for await (const line of createInterface(proxy.stderr)) {
    const url = /listening on (\S+)/.exec(line)?.[1];
    if (url) return { url, stop };
    said += `${line}\n`;
  }
  throw new Error(`the proxy did not start: ${said}`);
}
