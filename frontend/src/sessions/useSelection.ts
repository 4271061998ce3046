import { useEffect, useEffectEvent, useState } from "react";
import { useRoute } from "../api/hooks";
import type { Item, ViewQuery } from "../api/types.gen";
import { adjust, usePlace } from "../shell/place";
import { useRows } from "../ui/useRows";

/**
 * Drives a list of calls, messages or stderr, and the row that the user has chosen in it. The choice outlasts
 * a filter that hides it, and comes back into view whenever the list has it. With none, the list follows its end.
 */
export function useSelection(query: ViewQuery, live: boolean) {
  // A line of stderr is chosen apart, so that a visit there keeps the call.
  const [line, setLine] = useState<Item | null>(null);
  const call = usePlace("selection");
  const wished = query.mode === "stderr" ? line : call;
  const key = JSON.stringify(query);

  const [following, setFollowing] = useState(wished === null);
  // How long the list was when it stopped following. It is known only once all that is recorded has been read.
  const [left, setLeft] = useState<{ key: string; total: number } | null>(null);
  const list = useRows("rows", query, following, (on) => follow(on));
  const follow = (on: boolean): void => {
    if (on || following) setLeft(!on && live && list.current ? { key, total: list.total } : null);
    setFollowing(on);
  };
  if (!following && left?.key !== key && live && list.current && list.page?.whole) setLeft({ key, total: list.total });

  const located = useRoute("locate", wished && { ...query, item: wished });
  const location = wished && !located.isPlaceholderData ? located.data : undefined;
  const hidden = wished === null || (location?.final === true && location.item === null);
  const place = location?.item && location.final ? location.place : null;

  const showPlace = useEffectEvent(() => {
    if (place === null) return;
    setFollowing(false);
    list.reveal(place);
  });
  const found = place !== null && JSON.stringify([key, wished]);
  useEffect(() => void (found && showPlace()), [found]);
  const lost = hidden && key;
  useEffect(() => void (lost && setFollowing(true)), [lost]);

  return {
    list,
    following,
    follow,
    /** How many rows have come since it stopped following. */
    fresh: !following && left?.key === key ? list.total - left.total : 0,
    chosen: hidden ? null : (location?.item ?? wished),
    choose(item: Item | null) {
      if (query.mode === "stderr") setLine(item);
      adjust({ session: query.session, ...(query.mode !== "stderr" && { selection: item }) });
      if (item) follow(false);
    },
  };
}
