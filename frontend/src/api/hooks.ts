import { keepPreviousData, type Query, QueryClient, useMutation, useQuery } from "@tanstack/react-query";
import { useEffect, useState } from "react";
import { call, type Reply, type Request, type RouteName } from "./client";
import { type actionRoutes, type Order, steadyRoutes, type Versions } from "./types.gen";

/** The routes that change nothing, and so can be asked again at any time. */
export type ReadRoute = Exclude<RouteName, (typeof actionRoutes)[number]>;

// The back end says when something changes, so nothing goes stale by itself.
export const queries = new QueryClient({
  defaultOptions: {
    queries: { retry: false, staleTime: Number.POSITIVE_INFINITY, gcTime: 0, networkMode: "always" },
    mutations: { networkMode: "always" },
  },
});

interface Reading<Name extends RouteName> {
  /** While this holds, the reply changes with the clock. */
  ticking?(reply: Reply<Name>): boolean;
  /** Set if the component has nothing to show without a reply. A failure then goes to the nearest Guard. */
  needed?: boolean;
}

/** Reads a route, and keeps the last reply on screen while the next loads. A null request reads nothing. */
export function useRoute<Name extends ReadRoute>(
  name: Name,
  request: Request<Name> | null,
  { ticking, needed }: Reading<Name> = {},
) {
  return useQuery<Reply<Name>>({
    queryKey: [name, request],
    queryFn: () => call(name, request as Request<Name>),
    enabled: request !== null,
    refetchInterval: ({ state }) => (state.data && ticking?.(state.data) ? 500 : false),
    placeholderData: request === null ? undefined : keepPreviousData,
    throwOnError: (_, { state }) => needed === true && state.data === undefined,
  });
}

/** Prepares a route that is asked when the user says so. */
export function useAction<Name extends RouteName>(name: Name) {
  return useMutation<Reply<Name>, Error, Request<Name>>({ mutationFn: (request) => call(name, request) });
}

// A read that is under way may have missed a change, so one more follows it. Under a flood they never queue.
const outdated = new WeakSet<Query>();
queries.getQueryCache().subscribe(({ query }) => {
  if (query.state.fetchStatus === "idle" && outdated.delete(query)) queueMicrotask(() => reread(query));
});

function reread(query: Query): void {
  if (query.state.fetchStatus !== "idle") outdated.add(query);
  else if (query.isActive()) query.fetch().catch(() => {}); // its reader shows the failure
}

/** Reads again all that is on screen, so that no action has to say what it has outdated. */
export function refresh(onlyProgress = false): void {
  for (const query of queries.getQueryCache().getAll()) {
    const [name] = query.queryKey;
    // A payload can be megabytes, and is not sent again once its call is over.
    const over = name === "detail" && (query.state.data as Reply<"detail"> | undefined)?.final;
    if (!over && !(onlyProgress && steadyRoutes.some((steady) => steady === name))) reread(query);
  }
}

// Processes, sign-ins and snapshots change with no watched file changing.
addEventListener("focus", () => refresh());

/** Runs the page's one long poll, and reports whether the back end answers. `obey` must not change. */
export function useChanges(obey: (order: Order) => void): boolean {
  const [connected, setConnected] = useState(true);
  useEffect(() => {
    let running = true;
    const unseen: Versions = { all: -1, progress: -1, orders: -1 };
    (async () => {
      let seen = unseen;
      while (running) {
        try {
          const now = await call("changes", seen);
          setConnected(true);
          if (now.orders !== seen.orders) (await call("orders", {})).orders.forEach(obey);
          if (now.all !== seen.all || now.progress !== seen.progress) refresh(now.all === seen.all);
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
