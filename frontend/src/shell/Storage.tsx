import "./storage.css";
import { useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import { clock, count, day, sentence, size } from "../format";
import { Notice } from "../ui/Notice";
import { adjust, usePlace } from "./place";

/** The space that sessions take, and pruning by the limits. */
export function Storage() {
  const shown = usePlace("session");
  const { data: use, refetch, isFetching } = useRoute("storage", {});
  const prune = useAction("prune");
  const [previewing, setPreviewing] = useState(false);
  if (!use) return <p className="muted">Measuring the sessions…</p>;

  const preview = () => {
    prune.reset();
    setPreviewing(true);
    refetch();
  };
  const agree = () => {
    if (shown && use.paths.includes(shown)) adjust({ session: null });
    setPreviewing(false);
    prune.mutate({ paths: use.paths });
  };
  return (
    <div className="storage">
      <div className="setting">
        <span className="storage-used">
          {size(use.used)} {use.limit > 0 && `of ${size(use.limit)} `}used by {count(use.sessions, "session")}
        </span>
        <button type="button" className="button" disabled={!!use.error || prune.isPending} onClick={preview}>
          Prune now…
        </button>
      </div>
      {use.limit > 0 && <progress aria-label="Space used" value={use.used} max={use.limit} />}
      {use.error && <Notice tone="error">{sentence(use.error)}</Notice>}
      {use.protected && (use.over || previewing) && <Notice tone={use.over ? "warn" : "info"}>{use.protected}</Notice>}
      {previewing && use.prunable === 0 && !isFetching && <p role="status">Nothing to prune.</p>}
      {previewing && use.prunable > 0 && (
        <>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: it scrolls */}
          <ul className="storage-preview" aria-label="Sessions to delete" tabIndex={0}>
            {use.preview.map((entry) => (
              <li key={entry.path}>
                <span className="clip">{entry.name}</span>
                <span className="muted">
                  {day(entry.started)}, {clock(entry.started).slice(0, 5)}
                </span>
                <span className="number">{size(entry.size)}</span>
              </li>
            ))}
            {use.prunable > use.preview.length && (
              <li className="muted">and {(use.prunable - use.preview.length).toLocaleString("en")} more</li>
            )}
          </ul>
          <div className="actions">
            <button type="button" className="button push" onClick={() => setPreviewing(false)}>
              Cancel
            </button>
            <button type="button" className="button danger" disabled={isFetching} onClick={agree}>
              Delete {count(use.prunable, "session")} ({size(use.freed)})
            </button>
          </div>
        </>
      )}
      {prune.error && <Notice tone="error">{sentence(prune.error.message)}</Notice>}
      {prune.data && (
        <p role="status">
          Deleted {count(prune.data.sessions, "session")}, which freed {size(prune.data.freed)}.
        </p>
      )}
      <p className="muted storage-note">
        Pinned, imported and live sessions are never pruned, nor is each server's last good one.
      </p>
    </div>
  );
}
