import { expect, test } from "vitest";
import { toggleTerm } from "./terms";

const isTool = (word: string) => word.startsWith("tool:");

test("a term replaces its rivals and keeps the rest, quotes and all", () => {
  expect(toggleTerm('tool:="a b" "not found" took:>1s', "tool:=c", isTool)).toBe('tool:=c "not found" took:>1s');
});

test("a term that is there is taken out", () => {
  expect(toggleTerm('tool:="a b" x', 'tool:="a b"', isTool)).toBe("x");
});
