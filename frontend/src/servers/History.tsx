import { useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { VersionRow } from "../api/types.gen";
import { clock, day, sentence, shortPath } from "../format";
import { useShell } from "../shell/context";
import { Dialog } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";

export function HistoryButton({ path, className }: { path: string; className: string }) {
  const { showHistory } = useShell();
  return (
    <button type="button" className={className} onClick={() => showHistory(path)}>
      History
    </button>
  );
}

/** The earlier versions of one config. */
export function History({ path, onClose }: { path: string; onClose(): void }) {
  const { userHome } = useShell().about;
  const { data, error } = useRoute("history", { path });
  const [chosen, choose] = useState<string | null>(null);
  const versions = data?.versions ?? [];
  // The newest is the file as it is, so the one before it is what people come for.
  const shown = versions.find(({ id }) => id === chosen) ?? versions.slice(1).find((v) => v.restorable) ?? versions[0];
  return (
    <Dialog title={`History of ${shortPath(path, userHome)}`} shape="widest" onClose={onClose}>
      {error && <Notice tone="error">{sentence(error.message)}</Notice>}
      {data && !shown && <p className="muted">No copy of this file has been kept yet.</p>}
      {shown && (
        <div className="history">
          <ul aria-label="Versions">
            {versions.map(({ id, time, reason, summary }) => (
              <li key={id}>
                <button type="button" className="version" aria-current={id === shown.id} onClick={() => choose(id)}>
                  <strong>
                    {day(time)} {clock(time)}
                  </strong>
                  <span>{sentence(reason)}</span>
                  <span className="muted">{summary}</span>
                </button>
              </li>
            ))}
          </ul>
          <Version key={shown.id} path={path} version={shown} onRestore={() => choose(shown.id)} />
        </div>
      )}
    </Dialog>
  );
}

function Version({ path, version, onRestore }: { path: string; version: VersionRow; onRestore(): void }) {
  const key = { path, id: version.id };
  const { data: detail, error } = useRoute("version", version.restorable ? key : null);
  const restoring = useAction("restore");
  const button = (text: string, server: string, project: string, look = "") => (
    <button
      type="button"
      key={`${project} ${server}`}
      className={`button small ${look}`}
      title={project || undefined}
      disabled={restoring.isPending}
      onClick={() => {
        onRestore();
        restoring.mutate({ ...key, server, project });
      }}
    >
      {text}
    </button>
  );
  const failure = restoring.error ?? error;
  return (
    <Page>
      {failure && <Notice tone="error">{sentence(failure.message)}</Notice>}
      {restoring.isSuccess && <Notice tone="ok">Restored. {restoring.data.text}</Notice>}
      {!version.restorable && (
        <p className="muted">The file was missing, empty or damaged, so there is nothing to restore.</p>
      )}
      {detail?.diff === "" && <p className="muted">The file is the same as this version.</p>}
      {detail?.diff && (
        <>
          <div className="actions wrapping">
            {button("Restore the whole file", "", "", "primary")}
            {detail.entries
              .filter(({ differs }) => differs)
              .map(({ name, project }) => button(`Restore ${name}`, name, project))}
          </div>
          <p className="muted">
            What restoring the whole file would change, with secrets masked. The file as it is now is kept too.
          </p>
          <Diff text={detail.diff} />
        </>
      )}
    </Page>
  );
}
