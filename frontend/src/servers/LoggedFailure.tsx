import type { LoggedFailure as Failure } from "../api/types.gen";
import { sentence } from "../format";
import { openSession } from "../shell/place";
import { Clause } from "../ui/Clause";
import { Notice } from "../ui/Notice";

/** A start that the client's own log shows to have failed. Where the doctor has the cause, that follows in its own notice. */
export function LoggedFailure({ failure, explained }: { failure: Failure; explained: boolean }) {
  const open = (
    <button type="button" className="button small" onClick={() => openSession(failure.session)}>
      Open the log
    </button>
  );
  return (
    <Notice tone="error" actions={open}>
      <p>
        <strong>It {failure.when}.</strong>
      </p>
      {!explained && <p>{sentence(failure.message)}</p>}
      {!explained && (
        <p className="muted">
          Fix: <Clause text={failure.fix} />
        </p>
      )}
    </Notice>
  );
}
