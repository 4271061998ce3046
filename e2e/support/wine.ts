import { execFileSync, spawnSync } from "node:child_process";
import { closeSync, mkdtempSync, openSync, readFileSync, rmSync } from "node:fs";
import { tmpdir, userInfo } from "node:os";
import { join } from "node:path";
import { onTestFinished } from "vitest";
import { type Entry, root } from "./home";

const script = join(root, "tools/wine/prefix.sh");

/** A scratch Windows, removed when the test ends. Names are relative to its user's profile. */
export class Wine {
  private readonly dir = mkdtempSync(join(tmpdir(), "sightglass-wine-"));
  private readonly profile = `users/${userInfo().username}`;

  constructor() {
    onTestFinished(() => {
      spawnSync(script, [this.dir, "end"]);
      rmSync(this.dir, { recursive: true, force: true });
    });
    execFileSync(script, [this.dir, "create"]);
  }

  path(name: string): string {
    return join(this.dir, "prefix/drive_c", this.profile, name);
  }

  windowsPath(name: string): string {
    return `C:/${this.profile}/${name}`.replaceAll("/", "\\");
  }

  /** What a client on this side starts, to start an entry on that one. */
  entry({ command, args = [] }: Entry): Entry {
    return { command: script, args: [this.dir, "run", "wine", command, ...args], env: { PATH: "/usr/bin:/bin" } };
  }

  run(command: string, ...words: string[]) {
    // Wine's own services inherit these streams and would hold a pipe open, so they are a file.
    const log = join(this.dir, "run.log");
    const file = openSync(log, "w");
    const { args } = this.entry({ command, args: words });
    const { status } = spawnSync(script, args, { cwd: this.path(""), stdio: ["ignore", file, file], timeout: 180_000 });
    closeSync(file);
    return { status, output: readFileSync(log, "utf8") };
  }

  /** Reads a string under HKEY_CURRENT_USER. */
  registry(key: string, name: string): string | undefined {
    return this.run("reg", "query", `HKCU\\${key}`, "/v", name).output.match(/REG_\w*SZ +([^\r\n]*)/)?.[1];
  }
}
