interface Props {
  id?: string;
  label: string;
  on: boolean;
  busy?: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}

export function Switch({ id, label, on, busy, disabled, onChange }: Props) {
  return (
    <button
      type="button"
      id={id}
      role="switch"
      className="switch"
      aria-label={label}
      aria-checked={on}
      aria-busy={busy}
      disabled={disabled}
      onClick={() => busy || onChange(!on)}
    />
  );
}
