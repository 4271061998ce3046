import { Play, Square } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { SnapshotPlan, SnapshotRuns } from "../api/types.gen";
import { count, sentence, shortPath } from "../format";
import { ownEntry } from "../sessions/ChooseEntry";
import { Tick } from "../sessions/ReplayParts";
import { useKept, useShell } from "../shell/context";
import { failures, usePlace } from "../shell/place";
import { Empty } from "../ui/Empty";
import { useFileChooser } from "../ui/FileChooser";
import { Page } from "../ui/Page";
import { AgainstPicker, typedServer } from "./AgainstPicker";
import { RunSnapshots } from "./RunSnapshots";
import { useSuitePath } from "./remembered";
import { SaveSnapshot } from "./SaveSnapshot";
import { differs, type Row, SnapshotRow } from "./SnapshotRow";
import { UpdateSnapshots } from "./UpdateSnapshots";
import { tally } from "./Verdict";

function rowOf(plan: SnapshotPlan, runs?: SnapshotRuns): Row {
  const place = runs?.queue.indexOf(plan.path) ?? -1;
  if (place >= 0) return { plan, status: place === 0 ? "running" : "waiting" };
  const result = runs?.results[plan.path];
  if (result?.planHash === plan.hash) return { plan, status: result.status, result };
  return { plan, status: plan.fault && !plan.fault.doubt ? "error" : "idle" };
}

export function Snapshots() {
  const { about, copy, report } = useShell();
  const pinned = usePlace("session");
  const newest = useRoute("sessions", { search: "", limit: 0 }).data?.newest?.path;
  const session = pinned && pinned !== failures ? pinned : newest;
  const [path, setPath] = useSuitePath();
  // A choice is for the snapshots that it was made for, and never for the next that are opened.
  const [chosen, choose] = useKept("snapshots server", { path, server: "" });
  const server = chosen.path === path ? chosen.server : "";
  // A command can hold a secret, and so is not remembered on disk.
  const [command, setCommand] = useKept("snapshots command", "");
  const typed = server === typedServer;
  const [breakingOnly, setBreakingOnly] = useKept("snapshots breaking only", false);
  const suite = { path, breakingOnly, against: { ...ownEntry, ...(typed ? { command } : { entry: server }) } };
  const untyped = typed && !command.trim();
  const list = useRoute("snapshots", path ? suite : null);
  const runs = useRoute("snapshotRuns", {});
  const busy = (runs.data?.queue.length ?? 0) > 0;
  const [wish, setWish] = useState<string[] | null>(null);
  const [updating, setUpdating] = useState<Row[] | null>(null);
  const [saving, setSaving] = useState(false);

  const open = (text: string) => call("findSnapshots", { path: text }).then((found) => setPath(found.path));
  const folder = useFileChooser("Open a folder of snapshots", open, { folder: true });
  const file = useFileChooser("Open a snapshot", open);
  const rows = (!list.error && list.data?.snapshots.map((plan) => rowOf(plan, runs.data))) || [];
  const runnable = rows.filter(({ plan }) => !plan.fault);
  const ask = (chosen: Row[]) => {
    list.refetch(); // the files may have changed in an editor
    setWish(chosen.map(({ plan }) => plan.path));
  };

  return (
    <>
      <div className="toolbar screen-bar">
        <button type="button" className="button" disabled={!session} onClick={() => setSaving(true)}>
          Save a session…
        </button>
        <button type="button" className="button" onClick={folder.choose}>
          Open folder…
        </button>
        <button type="button" className="button" onClick={file.choose}>
          Open file…
        </button>
        {path && (
          <AgainstPicker
            server={server}
            command={command}
            onServer={(server) => choose({ path, server })}
            onCommand={setCommand}
          />
        )}
        {busy ? (
          <button
            type="button"
            className="button push"
            onClick={() => call("stopSnapshots", { key: "" }).catch(report)}
          >
            <Square /> Stop
          </button>
        ) : (
          <button
            type="button"
            className="button primary push"
            disabled={runnable.length === 0 || untyped}
            onClick={() => ask(runnable)}
          >
            <Play /> Run all…
          </button>
        )}
      </div>
      {folder.dialog}
      {file.dialog}
      {saving && session && <SaveSnapshot session={session} onSaved={setPath} onClose={() => setSaving(false)} />}
      {wish && (
        <RunSnapshots
          paths={wish}
          suite={suite}
          onClose={() => setWish(null)}
          onStarted={() => runs.refetch().then(() => setWish(null))}
        />
      )}
      {updating && <UpdateSnapshots rows={updating} onSaved={runs.refetch} onClose={() => setUpdating(null)} />}
      {!path && (
        <Empty title="Check that a server still answers the same">
          A snapshot keeps a session's calls and answers in a YAML file. Save one from a session that went well, or open
          those of a project. Run them here after a change, or in CI.
        </Empty>
      )}
      {list.error && <Empty title="No snapshots to show">{sentence(list.error.message)}</Empty>}
      {rows.length > 0 && (
        <section className="results grow" aria-label="Snapshots">
          <div className="actions results-head">
            <div role="status">
              <h2>
                {rows.every(({ status }) => status === "idle")
                  ? count(rows.length, "snapshot")
                  : tally(rows.map(({ status }) => status))}
              </h2>
            </div>
            <p className="mono muted clip grow" title={path}>
              {shortPath(path, about.userHome)}
            </p>
            <Tick on={breakingOnly} onChange={setBreakingOnly}>
              Fail only on breaking changes
            </Tick>
            {rows.filter(differs).length > 1 && (
              <button
                type="button"
                className="button small"
                disabled={busy || untyped}
                onClick={() => setUpdating(rows.filter(differs))}
              >
                Update all that differ…
              </button>
            )}
            <button
              type="button"
              className="button small"
              disabled={!list.data?.command}
              title={list.data?.command}
              onClick={() => copy(list.data?.command ?? "")}
            >
              Copy CLI command
            </button>
          </div>
          <Page>
            {rows.map((row) => (
              <SnapshotRow
                key={row.plan.path}
                row={row}
                busy={busy || untyped}
                onChosen={list.refetch}
                onRun={() => ask([row])}
                onUpdate={() => setUpdating([row])}
              />
            ))}
          </Page>
        </section>
      )}
    </>
  );
}
