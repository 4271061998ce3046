import { useEffect, useRef, useState } from "react";
import { call } from "../api/client";
import { queries, useAction, useRoute } from "../api/hooks";
import type { ReplayOrder, ReplaySubject } from "../api/types.gen";
import { useShell } from "../shell/context";

/** The whole session, or with a row or a tool one call. */
export function subjectOf(session: string, more: Partial<ReplaySubject> = {}): ReplaySubject {
  return { session, row: null, tool: "", arguments: "", readOnly: false, timing: false, ...more };
}

export function useCopyReplayCommand(): (subject: ReplaySubject) => void {
  const { copy, report } = useShell();
  return (subject) => call("replayCommand", subject).then(({ command }) => copy(command), report);
}

/** Starts replays and follows the latest. One that still runs is cancelled when its dialog closes. */
export function useReplay() {
  const starting = useAction("startReplay");
  const [id, setId] = useState<number | null>(null);
  const { data, error, isPlaceholderData } = useRoute("replay", id === null ? null : { id });
  const state = starting.isSuccess && starting.data.id === id && !isPlaceholderData ? data : undefined;
  const started = useRef<Promise<number | null>>(Promise.resolve(null));
  const [cancel] = useState(() => () => {
    started.current.then((id) => (id === null ? null : call("cancelReplay", { id }))).catch(() => {}); // the lost connection is already on screen
  });
  useEffect(() => cancel, [cancel]);
  return {
    state,
    running: starting.isPending || (starting.isSuccess && !error && state?.running !== false),
    error: starting.error ?? error,
    cancel,
    start(order: ReplayOrder) {
      started.current = starting.mutateAsync(order).then(
        ({ id }) => {
          setId(id);
          return id;
        },
        () => {
          queries.invalidateQueries({ queryKey: ["planReplay"] }); // the refusal may be that the entry has changed
          return null;
        },
      );
    },
  };
}
