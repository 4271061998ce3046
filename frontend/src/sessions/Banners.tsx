import { useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { LaunchFailure, SessionInfo } from "../api/types.gen";
import { sentence } from "../format";
import { useShell } from "../shell/context";
import { showServer } from "../shell/place";
import { Clause } from "../ui/Clause";
import { Notice } from "../ui/Notice";

/** What the calls alone do not say: that the server died, that the trace is not whole, that it is still being read. */
export function Banners({ info, session, withFailure }: { info: SessionInfo; session: string; withFailure: boolean }) {
  const { report } = useShell();
  const { loading, failures } = info;
  const pause = loading && (
    <button
      type="button"
      className="button small"
      onClick={() => call("pause", { session, paused: !loading.paused }).catch(report)}
    >
      {loading.paused ? "Read the rest" : "Cancel"}
    </button>
  );
  return (
    <>
      {loading && (
        <Notice tone={loading.paused ? "info" : "busy"} banner actions={pause}>
          {loading.paused ? "Stopped at" : "Reading:"} {Math.floor(loading.share * 100)}%. The rows so far are below.
        </Notice>
      )}
      {withFailure &&
        failures.map((failure) => <Failure key={failure.session} failure={failure} alone={failures.length === 1} />)}
      {info.notices.map((notice) => (
        <Notice key={notice} tone="warn" banner>
          {sentence(notice)}
        </Notice>
      ))}
    </>
  );
}

function Failure({ failure, alone }: { failure: LaunchFailure; alone: boolean }) {
  const key = useRoute("entry", { session: failure.session }).data?.key;
  // In a small window the details would leave no room for the calls.
  const [open, setOpen] = useState(alone && innerHeight >= 700);
  const actions = (
    <>
      <button type="button" className="button small" aria-expanded={open} onClick={() => setOpen(!open)}>
        {open ? "Hide details" : "Show details"}
      </button>
      {key && (
        <button type="button" className="button small" onClick={() => showServer(key)}>
          Find a fix
        </button>
      )}
    </>
  );
  const facts = {
    Command: failure.command,
    Folder: failure.folder,
    PATH: failure.path,
    "Last stderr": failure.stderr.slice(-8).join("\n"),
  };
  return (
    <Notice tone="error" banner actions={actions}>
      <p>
        <strong>{sentence(failure.message)}</strong> {failure.cause}
      </p>
      {failure.fix && (
        <p className="muted">
          Fix: <Clause text={failure.fix} />
        </p>
      )}
      {!open && alone && failure.stderr.length > 0 && <p className="mono clip">{failure.stderr.at(-1)}</p>}
      <dl className="facts">
        {Object.entries(open ? facts : {}).map(
          ([name, text]) =>
            text && (
              <div key={name}>
                <dt>{name}</dt>
                <dd>
                  <pre>{text}</pre>
                </dd>
              </div>
            ),
        )}
      </dl>
    </Notice>
  );
}
