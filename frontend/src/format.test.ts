import { expect, test } from "vitest";
import { day, duration, moment, recurring, shortPath, size } from "./format";

test.each([
  [0.44, "0.4ms"],
  [9.96, "10ms"],
  [999.6, "1.0s"],
  [59_990, "1m00s"],
  [185_000, "3m05s"],
  [3_720_000, "1h02m"],
])("%d ms reads as %s", (ms, text) => expect(duration(ms)).toBe(text));

test.each([
  [212, "212 B"],
  [1536, "1.5 KiB"],
  [20 * 2 ** 20, "20 MiB"],
])("%d bytes read as %s", (bytes, text) => expect(size(bytes)).toBe(text));

test("days are counted by the calendar, not in spans of 24 hours", () => {
  const now = new Date(2026, 2, 1, 0, 5);
  expect(day(new Date(2026, 2, 1, 0, 1).getTime(), now)).toBe("Today");
  expect(day(new Date(2026, 1, 28, 23, 59).getTime(), now)).toBe("Yesterday");
  expect(day(new Date(2025, 11, 24).getTime(), now)).toContain("2025");
});

test("only a whole home folder becomes ~", () => {
  expect(shortPath("/home/sam/.cursor/mcp.json", "/home/sam")).toBe("~/.cursor/mcp.json");
  expect(shortPath("/home/samantha/x", "/home/sam")).toBe("/home/samantha/x");
});

test("something that happened once has only its time", () => {
  const at = new Date(2020, 2, 1, 9, 30).getTime();
  expect(recurring(1, at)).toBe(moment(at));
  expect(recurring(2, at)).toBe(`twice, most recently ${moment(at)}`);
  expect(recurring(1200, at)).toBe(`1,200 times, most recently ${moment(at)}`);
});
