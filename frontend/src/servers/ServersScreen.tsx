import "./servers.css";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { ClientGroup, ConfigFile } from "../api/types.gen";
import { shortPath } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useShell } from "../shell/context";
import { Empty } from "../ui/Empty";
import { useFileChooser } from "../ui/FileChooser";
import { Notice } from "../ui/Notice";
import { CheckAll } from "./Diagnosis";
import { HistoryButton } from "./History";
import { Leftovers } from "./Leftovers";
import { Server } from "./Server";

export function ServersScreen() {
  const { about, report } = useShell();
  const { data: list } = useRoute("servers", { mocked: false });
  const chooser = useFileChooser("Choose a config file", (path) => call("addConfig", { path, forget: false }));
  const projectChooser = useFileChooser(
    "Choose a project's folder",
    (path) => call("addProject", { path, forget: false }),
    { folder: true },
  );
  if (!list) return null;

  const actions = (primary: string) => (
    <>
      <CommandButton id="demo" className={`button ${primary}`}>
        Run the demo
      </CommandButton>
      <button type="button" className="button" onClick={chooser.choose}>
        Choose file…
      </button>
      <button type="button" className="button" onClick={projectChooser.choose}>
        Add project…
      </button>
    </>
  );
  return (
    <div className="servers">
      {chooser.dialog}
      {projectChooser.dialog}
      {list.clients.length === 0 ? (
        <Empty title="No AI client's config was found" actions={actions("primary")}>
          <p>Add an MCP server to your client and it appears here. Sightglass is watching these files:</p>
          {/* biome-ignore lint/a11y/noNoninteractiveTabindex: the keyboard must be able to scroll it */}
          <ul className="searched mono" tabIndex={0} aria-label="Watched files">
            {list.searched.map((path) => (
              <li key={path}>{shortPath(path, about.userHome)}</li>
            ))}
          </ul>
        </Empty>
      ) : (
        <div className="servers-page">
          <div className="actions">
            <p className="muted grow">Switch a server on to record it. Its config is backed up first.</p>
            {actions("")}
            <CheckAll />
          </div>
          <Leftovers />
          {list.clients.map((client) => (
            <Client key={client.id} client={client} />
          ))}
          {list.projects.map((path) => (
            <p key={path} className="muted actions">
              Also looking in <code className="clip">{shortPath(path, about.userHome)}</code>
              <button
                type="button"
                className="link"
                onClick={() => call("addProject", { path, forget: true }).catch(report)}
              >
                Stop
              </button>
            </p>
          ))}
        </div>
      )}
    </div>
  );
}

function Client({ client }: { client: ClientGroup }) {
  const running = useRoute("alerts", {}).data?.clients.find(({ id }) => id === client.id)?.warning;
  // An empty file is worth a line only when the client has nothing else.
  const telling = client.files.filter((file) => file.servers.length > 0 || file.error || file.chosen);
  return (
    <section className="client" aria-label={client.name}>
      <div className="client-name">
        <h2>{client.name}</h2>
        <p className="muted">{!running && client.beforeEdit}</p>
      </div>
      {running && <Notice tone="warn">{running}</Notice>}
      {(telling.length > 0 ? telling : client.files.slice(0, 1)).map((file) => (
        <File key={file.path} file={file} client={client} />
      ))}
    </section>
  );
}

function File({ file, client }: { file: ConfigFile; client: ClientGroup }) {
  const { about, report } = useShell();
  const { path } = file;
  return (
    <div className="config">
      <div className="config-path actions">
        <span className="mono muted clip grow" title={path}>
          {shortPath(path, about.userHome)}
        </span>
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
        <Notice tone="error" banner>
          This file cannot be read: {file.error}.
        </Notice>
      )}
      {file.servers.length === 0 && !file.error && <p className="server muted">This file has no servers yet.</p>}
      <ul>
        {file.servers.map((server) => (
          <Server key={server.key} server={server} client={client} />
        ))}
      </ul>
    </div>
  );
}
