import { useState } from "react";
import { useAction } from "../api/hooks";
import { count, sentence } from "../format";
import { Tick } from "../sessions/ReplayParts";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import type { Row } from "./SnapshotRow";

/** Saves the results that are on screen. An error in place of a success takes a go-ahead of its own. */
export function UpdateSnapshots({ rows, onSaved, onClose }: { rows: Row[]; onSaved(): void; onClose(): void }) {
  const [acceptErrors, setAcceptErrors] = useState(false);
  const update = useAction("updateSnapshots");
  const failing = [...new Set(rows.flatMap(({ result }) => result?.newErrors ?? []))];
  const runs = Object.fromEntries(rows.map(({ plan, result }) => [plan.path, result?.ended ?? 0]));
  const actions = (
    <>
      <Cancel />
      <button
        type="button"
        className="button primary"
        disabled={(failing.length > 0 && !acceptErrors) || update.isPending}
        onClick={() => update.mutate({ runs, acceptErrors }, { onSettled: () => onSaved(), onSuccess: onClose })}
      >
        Update
      </button>
    </>
  );
  const what = rows.length === 1 ? rows[0]?.plan.name : count(rows.length, "snapshot");
  return (
    <Dialog title={`Update ${what}`} shape="narrow" actions={actions} onClose={onClose}>
      <div className="stack">
        <p>The changes of the last run become the expected answers. The server is not started again.</p>
        {failing.length > 0 && (
          <Notice tone="warn">
            <p>
              Calls that worked now fail: <code>{failing.join(", ")}</code>.
            </p>
            <Tick on={acceptErrors} onChange={setAcceptErrors}>
              Expect these errors from now on
            </Tick>
          </Notice>
        )}
        {update.error && (
          <Notice tone="error">
            <p role="alert">{sentence(update.error.message)}</p>
          </Notice>
        )}
      </div>
    </Dialog>
  );
}
