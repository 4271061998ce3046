// biome-ignore-all lint/suspicious/noArrayIndexKey: blocks and changes have no identity but their place
import { useRoute } from "../api/hooks";
import type { DiffChanges, Item } from "../api/types.gen";
import { Change } from "../compare/Changes";
import { count, duration, sentence, size } from "../format";
import { keyLabel } from "../shell/commands";
import { useShell } from "../shell/context";
import { openSession } from "../shell/place";
import { Notice } from "../ui/Notice";
import { Glyph } from "./Glyph";
import { Piece } from "./Piece";
import { Report } from "./ReplayParts";
import type { useReplay } from "./useReplay";

const noMatches: [] = [];

/** What came of sending one call. */
export function Answer({ replay: { state, running, error } }: { replay: ReturnType<typeof useReplay> }) {
  const { about } = useShell();
  const over = running ? undefined : state;
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
    <section className="stack" aria-label="Answer" aria-busy={running} tabIndex={0}>
      <div className="actions">
        <h3>Answer</h3>
        {over?.session && (
          <button
            type="button"
            className="link push"
            onClick={() => openSession(over.session, over.answer?.item.index)}
          >
            Open its recording
          </button>
        )}
      </div>
      {error && <Notice tone="error">{sentence(error.message)}</Notice>}
      {running && <Notice tone="busy">Starting the server, and waiting for its answer…</Notice>}
      {!running && !over && !error && (
        <p className="muted">
          Nothing has been sent yet. <kbd>{keyLabel("Mod+Enter", about.os)}</kbd> sends.
        </p>
      )}
      {over?.cancelled && <Notice tone="info">Cancelled. The server may have done the work already.</Notice>}
      {over && <Report report={over.report} />}
      {over?.answer && <Result key={over.session} item={over.answer.item} changes={over.answer.changes} />}
    </section>
  );
}

function Result({ item, changes }: { item: Item; changes: DiffChanges | null }) {
  const { data: detail, error } = useRoute("detail", { item, form: "Readable" });
  if (error) return <Notice tone="error">{sentence(error.message)}</Notice>;
  if (!detail) return null;
  const { row } = detail;
  return (
    <>
      <div className="actions wrapping">
        <p className={`verdict tone-${row.tone === "none" ? "ok" : row.tone}`}>
          <Glyph tone={row.tone} /> {row.verdict}
        </p>
        <p className="muted">
          {[row.took >= 0 && duration(row.took), detail.size > 0 && size(detail.size)].filter(Boolean).join(" · ")}
        </p>
        {changes && <Sameness changes={changes} />}
      </div>
      {detail.sections.slice(1).map(({ title, aside, folded, blocks }) => (
        <details className="part" open={!folded} key={title}>
          <summary>
            {title} <span className="muted">{aside}</span>
          </summary>
          {blocks.map((block, order) => (
            <Piece key={order} block={block} title={title} matches={noMatches} />
          ))}
        </details>
      ))}
      {changes && changes.changes.length > 0 && (
        <details className="part differences" open>
          <summary>
            Changes <span className="muted">recorded, then now</span>
          </summary>
          {changes.changes.map((change, place) => (
            <Change key={place} change={change} />
          ))}
        </details>
      )}
    </>
  );
}

function Sameness({ changes: { changes, more = 0, ignored, notCompared } }: { changes: DiffChanges }) {
  const aside = [
    changes.length > 0 && count(changes.length + more, "change"),
    ignored.length > 0 && `${count(ignored.length, "field")} ignored`,
    notCompared.length > 0 && `${count(notCompared.length, "field")} not compared`,
  ];
  return (
    <p className="push">
      <strong className={changes.length > 0 ? "tone-warn" : "tone-ok"}>
        {changes.length > 0 ? "Differs from the recording" : "Same as the recording"}
      </strong>{" "}
      <span className="muted">{aside.flatMap((part) => (part ? `· ${part}` : [])).join(" ")}</span>
    </p>
  );
}
