import { useRoute } from "../api/hooks";
import { clock, day } from "../format";

interface Props {
  label: string;
  value: string;
  onChange(path: string): void;
}

/** A mock's name already says what it is. */
function kindOf(name: string, origin: string): string {
  return name.endsWith(`(${origin})`) ? "" : origin;
}

export function SessionPicker({ label, value, onChange }: Props) {
  const { sessions: listed = [], sides = [] } = useRoute("sessions", { search: "", limit: 300 }).data ?? {};
  const sessions = [...sides.filter(({ path }) => path === value), ...listed];
  return (
    <label className="picker">
      <span className="muted">{label}</span>
      <select value={value} onChange={({ target }) => onChange(target.value)}>
        {!sessions.some(({ path }) => path === value) && (
          <option value={value}>{value.split(/[\\/]/).pop() || "Choose a session"}</option>
        )}
        {sessions.map(({ path, name, origin, opened, client, started, failed, trouble }) => (
          <option key={path} value={path}>
            {[
              name,
              kindOf(name, origin || (opened ? "file" : "")),
              client,
              `${day(started)} ${clock(started)}`,
              (trouble || failed > 0) && "failed",
            ]
              .filter(Boolean)
              .join(" · ")}
          </option>
        ))}
      </select>
    </label>
  );
}
