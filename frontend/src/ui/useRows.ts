import { type CSSProperties, type UIEvent, useLayoutEffect, useRef, useState } from "react";
import type { Reply, Request } from "../api/client";
import { useRoute } from "../api/hooks";
import { rowHeight, Track } from "./scrolling";

/** The routes that give pages of rows. A negative `from` means the last ones. */
type Paged = "rows" | "compareRows";

/** Rows are fetched in steps of this many, with one step to spare on each side. */
const step = 40;

/**
 * Drives a list of fixed-height rows that lie in the back end, under a header of
 * one row. While it follows, it stays at the newest.
 */
export function useRows<Name extends Paged>(
  name: Name,
  query: Omit<Request<Name>, "from" | "count">,
  following = false,
  follow: (on: boolean) => void = () => {},
) {
  const scroller = useRef<HTMLDivElement>(null);
  const [height, setHeight] = useState(0);
  const [scrollTop, setScrollTop] = useState(0);
  const [known, setKnown] = useState(0);

  const visible = Math.ceil(height / rowHeight);
  const wanted = new Track(known, height).range(scrollTop)[0];
  const from = following ? -1 : Math.max(Math.floor(wanted / step) - 1, 0) * step;
  const count = (Math.ceil(visible / step) + (following ? 1 : 3)) * step;
  const { data: page, isPlaceholderData } = useRoute(name, { ...query, from, count } as Request<Name>, {
    ticking: (reply) => "waiting" in reply && reply.waiting,
  });
  const total = page?.total ?? 0;
  if (total !== known) setKnown(total);
  const track = new Track(total, height);
  const position = following ? track.maxScroll : scrollTop;

  useLayoutEffect(() => {
    const element = scroller.current as HTMLElement;
    const observer = new ResizeObserver(() => setHeight(Math.max(element.clientHeight - rowHeight, 0)));
    observer.observe(element);
    return () => observer.disconnect();
  }, []);

  // The position that was last set from here, to tell the user's scrolling from ours.
  const placed = useRef(0);
  const scrollTo = (top: number) => {
    const element = scroller.current as HTMLElement;
    element.scrollTop = top;
    placed.current = element.scrollTop;
    setScrollTop(element.scrollTop);
  };
  // A row is brought on screen only once the list that it is in has arrived.
  const [sought, reveal] = useState<number | null>(null);
  useLayoutEffect(() => {
    if (sought !== null && !following && sought < total && height > 0) {
      // A row from afar is shown among its neighbours, and the next one only just brought into view.
      const far = sought < wanted - visible || sought > wanted + 2 * visible;
      const beyond = Math.floor(visible / 2) * Math.sign(sought - wanted);
      scrollTo(track.reveal(far ? Math.min(Math.max(sought + beyond, 0), total - 1) : sought, scrollTop));
      reveal(null);
    }
    if (following && Math.abs(placed.current - track.maxScroll) > 1) scrollTo(track.maxScroll);
  });

  const onScroll = ({ currentTarget }: UIEvent<HTMLElement>) => {
    const top = currentTarget.scrollTop;
    if (top === placed.current) return;
    reveal(null);
    const atEnd = top >= track.maxScroll - 1;
    if (atEnd ? top > placed.current : top < placed.current) follow(atEnd);
    placed.current = top;
    setScrollTop(top);
  };

  const [first, last] = track.range(position);
  const shift = position - track.offset(position);
  const shown = [];
  for (let place = Math.max(first - 8, 0); place < Math.min(last + 8, total); place++) {
    const row = page?.rows[place - page.from] as Reply<Name>["rows"][number] | undefined;
    const style: CSSProperties = { top: place * rowHeight + shift };
    if (row) shown.push({ row, place, style });
  }
  return {
    scroller,
    onScroll,
    spacer: track.spacer,
    page,
    visible,
    /** Whether the page is of this query, and not left from the one before. */
    current: !isPlaceholderData,
    total,
    first,
    last,
    shown,
    reveal,
  };
}

export type Rows<Name extends Paged> = ReturnType<typeof useRows<Name>>;
