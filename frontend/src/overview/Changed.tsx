import "./overview.css";
import { TriangleAlert } from "lucide-react";
import { useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { ChangedEntry, Run } from "../api/types.gen";
import { moment, sentence } from "../format";
import { ScopedRuleButtons } from "../sessions/RuleButtons";
import { useShell } from "../shell/context";
import { openSession } from "../shell/place";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

/** Returns what the user has yet to accept of an entry's definitions, if anything. */
export function useChanged(entry: string): ChangedEntry | undefined {
  return useRoute("changedEntries", {}).data?.byKey[entry];
}

/** Marks a server's row for as long as its definitions are not accepted. */
export function ChangedNotice({ entry }: { entry: string }) {
  const differences = useChanged(entry)?.changes.flatMap((change) => change.differences);
  const [first, ...others] = new Set(differences?.map((difference) => difference.sentence));
  return (
    first && (
      <Notice tone="warn" actions={<Review entry={entry} title="Review" />}>
        Its definitions have changed. {sentence(first)} {others.length > 0 && `And ${others.length} more.`}
      </Notice>
    )
  );
}

/** A button that opens an entry's changes, to be read and accepted. */
export function Review({ entry, title }: { entry: string; title: string }) {
  const { userHome } = useShell().about;
  const changed = useChanged(entry);
  const [open, setOpen] = useState(false);
  if (!changed) return null;
  return (
    <>
      <button type="button" className="button small" onClick={() => setOpen(true)}>
        {title}
      </button>
      {open && (
        <Dialog
          title={`Changed definitions of ${changed.scope.server}`}
          onClose={() => setOpen(false)}
          actions={<ChangeActions entry={entry} changed={changed} onAccepted={() => setOpen(false)} />}
        >
          <p className="muted">For {changed.label.replaceAll(userHome, "~")}</p>
          <Differences changed={changed} />
        </Dialog>
      )}
    </>
  );
}

export function ChangeActions({
  entry,
  changed,
  onAccepted,
}: {
  entry: string;
  changed: ChangedEntry;
  onAccepted?(): void;
}) {
  const accept = useAction("accept");
  return (
    <>
      <p className="tone-error grow">{accept.error && sentence(accept.error.message)}</p>
      {changed.session && (
        <button type="button" className="button" onClick={() => openSession(changed.session, changed.row)}>
          Show the listing
        </button>
      )}
      <button
        type="button"
        className="button primary"
        aria-label={`Accept the definitions of ${changed.scope.server}`}
        title="Trust the definitions as they are now"
        disabled={accept.isPending}
        onClick={() =>
          accept.mutate({ key: entry, shown: changed.changes.map(({ id }) => id) }, { onSuccess: onAccepted })
        }
      >
        Accept
      </button>
    </>
  );
}

export function Differences({ changed }: { changed: ChangedEntry }) {
  return changed.changes.flatMap(({ id, first, current, differences }) =>
    differences.map((difference, at) => (
      // biome-ignore lint/suspicious/noArrayIndexKey: a server can list one name twice
      <div key={`${id} ${at}`} className="difference">
        <div className="actions">
          <p className="grow">
            {sentence(difference.sentence)}{" "}
            <span className="muted">
              First seen {moment(Date.parse(first))}
              {current ? "." : ", but the newest listing no longer has this change."}
            </span>
          </p>
          {difference.tool && difference.kind !== "removed" && (
            <ScopedRuleButtons scope={changed.scope} tool={difference.tool} only="hide" brief />
          )}
        </div>
        {difference.lessRisk.length > 0 && (
          <p className="verdict tone-warn">
            <TriangleAlert /> The tool now claims to be safer: {difference.lessRisk.join(", ")}.
          </p>
        )}
        {difference.edits.map(({ member, words }) => (
          <pre key={member} className="word-diff">
            <span className="muted">{member}: </span>
            {words.map(Words)}
          </pre>
        ))}
      </div>
    )),
  );
}

function Words({ kind, text }: Run, place: number) {
  if (kind === "added") return <ins key={place}>{text}</ins>;
  return kind === "removed" ? <del key={place}>{text}</del> : text;
}
