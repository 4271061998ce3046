import type { Routes } from "./types.gen";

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
  throw new Error(response.status === 422 ? (await response.json()).error : await response.text());
}
