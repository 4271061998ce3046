interface Props {
  label: string;
  on: boolean;
  busy?: boolean;
  disabled?: boolean;
  onChange(on: boolean): void;
}

export function Switch({ label, on, busy, disabled, onChange }: Props) {
  return (
    <button
      type="button"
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
