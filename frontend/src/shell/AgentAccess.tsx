import { useAction, useRoute } from "../api/hooks";
import { sentence } from "../format";
import { Notice } from "../ui/Notice";
import { Switch } from "../ui/Switch";

/** Adds Sightglass's own MCP server to clients. */
export function AgentAccess() {
  const clients = useRoute("access", {}).data?.clients ?? [];
  const change = useAction("setAccess");
  return (
    <section className="settings-group">
      <h3>Agent access</h3>
      <p className="muted">
        Lets a client's agent read failures and recorded calls itself, through read-only tools.
        {clients.length === 0 && " No client was found on this machine."}
      </p>
      {clients.map(({ id, name, added }) => (
        <div className="setting" key={id}>
          <label htmlFor={`access-${id}`}>{name}</label>
          <Switch
            id={`access-${id}`}
            label={`Agent access for ${name}`}
            on={added}
            onChange={(on) => change.mutate({ client: id, on })}
          />
        </div>
      ))}
      {change.error && <Notice tone="error">{sentence(change.error.message)}</Notice>}
      {change.data?.text && <Notice tone="info">{change.data.text}</Notice>}
    </section>
  );
}
