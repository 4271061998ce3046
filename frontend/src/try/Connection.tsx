import { useEffect, useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { TryState } from "../api/types.gen";
import { Report } from "../sessions/ReplayParts";
import { useKept, useShell } from "../shell/context";
import { adjust, showServer } from "../shell/place";
import { Empty } from "../ui/Empty";
import { Guard } from "../ui/Guard";
import { Notice } from "../ui/Notice";
import { Pane } from "../ui/Pane";
import { Composer } from "./Composer";
import { Head } from "./Head";
import { Offers } from "./Offers";
import { Question } from "./Question";
import { Results } from "./Results";
import { type Draft, drafts } from "./wish";

const hints = {
  starting: "Starting the server…",
  connected: "Choose what to call",
  ended: "The server is not running",
  failed: "The server did not start",
};

/** One server: what it offers, the call that is being written, and what has come of those that were sent. */
export function Connection({ id }: { id: string }) {
  const { data: state, error } = useRoute("connection", { key: id });
  // The lists are asked for by phase, so that those of a server that was still starting never pass for its own.
  const offers = useRoute("offers", state ? { key: id, phase: state.phase } : null);
  const list = offers.data;
  const [{ draft, turn }, setDraft] = useState({ draft: drafts.get(id), turn: 0 });
  const [chosen, choose] = useState(0);
  // As after a reload, once Sightglass has been started again.
  const gone = error?.message.includes("no longer open");
  useEffect(() => void (gone && adjust({ trying: "" })), [gone]);
  if (!state) return null;

  const open = (next: Draft) => {
    drafts.set(id, next);
    setDraft({ draft: next, turn: turn + 1 });
  };
  const { kind, name } = draft?.call ?? {};
  const offer = list?.offers.find((one) => one.kind === kind && one.name === name);
  const [question] = state.questions;
  // A call with no arguments yet starts from the defaults, once the server has listed them.
  const unlisted =
    draft?.call.arguments === "" && !offer && (state.phase === "starting" || !list || offers.isPlaceholderData);
  return (
    <section className="session try" aria-label="Connection">
      <Head id={id} state={state} />
      <Trouble state={state} />
      <div className="try-panes">
        <Pane name="offers" edge="right" initial={260} min={160} max={480}>
          {list && <Offers id={id} list={list} current={draft?.call} phase={state.phase} onOpen={open} />}
        </Pane>
        <Guard key={turn} name="This call">
          {draft && !unlisted ? (
            <Composer id={id} state={state} draft={draft} offer={offer} onSent={choose} />
          ) : (
            <div className="composer">
              <Empty title={hints[state.phase]} />
            </div>
          )}
        </Guard>
        <Pane name="answers" edge="left" initial={520} min={280} max={1000}>
          <Guard name="The answer">
            <Results
              key={String(state.phase === "starting")}
              id={id}
              state={state}
              chosen={chosen}
              onChoose={choose}
              onOpen={open}
            />
          </Guard>
        </Pane>
      </div>
      {question && <Question key={question.number} id={id} server={state.target.name} question={question} />}
    </section>
  );
}

/** Why the server did not start or has ended, or why it might not start in its client. */
function Trouble({ state }: { state: TryState }) {
  const { report } = useShell();
  const { entry, phase, diagnosing } = state;
  const forecast = useRoute("diagnoses", entry ? {} : null).data?.byServer[entry];
  const [dismissed, dismiss] = useKept(`forecast ${entry}`, false);
  const failed = state.report.failure !== "";
  const foreseen = dismissed || forecast?.status === "fixed" ? [] : (forecast?.problems ?? []);
  const problems = failed ? state.problems : foreseen;
  const mend = () => call("check", { key: entry, fix: false }).then(() => showServer(entry), report);
  const action = entry && (
    <button type="button" className="button small" onClick={mend}>
      {problems.some(({ repairable }) => repairable) ? "Fix it…" : "Show in Servers"}
    </button>
  );
  return (
    <>
      {diagnosing && (
        <Notice tone="busy" banner>
          Looking for the cause…
        </Notice>
      )}
      {problems.length > 0 && phase !== "starting" && (
        <Notice
          tone={failed ? "error" : "warn"}
          banner
          actions={action}
          onDismiss={failed ? undefined : () => dismiss(true)}
        >
          {!failed && <p>The server started here, but it may fail when its client starts it.</p>}
          {problems.map(({ message, fix }) => (
            <div key={message}>
              <p>{message}</p>
              <p className="muted">Fix: {fix}</p>
            </div>
          ))}
        </Notice>
      )}
      <Report report={state.report} banner />
    </>
  );
}
