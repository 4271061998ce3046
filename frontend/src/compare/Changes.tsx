// biome-ignore-all lint/suspicious/noArrayIndexKey: lines and words have no identity but their place
import { EyeOff } from "lucide-react";
import { useRoute } from "../api/hooks";
import type { CompareQuery, DiffCallSide, DiffChange, DiffKind } from "../api/types.gen";
import { count, duration } from "../format";
import { openSession } from "../shell/place";
import { Clause } from "../ui/Clause";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";

export const marks: Record<DiffKind, { sign: string; word: string }> = {
  added: { sign: "+", word: "Added" },
  removed: { sign: "-", word: "Removed" },
  changed: { sign: "~", word: "Changed" },
  unchanged: { sign: "", word: "Unchanged" },
};

export function Changes({
  query,
  index,
  onIgnore,
}: {
  query: CompareQuery;
  index: number;
  onIgnore(pattern: string): void;
}) {
  const { data: detail } = useRoute("compared", { ...query, index });
  if (!detail) return null;
  const { row } = detail;
  const { changes, ignored, notCompared, more } = detail.changes;
  const open = (name: string, session: string, side: DiffCallSide | null) =>
    side && (
      <button type="button" className="link" onClick={() => openSession(session, side.row)}>
        {name}: {side.status}, {duration(side.durationMs)}
      </button>
    );
  return (
    <section className={`call-detail ${row.worse ? "worse" : ""}`} aria-label="Changes">
      <div className="detail-head">
        <div className="actions">
          <p className={`verdict kind-${row.kind}`}>{marks[row.kind].word}</p>
          <span className="push" />
          {open("Before", query.before, detail.before)}
          {open("After", query.after, detail.after)}
        </div>
        <h2>{row.title}</h2>
      </div>
      <Page className="compared">
        {detail.breaks.map((clause) => (
          <Notice key={clause} tone="error">
            Breaks callers: <Clause text={clause} />.
          </Notice>
        ))}
        {detail.note && <p>{detail.note}</p>}
        {changes.length === 0 && (detail.before || detail.after) && (
          <pre className="copyable">{(detail.after ?? detail.before)?.arguments || "No arguments"}</pre>
        )}
        {changes.map((change, place) => (
          <Change key={place} change={change} onIgnore={onIgnore} />
        ))}
        {JSON.stringify(changes).includes("<<") && (
          <p className="muted">
            Text between {"<< and >>"} is a snapshot's placeholder. It stands for a value that fits it, and no server
            sent it.
          </p>
        )}
        {more !== undefined && more > 0 && <p className="muted">And {count(more, "more change")}.</p>}
        {notCompared.map(({ path, reason }, place) => (
          <Notice key={place} tone="warn">
            <code>{path}</code> was not compared: {reason}.
          </Notice>
        ))}
        {ignored.length > 0 && (
          <details className="part">
            <summary>{count(ignored.length, "field")} ignored</summary>
            {ignored.map((change, place) => (
              <Change key={place} change={change} onIgnore={onIgnore} />
            ))}
          </details>
        )}
      </Page>
    </section>
  );
}

export function Change({ change, onIgnore }: { change: DiffChange; onIgnore?(pattern: string): void }) {
  const { path, before, after, lines, pattern, reason } = change;
  return (
    <figure className="diff">
      <figcaption className="actions">
        <code className="grow">{path}</code>
        {reason && <span className="tag">{reason}</span>}
        {pattern && onIgnore && (
          <button
            type="button"
            className="button quiet small"
            title={`Ignore ${pattern}`}
            onClick={() => onIgnore(pattern)}
          >
            <EyeOff /> Ignore this field
          </button>
        )}
      </figcaption>
      {lines ? (
        <pre>
          {lines.map(({ kind, words }, place) => (
            <div key={place} className={kind === "unchanged" ? "muted" : kind}>
              {marks[kind].sign || " "}{" "}
              {words.map(({ text, changed }, order) => (changed ? <mark key={order}>{text}</mark> : text))}
            </div>
          ))}
        </pre>
      ) : (
        <div className="both">
          <pre className={before && !reason ? "removed" : "muted"}>{before || "nothing"}</pre>
          <pre className={after && !reason ? "added" : "muted"}>{after || "nothing"}</pre>
        </div>
      )}
    </figure>
  );
}
