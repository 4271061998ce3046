import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call, type Reply, type Request, type RouteName } from "./client";
import type { Detail, Order, Versions } from "./types.gen";

// The back end says when something changes, so nothing goes stale by itself.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, gcTime: 0, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Processes and sign-ins come and go with no watched file changing, so these are read again on a return to the window. */
const ofProcesses: RouteName[] = ["diagnoses", "leftovers", "alerts", "signIns"];

/** Routes that can be slow, which live rows must not wait for. */
const slow: RouteName[] = [...ofProcesses, "problems", "failures"];

/**
 * Reads a route, and keeps the last reply on screen while the next loads. A null
 * request reads nothing. While `ticking` holds, the reply changes with the clock.
 */
export function useRoute<Name extends RouteName>(
  name: Name,
  request: Request<Name> | null,
  ticking?: (reply: Reply<Name>) => boolean,
) {
  return useQuery<Reply<Name>>({
    queryKey: [name, request],
    queryFn: () => call(name, request as Request<Name>),
    enabled: request !== null,
    refetchOnWindowFocus: ofProcesses.includes(name) && "always",
    refetchInterval: ({ state }) => (state.data && ticking?.(state.data) ? 500 : false),
    placeholderData: request === null ? undefined : keepPreviousData,
  });
}

/** Prepares a route that changes something. */
export function useAction<Name extends RouteName>(name: Name) {
  return useMutation<Reply<Name>, Error, Request<Name>>({ mutationFn: (request) => call(name, request) });
}

/** The routes that each kind of change outdates. */
const outdates: Record<keyof Versions, RouteName[]> = {
  configs: [
    "servers",
    "diagnoses",
    "settings",
    "rules",
    "tools",
    "session",
    "rows",
    "access",
    "alerts",
    "history",
    "version",
    "signIns",
    "entry",
    "sessions",
    "trackRecord",
    "snapshotServers",
  ],
  library: ["sessions", "servers", "trackRecord"],
  launches: ["diagnoses", "leftovers"],
  signIns: ["signIns", "diagnoses"],
  checks: ["diagnoses"],
  open: ["session", "rows", "detail", "tools"],
  verdicts: ["problems", "failures", "signIns"],
  replays: ["replay"],
  orders: [],
};
const kinds = Object.keys(outdates) as (keyof Versions)[];

async function refresh(seen: Versions, now: Versions): Promise<void> {
  const names = new Set(kinds.flatMap((kind) => (seen[kind] === now[kind] ? [] : outdates[kind])));
  const reads = [...names].map((name) => {
    // A payload can be megabytes, and is not sent again once its call is over.
    const predicate = ({ state }: { state: { data: unknown } }) => name !== "detail" || !(state.data as Detail)?.final;
    const read = queries.invalidateQueries({ queryKey: [name], predicate });
    return slow.includes(name) ? undefined : read;
  });
  // Waiting here is the back-pressure: under a flood the page skips updates, and never queues them.
  await Promise.all(reads);
}

/** Runs the page's one long poll, and reports whether the back end answers. `obey` must not change. */
export function useChanges(obey: (order: Order) => void): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let running = true;
    const unseen = Object.fromEntries(kinds.map((kind) => [kind, -1])) as unknown as Versions;
    (async () => {
      let seen = unseen;
      while (running) {
        try {
          const now = await call("changes", seen);
          setConnected(true);
          if (now.orders !== seen.orders) (await call("orders", {})).orders.forEach(obey);
          await refresh(seen, now);
          seen = now;
        } catch {
          seen = unseen;
          setConnected(false);
          await new Promise((resolve) => setTimeout(resolve, 2000));
        }
      }
    })();
    return () => {
      running = false;
    };
  }, [obey]);
  return connected;
}
