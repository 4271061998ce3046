import { useRoute } from "../api/hooks";
import { clock, day } from "../format";

interface Props {
  label: string;
  value: string;
  onChange(path: string): void;
}

export function SessionPicker({ label, value, onChange }: Props) {
  const sessions = useRoute("sessions", { search: "", limit: 300 }).data?.sessions ?? [];
  return (
    <label className="picker">
      <span className="muted">{label}</span>
      <select value={value} onChange={({ target }) => onChange(target.value)}>
        {!sessions.some(({ path }) => path === value) && (
          <option value={value}>{value.split(/[\\/]/).pop() || "Choose a session"}</option>
        )}
        {sessions.map(({ path, name, client, started, failed, trouble }) => (
          <option key={path} value={path}>
            {[name, client, `${day(started)} ${clock(started)}`, (trouble || failed > 0) && "failed"]
              .filter(Boolean)
              .join(" · ")}
          </option>
        ))}
      </select>
    </label>
  );
}
