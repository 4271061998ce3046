export const rowHeight = 28;

// Chromium at 2x display scale lays out no more than 16.7 million pixels, and
// silently cuts off the rest. A longer list scrolls through this many, scaled.
const maxSpacer = 8_000_000;

/** Maps between a scroll position and the rows of a list of any length. */
export class Track {
  readonly spacer: number;
  private readonly scale: number;

  constructor(
    readonly total: number,
    readonly height: number,
  ) {
    this.spacer = Math.min(total * rowHeight, maxSpacer);
    this.scale = this.spacer < maxSpacer ? 1 : (total * rowHeight - height) / (maxSpacer - height);
  }

  get maxScroll(): number {
    return Math.max(this.spacer - this.height, 0);
  }

  /** How far down the whole list, in pixels, a scroll position is. */
  offset(scrollTop: number): number {
    const atEnd = scrollTop > this.maxScroll - 1; // browsers round the last position down
    return (atEnd ? this.maxScroll : Math.max(scrollTop, 0)) * this.scale;
  }

  /** The first row on screen, and the one after the last. */
  range(scrollTop: number): [number, number] {
    const offset = this.offset(scrollTop);
    return [Math.floor(offset / rowHeight), Math.min(Math.ceil((offset + this.height) / rowHeight), this.total)];
  }

  /** The nearest scroll position at which a row is wholly on screen. */
  reveal(row: number, scrollTop: number): number {
    const top = row * rowHeight;
    const offset = this.offset(scrollTop);
    if (top < offset) return Math.floor(top / this.scale);
    if (top + rowHeight <= offset + this.height) return scrollTop;
    return Math.min(Math.ceil((top + rowHeight - this.height) / this.scale), this.maxScroll);
  }
}
