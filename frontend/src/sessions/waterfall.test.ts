import { expect, test } from "vitest";
import { barOf, stretchOf } from "./waterfall";

const rows = [
  { left: 100, right: 150 },
  { left: 140, right: 300 },
];

test("it fits the rows on screen, and overlapping calls overlap", () => {
  const stretch = stretchOf(rows, 1000, 1);
  expect(rows.map((row) => barOf(row, stretch))).toEqual([
    { left: 0, width: 25 },
    { left: 20, width: 80 },
  ]);
});

test("zooming out stops at the whole session", () => {
  expect(stretchOf(rows, 1000, 1 / 64)).toEqual({ from: 0, length: 1000 });
});

test("zooming in keeps the selected row, and drops what lies outside", () => {
  const stretch = stretchOf(rows, 1000, 8, rows[0]);
  expect(barOf(rows[0], stretch)).toEqual({ left: 12.5, width: 87.5 });
  expect(barOf(rows[1], stretch)).toBeNull();
});
