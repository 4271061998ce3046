import { useEffect, useEffectEvent, useState } from "react";
import { doubtOf } from "../api/client";
import { useRoute } from "../api/hooks";
import type { PlannedCall } from "../api/types.gen";
import { count, sentence } from "../format";
import { compare, openSession } from "../shell/place";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { ChooseEntry, ownEntry } from "./ChooseEntry";
import { allGiven, PlannedRows, Report, Target, Tick, Trust, Values } from "./ReplayParts";
import { subjectOf, useCopyReplayCommand, useReplay } from "./useReplay";

/** Lists what a replay of the session would send and where, runs it, and moves to Compare. */
export function ReplayDialog({ session, onClose }: { session: string; onClose(): void }) {
  const copyCommand = useCopyReplayCommand();
  const [readOnly, setReadOnly] = useState(false);
  const [timing, setTiming] = useState(false);
  const [against, setAgainst] = useState(ownEntry);
  const {
    data: plan,
    error: unplanned,
    isFetching,
  } = useRoute("planReplay", subjectOf(session, { readOnly, against }));
  const doubt = doubtOf(unplanned);
  const [agreed, setAgreed] = useState(0); // to this many calls that are not read-only
  const [trusted, setTrusted] = useState("");
  const [values, setValues] = useState({});
  const { state, running, error: refused, start, cancel } = useReplay();
  const subject = subjectOf(session, { readOnly, timing, against });

  const over = running ? undefined : state;
  const finished = over && !over.cancelled ? over.session : "";
  const show = useEffectEvent((after: string) => compare({ before: session, after }));
  useEffect(() => {
    if (finished) show(finished);
  }, [finished]);

  const order = plan && {
    ...subject,
    target: plan.target,
    steps: plan.steps,
    risky: plan.risky > 0 && agreed >= plan.risky,
    trusted: !plan.target.fromFile || trusted === plan.target.shown,
    values,
  };
  const ready =
    order?.trusted &&
    agreed >= (plan?.risky ?? 0) &&
    order.steps > 0 &&
    allGiven(plan?.variables ?? [], values) &&
    !isFetching;
  const error = unplanned ?? refused;
  const actions = (
    <>
      {running ? (
        <>
          <progress className="grow" aria-label="Calls answered" max={state?.total} value={state?.done ?? 0} />
          <p className="muted number" role="status">
            {state ? `${state.done.toLocaleString("en")} of ${count(state.total, "call")}` : "Starting"}
          </p>
        </>
      ) : (
        <button type="button" className="link apart" disabled={!plan} onClick={() => copyCommand(subject)}>
          Copy replay command
        </button>
      )}
      <button type="button" className="button" onClick={running ? cancel : onClose}>
        Cancel
      </button>
      <button
        type="button"
        className="button primary"
        disabled={!ready || running}
        onClick={() => order && start(order)}
      >
        Replay {plan && count(plan.steps, "call")}
      </button>
    </>
  );
  return (
    <Dialog title={`Replay ${plan?.target.name ?? "this session"}`} actions={actions} onClose={onClose}>
      {doubt ? (
        <ChooseEntry doubt={doubt} onChoose={setAgainst} />
      ) : (
        error && <Notice tone="error">{sentence(error.message)}</Notice>
      )}
      {!plan && !error && <Notice tone="busy">Reading the session…</Notice>}
      {over && <Report report={over.report} />}
      {over?.cancelled && (
        <Notice
          tone="info"
          actions={
            over.session && (
              <button type="button" className="button small" onClick={() => openSession(over.session)}>
                Open what was recorded
              </button>
            )
          }
        >
          Cancelled after {over.done.toLocaleString("en")} of {count(over.total, "call")}. What they did is not undone.
        </Notice>
      )}
      {plan && (
        <>
          <Target target={plan.target} />
          <Planned calls={plan.calls} readOnly={readOnly} />
          <fieldset className="stack" aria-label="Options" disabled={running}>
            <div className="actions wrapping options">
              <Tick on={readOnly} onChange={setReadOnly}>
                Only the read-only calls
              </Tick>
              <Tick on={timing} onChange={setTiming}>
                Keep the recorded pauses
              </Tick>
            </div>
            <Values variables={plan.variables} given={values} onChange={setValues} />
            <Trust target={plan.target} trusted={trusted} onTrust={setTrusted} />
            {plan.risky > 0 && (
              <Notice tone="warn">
                <Tick on={agreed >= plan.risky} onChange={(on) => setAgreed(on ? plan.risky : 0)}>
                  Send {count(plan.risky, "call")} that may change things for real
                </Tick>
              </Notice>
            )}
          </fieldset>
        </>
      )}
    </Dialog>
  );
}

function Planned({ calls, readOnly }: { calls: PlannedCall[]; readOnly: boolean }) {
  if (calls.length === 0) return <Notice tone="info">The client made no calls in this session.</Notice>;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
    <ul className="planned" aria-label="Calls to send" tabIndex={0}>
      <PlannedRows calls={calls} readOnly={readOnly} />
    </ul>
  );
}
