import { useId, useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { ServerRow, Upkeep } from "../api/types.gen";
import { sentence, shortPath } from "../format";
import { useShell } from "../shell/context";
import { Cancel, Dialog } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { Notice } from "../ui/Notice";
import { Switch } from "../ui/Switch";

/** Sets when the proxy restarts a server unasked. */
export function UpkeepDialog({ server, onClose }: { server: ServerRow; onClose(): void }) {
  const { userHome } = useShell().about;
  const id = useId();
  const form = useRoute("upkeep", { key: server.key });
  const plan = useAction("planUpkeep");
  const save = useAction("setUpkeep");
  const [edited, setEdited] = useState<Upkeep | null>(null);
  const upkeep = edited ?? form.data?.now;
  const suggested = form.data?.suggested;
  const error = form.error ?? plan.error ?? save.error;

  const edit = (change: Partial<Upkeep>) => {
    plan.reset();
    save.reset();
    if (upkeep) setEdited({ ...upkeep, ...change });
  };
  // The change to a shared file is shown before it is made.
  const shownFirst = server.scope === "project" && !plan.data;
  const submit = () => upkeep && (shownFirst ? plan.mutate(upkeep) : save.mutate(upkeep, { onSuccess: onClose }));
  const actions = (
    <>
      <Cancel />
      <button type="button" className="button primary" disabled={!edited || save.isPending} onClick={submit}>
        {shownFirst ? "Show the change" : "Save"}
      </button>
    </>
  );
  return (
    <Dialog title={`When to restart ${server.name}`} actions={actions} onClose={onClose}>
      {upkeep && (
        <div className="upkeep">
          <label htmlFor={`${id}-alive`}>Keep alive</label>
          <Switch
            id={`${id}-alive`}
            label="Keep alive"
            on={upkeep.keepAlive}
            onChange={(on) => edit({ keepAlive: on })}
          />
          <p className="muted">Starts the server again after a crash, and gives up after five crashes in a row.</p>

          <label htmlFor={`${id}-watch`}>Watch</label>
          <textarea
            id={`${id}-watch`}
            className="mono"
            rows={2}
            spellCheck={false}
            value={upkeep.watch}
            onChange={({ target }) => edit({ watch: target.value })}
          />
          <p className="muted">
            Restarts the server when these files or folders change. Write one on each line. Files that git ignores are
            skipped.{" "}
            {suggested && !upkeep.watch.trim() && (
              <button type="button" className="link" onClick={() => edit({ watch: suggested })}>
                Watch {shortPath(suggested, userHome)}
              </button>
            )}
          </p>

          <label htmlFor={`${id}-build`}>Build first</label>
          <input
            id={`${id}-build`}
            className="mono"
            spellCheck={false}
            value={upkeep.build}
            onChange={({ target }) => edit({ build: target.value })}
          />
          <p className="muted">A command such as npm run build. If it fails, the old server keeps running.</p>
        </div>
      )}
      {error && <Notice tone="error">{sentence(error.message)}</Notice>}
      {plan.data?.warning && <Notice tone="warn">{plan.data.warning}</Notice>}
      {plan.data?.diff && <Diff text={plan.data.diff} />}
    </Dialog>
  );
}
