// @vitest-environment jsdom
import { expect, test } from "vitest";
import type { ClientGroup } from "../api/types.gen";
import { arrange } from "./arrange";

function client(name: string, ...names: string[]): ClientGroup {
  const servers = names.map((name) => ({ key: name, name, target: `npx ${name}-server`, project: "" }));
  return { name, files: [{ error: "", servers }] } as unknown as ClientGroup;
}

const clients = [client("Cursor", "git", "notes"), client("Zed", "db", "mail")];
const names = (groups: ClientGroup[]) => groups.flatMap(({ files }) => files[0]?.servers.map(({ name }) => name));

test("what is broken comes first, with its client", () => {
  expect(names(arrange(clients, "", new Set(["mail"])))).toEqual(["mail", "db", "git", "notes"]);
});

test("a search goes by name, command and client", () => {
  expect(names(arrange(clients, "NOTES-server", new Set()))).toEqual(["notes"]);
  expect(names(arrange(clients, "zed db", new Set()))).toEqual(["db"]);
});
