import "../servers/servers.css";
import { useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { ClientGroup, ServerRow } from "../api/types.gen";
import { count, sentence, shortPath } from "../format";
import { useShell } from "../shell/context";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

interface Entry {
  client: ClientGroup;
  path: string;
  server: ServerRow;
}

/** Points a client's entry at a mock of the session, or puts it back. */
export function MockDialog({ session, onClose }: { session: string; onClose(): void }) {
  const { copy } = useShell();
  const { data: recording, error: refusal } = useRoute("mockable", { session });
  const clients = useRoute("servers", { mocked: false }).data?.clients ?? [];
  const ownKey = useRoute("entry", { session }).data?.key;
  const [timing, setTiming] = useState(false);
  const [showsAll, setShowsAll] = useState(false);

  if (!recording) {
    return (
      <Dialog title="Mock this session" onClose={onClose}>
        <Notice tone={refusal ? "error" : "busy"}>{refusal ? sentence(refusal.message) : "Reading the session"}</Notice>
      </Dialog>
    );
  }
  const entries = clients.flatMap((client) =>
    client.files.flatMap((file) => file.servers.map((server) => ({ client, path: file.path, server }))),
  );
  const own = entries.filter(({ server }) => (ownKey ? server.key === ownKey : server.name === recording.name));
  const shown = showsAll || own.length === 0 ? entries : own;
  const command = recording.command + (timing ? " --timing" : "");
  return (
    <Dialog title={`Mock ${recording.name}`} onClose={onClose}>
      <p>
        A mock answers from this recording of {count(recording.calls, "call")}, so the client needs no server, keys or
        network. Any other call gets an error.
      </p>
      {recording.notices.map((notice) => (
        <Notice key={notice} tone="warn">
          {notice}
        </Notice>
      ))}
      <label className="actions">
        <input type="checkbox" checked={timing} onChange={({ target }) => setTiming(target.checked)} />
        Keep the recorded delays
      </label>
      {shown.length === 0 ? (
        <p className="muted">No client has an entry to replace with this mock. Add the command below to a client.</p>
      ) : (
        <ul className="config mock-entries">
          {shown.map((entry) => (
            <Target key={entry.server.key} {...entry} {...{ session, timing }} warning={recording.sharedWarning} />
          ))}
        </ul>
      )}
      {shown.length < entries.length && (
        <div className="actions">
          <button type="button" className="link" onClick={() => setShowsAll(true)}>
            Show other servers
          </button>
        </div>
      )}
      <div className="actions mock-line">
        <span className="mono muted clip" title={command}>
          {command}
        </span>
        <button type="button" className="button small push" onClick={() => copy(command)}>
          Copy command
        </button>
      </div>
    </Dialog>
  );
}

function Target(props: Entry & { session: string; timing: boolean; warning: string }) {
  const { about } = useShell();
  const { client, path, server, session, timing, warning } = props;
  const { key, name, mocked } = server;
  const mock = useAction("mock");
  const unmock = useAction("unmock");
  const error = mock.error ?? unmock.error;
  const where = `${name} in ${client.name}`;
  const busy = mock.isPending || unmock.isPending;
  return (
    <li className="server" aria-label={where}>
      <div className="actions mock-line">
        <span className="clip">
          <strong>{name}</strong>{" "}
          <span className="muted" title={path}>
            in {client.name}, {shortPath(path, about.userHome)}
          </span>
        </span>
        {server.scope !== "user" && <span className="tag">{server.project.split(/[\\/]/).pop()}</span>}
        {mocked && <span className="tag tone-warn">mocked</span>}
        <span className="push" />
        {mocked && (
          <button
            type="button"
            className="button small"
            aria-label={`Put back ${where}`}
            disabled={busy}
            onClick={() => {
              mock.reset();
              unmock.mutate({ key });
            }}
          >
            Put back
          </button>
        )}
        <button
          type="button"
          className={mocked ? "button small" : "button small primary"}
          aria-label={`Use this mock for ${where}`}
          disabled={busy || server.refusal !== ""}
          onClick={() => {
            unmock.reset();
            mock.mutate({ key, session, timing });
          }}
        >
          Use this mock
        </button>
      </div>
      <div className="server-notes">
        {error && <Notice tone="error">{sentence(error.message)}</Notice>}
        {server.refusal && <p className="muted">{sentence(server.refusal)}</p>}
        {server.scope === "project" && <Notice tone="warn">{warning}</Notice>}
        {client.beforeEdit && <p className="muted">{client.beforeEdit}</p>}
        {mock.isSuccess && <Notice tone="ok">{server.reload} to use the mock.</Notice>}
        {unmock.isSuccess && <Notice tone="ok">{server.reload} to use the real server.</Notice>}
      </div>
    </li>
  );
}
