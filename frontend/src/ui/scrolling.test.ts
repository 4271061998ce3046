import { expect, test } from "vitest";
import { rowHeight, Track } from "./scrolling";

test.each([0, 1, 30, 285_714, 285_715, 1_000_000, 5_000_000])("every row of %d can be brought on screen", (total) => {
  const track = new Track(total, 613);
  expect(track.spacer).toBeLessThanOrEqual(8_000_000);
  expect(track.range(track.maxScroll)[1]).toBe(total);
  for (const row of [0, 1, total >> 1, total - 2, total - 1].filter((row) => row >= 0 && row < total)) {
    for (const from of [0, track.maxScroll / 3, track.maxScroll]) {
      const offset = track.offset(track.reveal(row, from));
      expect(offset).toBeLessThanOrEqual(row * rowHeight + 0.01);
      expect(offset + track.height).toBeGreaterThanOrEqual((row + 1) * rowHeight - 0.01);
    }
  }
});

test("a row that is on screen moves nothing", () => {
  expect(new Track(1000, 280).reveal(12, 200)).toBe(200);
});
