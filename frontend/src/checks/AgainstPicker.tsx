import { useRoute } from "../api/hooks";

/** Stands in the place of an entry's id for a command that the user types. */
export const typedServer = "typed";

interface Props {
  server: string;
  command: string;
  onServer(id: string): void;
  onCommand(command: string): void;
}

/** Chooses what snapshots run against. */
export function AgainstPicker({ server, command, onServer, onCommand }: Props) {
  const entries = useRoute("snapshotServers", {}).data?.entries;
  const gone = server && server !== typedServer && !entries?.some(({ id }) => id === server);
  return (
    <>
      <label className="picker against">
        <span className="muted">Against</span>
        <select value={server} onChange={({ target }) => onServer(target.value)}>
          <option value="">Each snapshot's own entry</option>
          {gone && <option value={server}>{entries ? "An entry that is gone" : ""}</option>}
          {entries?.map(({ id, label }) => (
            <option key={label} value={id}>
              {label}
            </option>
          ))}
          <option value={typedServer}>A command or a URL…</option>
        </select>
      </label>
      {server === typedServer && (
        <input
          className="mono against-command"
          aria-label="Command or URL"
          placeholder="python /path/to/server.py"
          spellCheck={false}
          defaultValue={command}
          onBlur={({ target }) => onCommand(target.value)}
          onKeyDown={({ key, currentTarget }) => key === "Enter" && onCommand(currentTarget.value)}
        />
      )}
    </>
  );
}
