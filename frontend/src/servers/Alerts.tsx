import { useAction, useRoute } from "../api/hooks";
import type { AlertAction } from "../api/types.gen";
import { sentence } from "../format";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { HistoryButton } from "./History";

/** Servers that vanished from a config, and edits that a client overwrote. They show on every screen. */
export function Alerts() {
  const { configs = [], clients = [] } = useRoute("alerts", {}).data ?? {};
  const resolve = useAction("resolveAlert");
  const alerts = configs.flatMap((config) => {
    const kinds: [number, string, string, AlertAction, string][] = [
      [config.vanished.length, config.vanishedId, config.vanishedText, "restore", "Put back"],
      [config.overwritten.length, config.overwrittenId, config.overwrittenText, "reapply", "Apply again"],
    ];
    return kinds
      .filter(([count]) => count > 0)
      .map(([, id, text, action, verb]) => ({ config, id, text, action, verb }));
  });
  return (
    <>
      {alerts.map(({ config, id, text, action, verb }) => (
        <Notice
          key={id}
          tone="warn"
          banner
          onDismiss={() => resolve.mutate({ id, action: "dismiss", agreed: false })}
          actions={
            <>
              <HistoryButton path={config.path} className="button small" />
              <button
                type="button"
                className="button small primary"
                disabled={resolve.isPending}
                onClick={() => resolve.mutate({ id, action, agreed: false })}
              >
                {verb}
              </button>
            </>
          }
        >
          {text} {clients.find((client) => client.id === config.client)?.warning}
        </Notice>
      ))}
      {resolve.data && resolve.data.dropped.length > 0 && (
        <Dialog
          title="Put the servers back?"
          onClose={resolve.reset}
          actions={
            <>
              <Cancel />
              <button
                type="button"
                className="button danger"
                onClick={() => resolve.mutate({ ...resolve.variables, agreed: true })}
              >
                Drop them and put back
              </button>
            </>
          }
        >
          <Notice tone="warn">
            The file cannot be repaired, so these lines would be lost. To keep them, cancel and correct the file. A copy
            of it as it is now stays in Sightglass's backups.
          </Notice>
          <pre>{resolve.data.dropped.join("\n")}</pre>
        </Dialog>
      )}
      {(resolve.error || resolve.data?.text) && (
        <Notice tone={resolve.error ? "error" : "ok"} banner onDismiss={resolve.reset}>
          {resolve.error ? sentence(resolve.error.message) : `Done. ${resolve.data?.text}`}
        </Notice>
      )}
    </>
  );
}
