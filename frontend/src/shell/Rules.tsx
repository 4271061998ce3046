import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import { sentence } from "../format";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { useShell } from "./context";

/** Every tool that is blocked or hidden. */
export function Rules({ onClose }: { onClose(): void }) {
  const { report } = useShell();
  const { rules = [], error } = useRoute("rules", {}).data ?? {};
  return (
    <Dialog title="Blocked and hidden tools" shape="narrow" onClose={onClose}>
      {error && <Notice tone="error">{sentence(error)}</Notice>}
      {rules.length === 0 && <p className="muted">There are none. Block or hide a tool from a session's Tools tab.</p>}
      {rules.map((rule) => (
        <div className="actions" key={JSON.stringify(rule)}>
          <p className="grow">
            <strong>{rule.tool}</strong> of {rule.server} is {rule.hide ? "hidden" : "blocked"}{" "}
            <span className="muted">in {rule.clientName || "every client"}</span>
          </p>
          <button
            type="button"
            className="button small"
            aria-label={`${rule.hide ? "Unhide" : "Unblock"} ${rule.tool}`}
            onClick={() => call("setRule", { ...rule, on: false }).catch(report)}
          >
            {rule.hide ? "Unhide" : "Unblock"}
          </button>
        </div>
      ))}
    </Dialog>
  );
}
