import type { FormEvent } from "react";
import { useRoute } from "../api/hooks";
import type { TryList } from "../api/types.gen";
import { shortPath } from "../format";
import { ownEntry } from "../sessions/ChooseEntry";
import { useKept, useShell } from "../shell/context";
import { go } from "../shell/place";
import { openTry } from "./wish";

/** Chooses what to try: a typed command or address, a connection that is open, or an entry. */
export function Start({ list }: { list: TryList }) {
  const { userHome } = useShell().about;
  const [command, setCommand] = useKept("try command", "");
  const [folder, setFolder] = useKept("try folder", "");
  const [headers, setHeaders] = useKept("try headers", "");
  const clients = useRoute("servers", { mocked: false }).data?.clients ?? [];
  const typedBefore = useRoute("typedServers", {}).data?.typed ?? [];
  const remote = /^\s*https?:\/\//.test(command);
  const submit = (event: FormEvent) => {
    event.preventDefault();
    openTry({ against: { ...ownEntry, command }, ...(remote ? { headers: headers.split("\n") } : { folder }) });
  };
  const entries = clients.flatMap(({ name, files }) =>
    files.flatMap(({ servers }) =>
      servers.map((server) => ({
        key: server.key,
        name: server.name,
        about: [name, server.scope !== "user" && shortPath(server.project, userHome)].filter(Boolean).join(", "),
        shown: server.target,
        act: () => openTry({ key: server.key }),
      })),
    ),
  );
  return (
    <div className="tab-page">
      <div className="try-start">
        <h2>Try a server by hand</h2>
        <p className="muted">
          The server keeps running between your calls, until you disconnect. All of it is recorded as one session.
        </p>
        <form className="stack" onSubmit={submit}>
          <div className="actions">
            <input
              className="mono grow"
              // biome-ignore lint/a11y/noAutofocus: it is what this screen is for
              autoFocus
              aria-label="Command or URL"
              placeholder="node build/server.js, or http://localhost:3000/mcp"
              spellCheck={false}
              autoComplete="off"
              value={command}
              onChange={({ target }) => setCommand(target.value)}
            />
            <button type="submit" className="button primary" disabled={!command.trim()}>
              Connect
            </button>
          </div>
          {remote ? (
            <textarea
              className="mono"
              aria-label="Headers"
              placeholder="Headers, if it needs any: one on each line, as in X-Api-Key: value"
              spellCheck={false}
              rows={2}
              value={headers}
              onChange={({ target }) => setHeaders(target.value)}
            />
          ) : (
            <input
              className="mono"
              aria-label="Folder"
              placeholder="The folder to start it in, if that matters"
              spellCheck={false}
              value={folder}
              onChange={({ target }) => setFolder(target.value)}
            />
          )}
        </form>
        <Choices
          title="Open"
          choices={list.connections.map(({ key, name, shown, connected }) => ({
            key,
            name,
            shown,
            about: connected ? "Connected" : "Disconnected",
            act: () => go({ trying: key }),
          }))}
        />
        <Choices
          title="Recent commands and URLs"
          choices={typedBefore.map((typed) => ({
            key: typed.command + typed.folder,
            name: "",
            about: shortPath(typed.folder, userHome),
            shown: typed.command,
            act() {
              setCommand(typed.command);
              setFolder(typed.folder);
              document.querySelector<HTMLElement>(".try-start input")?.focus();
            },
          }))}
        />
        <Choices title="Your servers, started as their client starts them" choices={entries} />
      </div>
    </div>
  );
}

interface Choice {
  key: string;
  name: string;
  about: string;
  shown: string;
  act(): void;
}

function Choices({ title, choices }: { title: string; choices: Choice[] }) {
  return (
    choices.length > 0 && (
      <section aria-label={title}>
        <h3>{title}</h3>
        {choices.map(({ key, name, about, shown, act }) => (
          <button type="button" key={key} className="try-row" onClick={act}>
            {name && <strong className="clip">{name}</strong>}
            <code className={`clip grow ${name && "muted"}`}>{shown}</code>
            <span className="muted clip">{about}</span>
          </button>
        ))}
      </section>
    )
  );
}
