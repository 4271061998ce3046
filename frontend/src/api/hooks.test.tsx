// @vitest-environment jsdom
import { QueryClientProvider } from "@tanstack/react-query";
import { cleanup, render, screen, waitFor } from "@testing-library/react";
import userEvent from "@testing-library/user-event";
import { afterEach, expect, test, vi } from "vitest";
import { ignoreSecondClicks } from "../ui/doubleClicks";
import { Guard } from "../ui/Guard";
import { queries, refresh, useRoute } from "./hooks";

afterEach(() => {
  cleanup();
  queries.clear();
  vi.restoreAllMocks();
});

/** Stands in for the back end, and answers each request when it is told to. */
function backEnd() {
  const open: { route: string; answer(body: object, status?: number): void }[] = [];
  vi.stubGlobal("fetch", (url: string) => {
    return new Promise((resolve) => {
      const answer = (body: object, status = 200) => resolve(Response.json(body, { status }));
      open.push({ route: url.replace("/api/", ""), answer });
    });
  });
  return open;
}

function Counts() {
  const sessions = useRoute("sessions", { search: "", limit: 0 }, { needed: true }).data?.total;
  const used = useRoute("storage", {}).data?.used;
  return <p>{`${sessions} sessions in ${used} bytes`}</p>;
}

function show() {
  render(
    <QueryClientProvider client={queries}>
      <p>The rest</p>
      <Guard name="The count">
        <Counts />
      </Guard>
    </QueryClientProvider>,
  );
}

test("any number of changes during a read are followed by one more, and progress spares what is steady", async () => {
  const open = backEnd();
  show();
  for (let i = 0; i < 5; i++) refresh(true);
  for (const { answer } of open.splice(0)) answer({ total: 1, used: 10 });
  await screen.findByText("1 sessions in 10 bytes");
  expect(open.map(({ route }) => route)).toEqual(["sessions"]);
  open.pop()?.answer({ total: 2 });
  await screen.findByText("2 sessions in 10 bytes");

  refresh();
  await waitFor(() => expect(open.map(({ route }) => route)).toEqual(["sessions", "storage"]));
});

test("a failed request shows its cause in its own place, and can be tried again", async () => {
  vi.spyOn(console, "error").mockImplementation(() => {});
  const open = backEnd();
  show();
  open.shift()?.answer({ error: "the folder is gone" }, 422);
  expect((await screen.findByRole("alert")).textContent).toContain("The count cannot be shown. The folder is gone.");
  screen.getByText("The rest");

  await userEvent.click(screen.getByText("Try again"));
  for (const { answer } of open.splice(0)) answer({ total: 3, used: 30 });
  await screen.findByText("3 sessions in 30 bytes");
});

test("a double click on a button is one click", async () => {
  ignoreSecondClicks();
  const act = vi.fn();
  render(
    <button type="button" onClick={act}>
      Put back
    </button>,
  );
  await userEvent.dblClick(screen.getByText("Put back"));
  expect(act).toHaveBeenCalledTimes(1);
});
