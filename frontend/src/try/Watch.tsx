import { useState } from "react";
import { useAction } from "../api/hooks";
import type { WatchForm } from "../api/types.gen";
import { sentence } from "../format";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { onModEnter } from "./Fields";
import { openTry } from "./wish";

/** Sets which files restart the server. It holds for this connection, and changes no config. */
export function Watch({ id, form: { now, suggested }, onClose }: { id: string; form: WatchForm; onClose(): void }) {
  const [paths, setPaths] = useState(now.paths.join("\n") || suggested);
  const [build, setBuild] = useState(now.build);
  const setting = useAction("reconnect");
  const set = (watch: { paths: string[]; build: string }) =>
    setting.mutate(
      { key: id, revision: null, watch },
      {
        onSuccess({ ask }) {
          onClose();
          if (ask) openTry(ask);
        },
      },
    );
  const save = () => set({ paths: paths.split("\n"), build });
  const actions = (
    <>
      {now.paths.length > 0 && (
        <button type="button" className="button apart" onClick={() => set({ paths: [], build: "" })}>
          Stop watching
        </button>
      )}
      <Cancel />
      <button type="button" className="button primary" disabled={setting.isPending} onClick={save}>
        Restart and watch
      </button>
    </>
  );
  return (
    <Dialog
      title="Restart when files change"
      shape="narrow"
      actions={actions}
      onKeyDown={onModEnter(save)}
      onClose={onClose}
    >
      <label className="stack">
        <span className="muted">Files and folders, one on each line. What git ignores is skipped.</span>
        <textarea
          className="mono"
          rows={2}
          spellCheck={false}
          value={paths}
          onChange={({ target }) => setPaths(target.value)}
        />
      </label>
      <label className="stack">
        <span className="muted">
          A command to run first, such as npm run build. If it fails, the old server keeps running.
        </span>
        <input className="mono" spellCheck={false} value={build} onChange={({ target }) => setBuild(target.value)} />
      </label>
      {setting.error && <Notice tone="error">{sentence(setting.error.message)}</Notice>}
    </Dialog>
  );
}
