import { existsSync } from "node:fs";
import { join } from "node:path";
import type { TestContext } from "vitest";
import { root } from "./home";

/** Returns the folder of programs of a runtime from build/runtimes.sh. If it is missing the test is skipped, but in .ci/run it fails. */
export function runtime(name: string, skip: TestContext["skip"]): string {
  const folder = join(root, "build/tools", name, "bin");
  const missing = `${folder} is missing; build/runtimes.sh installs it`;
  if (!existsSync(folder) && process.env.SIGHTGLASS_REQUIRE_RUNTIMES) throw new Error(missing);
  skip(!existsSync(folder), missing);
  return folder;
}
