// The conformance suite imports fs.globSync, which came with Node 22, for a command that the tests do not run.
// Given to --import, this file registers itself as a module hook, and lets that import succeed on Node 20.
import { register } from "node:module";
import { isMainThread } from "node:worker_threads";

const fs = 'export * from "node:fs"; export { default } from "node:fs"; export const globSync = undefined;';

/** @type {import("node:module").ResolveHook} */
export const resolve = (specifier, context, next) =>
  next(specifier === "fs" ? `data:text/javascript,${fs}` : specifier, context);

if (isMainThread) register(import.meta.url);
