import { call } from "../api/client";
import type { SnapshotPlan, SnapshotResult } from "../api/types.gen";
import { Change } from "../compare/Changes";
import { clock, count, sentence } from "../format";
import { Report } from "../sessions/ReplayParts";
import { useShell } from "../shell/context";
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

export function SnapshotRow({ row, busy, onRun }: { row: Row; busy: boolean; onRun(update: boolean): void }) {
  const { compare, report } = useShell();
  const { plan, status, result } = row;
  const calls = plan.calls.reduce((sum, one) => sum + one.count, 0);
  const facts = [
    count(calls, "call"),
    [plan.target.name, plan.target.source].filter(Boolean).join(", from "),
    result?.summary.notCompared && `${count(result.summary.notCompared, "redacted field")} not compared`,
    result && `ran at ${clock(result.ended)}`,
  ];
  return (
    <article className="outcome snapshot" aria-label={plan.name}>
      <Verdict status={status} />
      <div>
        <code title={plan.path}>{plan.name}</code>
        <p className="muted">{plan.fault ? sentence(plan.fault) : facts.filter(Boolean).join(" · ")}</p>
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
          <button type="button" className="button small" disabled={busy} onClick={() => onRun(true)}>
            Update…
          </button>
        )}
        {!plan.fault && (
          <button type="button" className="button small" disabled={busy} onClick={() => onRun(false)}>
            Run…
          </button>
        )}
      </div>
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
