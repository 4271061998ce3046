import type { Row } from "../api/types.gen";

/** A stretch of the waterfall, in its own milliseconds. */
export interface Stretch {
  from: number;
  length: number;
}

/**
 * At zoom 1 the stretch fits the rows on screen. Zooming in keeps the selected
 * row in view, and zooming out stops at the whole session.
 */
export function stretchOf(rows: Row[], whole: number, zoom: number, selected?: Row): Stretch {
  const left = Math.min(...rows.map((row) => row.left), whole);
  const fit = Math.max(Math.max(...rows.map((row) => row.right), 0) - left, 0.01);
  const length = Math.min(fit / zoom, Math.max(whole, fit));
  const from = zoom > 1 ? (selected?.left ?? left) - length / 8 : left + (fit - length) / 2;
  return { from: Math.max(Math.min(from, whole - length), 0), length };
}

/** A row's bar, in percent of the stretch, cut off at its edges. Null if it lies outside. */
export function barOf({ left, right }: Row, { from, length }: Stretch): { left: number; width: number } | null {
  const percent = (at: number) => Math.min(Math.max((100 * (at - from)) / length, 0), 100);
  const slack = length / 1000;
  return right < from - slack || left > from + length + slack
    ? null
    : { left: percent(left), width: percent(right) - percent(left) };
}
