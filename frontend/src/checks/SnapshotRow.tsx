import { useState } from "react";
import { call } from "../api/client";
import type { SnapshotPlan, SnapshotResult } from "../api/types.gen";
import { Change } from "../compare/Changes";
import { clock, count, sentence } from "../format";
import { ChooseEntry } from "../sessions/ChooseEntry";
import { Report } from "../sessions/ReplayParts";
import { useShell } from "../shell/context";
import { compare } from "../shell/place";
import { Dialog } from "../ui/Dialog";
import { Verdict } from "./Verdict";

export interface Row {
  plan: SnapshotPlan;
  status: string;
  /** Of its last run, unless the file or the server has changed since. */
  result?: SnapshotResult;
}

/** It failed in a way that an update would mend. */
export function differs({ status, result }: Row): boolean {
  return status === "failed" && !result?.report.failure;
}

interface Props {
  row: Row;
  busy: boolean;
  onRun(): void;
  onUpdate(): void;
  onChosen(): void;
}

export function SnapshotRow({ row, busy, onRun, onUpdate, onChosen }: Props) {
  const [choosing, setChoosing] = useState(false);
  const { about, report } = useShell();
  const { plan, status, result } = row;
  const calls = plan.calls.reduce((sum, one) => sum + one.count, 0);
  const facts = [
    count(calls, "call"),
    plan.target.source.replaceAll(about.userHome, "~") || plan.target.name,
    result?.summary.ignored && `${count(result.summary.ignored, "field")} ignored`,
    result?.summary.notCompared && `${count(result.summary.notCompared, "field")} not compared`,
    result && `ran at ${clock(result.ended)}`,
  ];
  return (
    <article className="outcome snapshot" aria-label={plan.name}>
      <Verdict status={status} />
      <div>
        <code title={plan.path}>{plan.name}</code>
        <p className="muted">{plan.fault ? sentence(plan.fault.error) : facts.filter(Boolean).join(" · ")}</p>
      </div>
      <div className="actions">
        {result && result.evidence.length > 0 && (
          <button
            type="button"
            className="button small"
            onClick={() => call("compareSnapshot", { path: plan.path }).then(compare, report)}
          >
            Show in Compare
          </button>
        )}
        {differs(row) && (
          <button type="button" className="button small" disabled={busy} onClick={onUpdate}>
            Update…
          </button>
        )}
        {plan.fault?.doubt && (
          <button type="button" className="button small" onClick={() => setChoosing(true)}>
            Choose its entry…
          </button>
        )}
        {!plan.fault && (
          <button type="button" className="button small" disabled={busy} onClick={onRun}>
            Run…
          </button>
        )}
      </div>
      {choosing && plan.fault?.doubt && (
        <Dialog title={`Choose the entry of ${plan.name}`} onClose={() => setChoosing(false)}>
          <ChooseEntry
            doubt={plan.fault.doubt}
            onChoose={(against) => call("chooseSnapshotEntry", { path: plan.path, against }).then(onChosen, report)}
          />
        </Dialog>
      )}
      {result && (
        <div className="snapshot-evidence stack">
          <Report report={result.report} />
          {result.evidence.map(({ title, change }, place) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: the list is replaced as a whole
            <Change key={place} change={{ ...change, path: `${title} · ${change.path}` }} />
          ))}
          {result.more > 0 && <p className="muted">And {count(result.more, "more change")}.</p>}
        </div>
      )}
    </article>
  );
}
