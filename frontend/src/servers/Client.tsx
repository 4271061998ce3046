import { call } from "../api/client";
import { useAction, useRoute } from "../api/hooks";
import type { ClientGroup, ConfigFile, ServerRow } from "../api/types.gen";
import { count, sentence, shortPath } from "../format";
import { useShell } from "../shell/context";
import { Notice } from "../ui/Notice";
import { HistoryButton } from "./History";
import { Removed } from "./Removed";
import { Server } from "./Server";

/** Says once what the rows that wait for their client's restart would each say. */
function restartNotes(servers: ServerRow[]): string[] {
  const waiting = servers.filter(({ restart }) => restart);
  return [...new Set(waiting.map(({ next }) => next))].map((next) => {
    const names = waiting.filter((server) => server.next === next).map(({ name }) => name);
    return `${next} ${names.length > 3 ? count(names.length, "server") : names.join(", ")}.`;
  });
}

export function Client({ client, searching }: { client: ClientGroup; searching: boolean }) {
  const running = useRoute("alerts", {}).data?.clients.find(({ id }) => id === client.id)?.warning;
  const recordAll = useAction("recordAll");
  const servers = client.files.flatMap((file) => file.servers);
  const recordable = servers.filter(
    ({ wrapped, remote, careful, refusal }) => !wrapped && !remote && !careful && !refusal,
  );
  const notes = restartNotes(servers);
  // An empty file is worth a line only when the client has nothing else.
  const telling = client.files.filter(
    (file) => file.servers.length + file.notes.length + file.removed.length > 0 || file.error || file.chosen,
  );
  return (
    <section className="client" aria-label={client.name}>
      <div className="client-name">
        <h2>{client.name}</h2>
        <p className="muted grow">{!running && client.beforeEdit}</p>
        {recordable.length > 1 && !searching && (
          <button
            type="button"
            className="link"
            aria-label={`Record all in ${client.name}`}
            disabled={recordAll.isPending}
            onClick={() => recordAll.mutate({ client: client.id })}
          >
            Record all
          </button>
        )}
      </div>
      {running && <Notice tone="warn">{running}</Notice>}
      {notes.length > 0 && !searching && <Notice tone="info">{notes.join(" ")}</Notice>}
      {recordAll.error && (
        <Notice tone="error" onDismiss={recordAll.reset}>
          {sentence(recordAll.error.message)}
        </Notice>
      )}
      {recordAll.data && recordAll.data.names.length > 0 && (
        <Notice tone="info" onDismiss={recordAll.reset}>
          These need a connection test or your decision first: {recordAll.data.names.join(", ")}. Use their own
          switches.
        </Notice>
      )}
      {(telling.length > 0 ? telling : client.files.slice(0, 1)).map((file) => (
        <File key={file.path} file={file} client={client} />
      ))}
    </section>
  );
}

function File({ file, client }: { file: ConfigFile; client: ClientGroup }) {
  const { about, report } = useShell();
  const { path } = file;
  const applyFix = (
    <button
      type="button"
      className="button small primary"
      onClick={() => call("check", { key: path, fix: true }).catch(report)}
    >
      Apply fix
    </button>
  );
  return (
    <div className="config">
      <div className="config-path actions">
        <span
          className="muted record-label"
          title="Turn on a switch to record that server. The config is backed up first"
        >
          Record
        </span>
        <span className="mono muted clip grow" title={path}>
          {shortPath(path, about.userHome)}
        </span>
        {file.readers && <span className="muted clip">Read by {file.readers}</span>}
        {file.chosen && (
          <button
            type="button"
            className="link"
            onClick={() => call("addConfig", { path, forget: true }).catch(report)}
          >
            Stop listing
          </button>
        )}
        {!file.servers.some((server) => server.readOnly) && <HistoryButton path={path} className="link" />}
        <button type="button" className="link" onClick={() => call("showConfig", { path }).catch(report)}>
          Open file
        </button>
      </div>
      {file.error && (
        <Notice tone="error" banner actions={file.mendable && applyFix}>
          This file cannot be read: {file.error}.
        </Notice>
      )}
      {file.notes.map((note) => (
        <Notice key={note} tone="warn" banner>
          {note}
        </Notice>
      ))}
      {file.removed.map((entry) => (
        <Removed key={entry.key} entry={entry} />
      ))}
      {file.servers.length === 0 && !file.error && <p className="server muted">This file has no servers yet.</p>}
      <ul>
        {file.servers.map((server) => (
          <Server key={server.key} server={server} client={client} />
        ))}
      </ul>
    </div>
  );
}
