// `make dev`: serves the front end with hot reload, before a back end in a scratch home. Ctrl+C removes it all.
//   node e2e/dev/main.mjs SIGHTGLASS
import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { rmSync } from "node:fs";
import { resolve } from "node:path";
import { createInterface } from "node:readline";
import { makeHome } from "./home.mjs";
import { keepLive, recordPast } from "./traffic.mjs";

const sightglass = resolve(process.argv[2]);
const frontend = resolve(import.meta.dirname, "../../frontend");
const stopping = new AbortController();
const { signal } = stopping;
for (const name of ["SIGINT", "SIGTERM", "SIGHUP"]) process.on(name, () => stopping.abort());

const env = makeHome();
const running = [];

/** Starts a program that runs until we stop, and returns its lines. If it ends first, everything stops. */
function start(program, args, options) {
  const child = spawn(program, args, { ...options, signal, stdio: ["ignore", "pipe", "inherit"] });
  child.on("error", (error) => signal.aborted || console.error(error.message));
  const ended = new Promise((resolve) => child.on("close", resolve));
  running.push(
    ended.then((status) => {
      if (status && !signal.aborted) process.exitCode = 1;
      stopping.abort();
    }),
  );
  return createInterface(child.stdout);
}

try {
  console.log(`Recording demo traffic in ${env.HOME}`);
  const inHome = { env, cwd: env.HOME };
  execFileSync(sightglass, ["wrap", "everything", "memory", "shop", "billing", "--client", "cursor"], {
    ...inHome,
    stdio: "pipe",
  });
  await recordPast(env);
  running.push(keepLive(env, signal).catch((error) => signal.aborted || console.error(error.message)));

  const [address] = await once(start(sightglass, ["ui", "--no-open"], inHome), "line", { signal });
  const { origin, search } = new URL(address);
  const viteOptions = { cwd: frontend, env: { ...env, SIGHTGLASS_BACK_END: origin, NO_COLOR: "1" } };
  for await (const line of start(process.execPath, ["node_modules/vite/bin/vite.js"], viteOptions)) {
    // The page needs the back end's token, so that goes on the address which Vite prints.
    console.log(line.replace(/http:\/\/127\.0\.0\.1:\d+\/$/, `$&${search}`));
  }
} catch (error) {
  if (!signal.aborted) throw error;
} finally {
  stopping.abort();
  await Promise.all(running);
  rmSync(env.HOME, { recursive: true, force: true, maxRetries: 5 });
}
