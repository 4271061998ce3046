import "./leave.css";
import { useEffect, useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { Report } from "../api/types.gen";
import { count, sentence, shortPath, size } from "../format";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useShell } from "./context";

/** The part of Settings that unwraps everything and deletes the data. */
export function Leave() {
  const [asking, setAsking] = useState(false);
  return (
    <section className="settings-group">
      <h3>Leaving</h3>
      <div className="setting">
        <span>Unwrap every server and delete all data</span>
        <button type="button" className="button" onClick={() => setAsking(true)}>
          Uninstall…
        </button>
      </div>
      {asking && <Ask onClose={() => setAsking(false)} />}
    </section>
  );
}

function Ask({ onClose }: { onClose(): void }) {
  const { about, leave } = useShell();
  const { data: plan, error } = useRoute("planLeaving", {});
  const fix = useAction("makeAllLasting");
  const fixButton = (
    <button type="button" className="button small primary" disabled={fix.isPending} onClick={() => fix.mutate({})}>
      Fix first
    </button>
  );
  const actions = (
    <>
      <Cancel />
      <button type="button" className="button danger" disabled={!plan} onClick={leave}>
        Unwrap and delete
      </button>
    </>
  );
  return (
    <Dialog title="Uninstall Sightglass?" shape="narrow" actions={actions} onClose={onClose}>
      {error && <Notice tone="error">{sentence(error.message)}</Notice>}
      {plan && (
        <>
          <p>
            This deletes {count(plan.sessions, "session")}, and the backups, sign-ins and settings in{" "}
            <code>{shortPath(plan.folder, about.userHome)}</code>. It cannot be undone. The app itself stays until you
            remove it.
            {plan.entries.length === 0 && " No server is wrapped."}
          </p>
          {plan.lasting.length > 0 && !fix.isSuccess && (
            <Notice tone="warn" actions={fixButton}>
              {plan.lasting.map((offer) => (
                <p key={offer}>{offer}</p>
              ))}
            </Notice>
          )}
          {fix.error && <Notice tone="error">{sentence(fix.error.message)}</Notice>}
          {fix.isSuccess && <Notice tone="ok">Those servers now start without the proxy.</Notice>}
          <Kept report={plan} done={false} />
          <Changes report={plan} userHome={about.userHome} done={false} />
        </>
      )}
    </Dialog>
  );
}

/** Does it, and is all that the window shows from then on. */
export function Left({ userHome }: { userHome: string }) {
  const { mutate, data: report, error, isPending } = useAction("leave");
  useEffect(() => mutate({}), [mutate]);
  const unfinished = !!error || !!report?.reasons.length;
  return (
    <main>
      <div className="leave-outcome" role="status">
        {error && <Notice tone="error">{sentence(error.message)}</Notice>}
        {isPending && <Notice tone="busy">Unwrapping and deleting…</Notice>}
        {report && (
          <>
            <h1>{unfinished ? "Not everything is gone yet" : "Sightglass is out of your configs"}</h1>
            <p>
              Deleted {size(report.bytes)} from <code>{shortPath(report.folder, userHome)}</code>, with{" "}
              {count(report.sessions, "session")}.
            </p>
            {!unfinished && <p>Close this window, and remove the app as you would any other.</p>}
            <Kept report={report} done />
          </>
        )}
        {unfinished && (
          <div className="actions">
            <button type="button" className="button primary" onClick={() => mutate({})}>
              Try again
            </button>
          </div>
        )}
        {report && <Changes report={report} userHome={userHome} done />}
      </div>
    </main>
  );
}

/** What stays in the folder, and why. */
function Kept({ report, done }: { report: Report; done: boolean }) {
  const kept = report.kept.join(", ");
  if (report.reasons.length === 0)
    return kept && <p className="muted">Files that Sightglass did not make are kept: {kept}</p>;
  return (
    <Notice tone="warn">
      <p>
        {done ? "Kept" : "For now, Sightglass keeps"} {kept}, because:
      </p>
      {report.reasons.map((reason) => (
        <p key={reason}>{reason}</p>
      ))}
    </Notice>
  );
}

function Changes({ report, userHome, done }: { report: Report; userHome: string; done: boolean }) {
  const verbs: Record<string, string> = done
    ? { unwrap: "Unwrapped", remove: "Removed" }
    : { unwrap: "Unwraps", remove: "Removes" };
  return (
    <>
      {report.notes.length > 0 && (
        <Notice tone="info">
          {report.notes.map((note) => (
            <p key={note}>{note}</p>
          ))}
        </Notice>
      )}
      {report.entries.length > 0 && (
        <ul className="leave-entries" aria-label="Entries">
          {report.entries.map((entry, i) => (
            // biome-ignore lint/suspicious/noArrayIndexKey: two projects can each have an entry of one name
            <li key={i}>
              {verbs[entry.action]} <strong>{entry.name}</strong> in {entry.clientName}{" "}
              <span className="muted">{shortPath(entry.config, userHome)}</span>
              {entry.warning && <p className="tone-warn">{entry.warning}</p>}
            </li>
          ))}
        </ul>
      )}
    </>
  );
}
