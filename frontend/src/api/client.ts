import type { Doubt, Failure, Routes } from "./types.gen";

export type RouteName = keyof Routes;
export type Request<Name extends RouteName> = Routes[Name]["request"];
export type Reply<Name extends RouteName> = Routes[Name]["reply"];

// Only a browser has a token. The native window needs none.
const token = new URLSearchParams(location.search).get("token");

/** Calls the back end. A failure is an Error whose message is fit to show. */
export async function call<Name extends RouteName>(name: Name, request: Request<Name>): Promise<Reply<Name>> {
  const response = await fetch(`/api/${name}`, {
    method: "POST",
    headers: token ? { Authorization: `Bearer ${token}` } : {},
    // A Blob or FormData body would crash the native window.
    body: JSON.stringify(request),
  }).catch(() => {
    throw new Error("Sightglass is not answering.");
  });
  if (response.ok) return response.json();
  if (response.status !== 422) throw new Error(await response.text());
  const { error, doubt }: Failure = await response.json();
  throw new Error(error, { cause: doubt });
}

/** The choice that the user must make before the request can be answered, if that is why it failed. */
export const doubtOf = (error: Error | null) => (error?.cause ?? null) as Doubt | null;
