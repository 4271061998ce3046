// @vitest-environment jsdom
import { act, cleanup, renderHook, waitFor } from "@testing-library/react";
import { afterEach, expect, test, vi } from "vitest";

afterEach(cleanup);

/** Loads the module afresh, as a reload of the page does. */
async function load(state: unknown = null) {
  vi.resetModules();
  history.replaceState(state, "");
  const place = await import("./place");
  const keys = ["screen", "session", "tab", "filter", "selection", "merged"] as const;
  const { result } = renderHook(() => Object.fromEntries(keys.map((key) => [key, place.usePlace(key)])));
  return { ...place, now: () => result.current };
}

test("another session starts at its top, and staying with the one that was followed changes nothing", async () => {
  const { adjust, openSession, now } = await load();
  act(() => adjust({ session: "a", filter: "is:slow", tab: "Tools", merged: true }));
  act(() => adjust({ session: "a" }));
  expect(now()).toMatchObject({ filter: "is:slow", tab: "Tools", merged: true });
  act(() => openSession("b"));
  expect(now()).toMatchObject({ screen: "Sessions", session: "b", filter: "", tab: "Calls", merged: false });
});

test("showing a call clears what would hide it", async () => {
  const { adjust, openSession, now } = await load();
  act(() => adjust({ session: "a", filter: "other", tab: "Problems" }));
  act(() => openSession("a", 17_999));
  expect(now()).toMatchObject({ filter: "", tab: "Calls", selection: { session: "a", index: 17_999 } });
});

test("Back returns to the place as it was left, and typing makes no steps", async () => {
  const { adjust, openSession, show, now } = await load();
  act(() => openSession("a", 3));
  for (const filter of ["e", "ec", "echo"]) act(() => adjust({ filter }));
  act(() => show("Checks"));
  history.back();
  await waitFor(() => expect(now()).toMatchObject({ screen: "Sessions", filter: "echo", selection: { index: 3 } }));
});

test("a reload comes back to the same place", async () => {
  const first = await load();
  act(() => first.openSession("a", 3));
  act(() => first.adjust({ filter: "echo" }));
  await waitFor(() => expect(history.state.place.filter).toBe("echo"));
  expect((await load(history.state)).now()).toEqual(first.now());
});
