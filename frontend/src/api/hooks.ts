import { keepPreviousData, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call, type Reply, type Request, type RouteName } from "./client";
import type { Versions } from "./types.gen";

// The back end says when something changes, so nothing goes stale by itself.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, gcTime: 1000, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

/** Reads a route, and keeps the last reply on screen while the next loads. A null request reads nothing. */
export function useRoute<Name extends RouteName>(name: Name, request: Request<Name> | null) {
  return useQuery({
    queryKey: [name, request],
    queryFn: () => call(name, request as Request<Name>),
    enabled: request !== null,
    // Processes come and go with no file changing, so these are read again on a return to the window.
    refetchOnWindowFocus: slow.includes(name) && "always",
    placeholderData: request === null ? undefined : keepPreviousData,
  });
}

/** Prepares a route that changes something. */
export function useAction<Name extends RouteName>(name: Name) {
  return useMutation<Reply<Name>, Error, Request<Name>>({ mutationFn: (request) => call(name, request) });
}

/** The routes that each kind of change outdates. */
const outdates: Record<keyof Versions, RouteName[]> = {
  configs: ["servers", "diagnoses"],
  library: ["sessions", "servers"],
  launches: ["diagnoses", "leftovers"],
  checks: ["diagnoses"],
  open: ["session", "rows", "detail"],
};

/** Routes that can take seconds, which live rows must not wait for. */
const slow: RouteName[] = ["diagnoses", "leftovers"];

async function refresh(seen: Versions, now: Versions): Promise<void> {
  const kinds = (Object.keys(outdates) as (keyof Versions)[]).filter((kind) => seen[kind] !== now[kind]);
  const names = [...new Set(kinds.flatMap((kind) => outdates[kind]))];
  const reads = names.map((name) => {
    const read = queries.invalidateQueries({ queryKey: [name] });
    return slow.includes(name) ? undefined : read;
  });
  // Waiting here is the back-pressure: under a flood the page skips updates, and never queues them.
  await Promise.all(reads);
}

/** Runs the page's one long poll, and reports whether the back end answers. */
export function useChanges(): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let running = true;
    const unseen: Versions = { configs: -1, library: -1, open: -1, launches: -1, checks: -1 };
    (async () => {
      let seen = unseen;
      while (running) {
        try {
          const now = await call("changes", seen);
          setConnected(true);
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
  }, []);
  return connected;
}
