import { execFileSync } from "node:child_process";
import { root } from "./home";

/** Runs `go build` or `go run` without cgo, like `make build`, whose compiled packages it then reuses. */
export function go(verb: "build" | "run", ...args: string[]): void {
  execFileSync("go", [verb, ...args], { cwd: root, env: { ...process.env, CGO_ENABLED: "0" } });
}
