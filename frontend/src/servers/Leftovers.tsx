import { useAction, useRoute } from "../api/hooks";
import { sentence, size } from "../format";
import { Notice } from "../ui/Notice";

/** Server processes that outlived their client. */
export function Leftovers() {
  const leftovers = useRoute("leftovers", {}).data?.leftovers ?? [];
  const end = useAction("endLeftover");
  if (leftovers.length === 0) return null;
  return (
    <section className="client" aria-label="Left running">
      <div className="client-name">
        <h2>Left running</h2>
        <span className="muted">These processes outlived their client.</span>
      </div>
      {end.error && (
        <Notice tone="error" onDismiss={end.reset}>
          {sentence(end.error.message)}
        </Notice>
      )}
      {leftovers.map(({ key, server, client, pids, memory, certain }) => (
        <Notice
          key={key}
          tone="warn"
          actions={
            certain && (
              <button
                type="button"
                className="button small"
                disabled={end.isPending}
                onClick={() => end.mutate({ key })}
              >
                End {server}
              </button>
            )
          }
        >
          <strong>{server}</strong>
          {client && ` of ${client}`}: {pids.length === 1 ? "process" : "processes"} {pids.join(", ")}
          {memory > 0 && `, ${size(memory)}`}.
          {!certain && " This process was not recorded and only looks like this server, so Sightglass does not end it."}
        </Notice>
      ))}
    </section>
  );
}
