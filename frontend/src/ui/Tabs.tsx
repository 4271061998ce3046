import type { KeyboardEvent, ReactNode } from "react";

interface Props<Name extends string> {
  label: string;
  names: readonly Name[];
  current: Name;
  badges?: Partial<Record<Name, ReactNode>>;
  onChange(name: NoInfer<Name>): void;
}

export function Tabs<Name extends string>({ label, names, current, badges, onChange }: Props<Name>) {
  const step = (event: KeyboardEvent) => {
    const by = { ArrowLeft: names.length - 1, ArrowRight: 1 }[event.key];
    if (by === undefined) return;
    const next = (names.indexOf(current) + by) % names.length;
    onChange(names[next] as Name);
    (event.currentTarget.children[next] as HTMLElement).focus();
  };
  return (
    <div className="tabs" role="tablist" aria-label={label} onKeyDown={step}>
      {names.map((name) => (
        <button
          type="button"
          role="tab"
          key={name}
          aria-selected={name === current}
          tabIndex={name === current ? 0 : -1}
          onClick={() => onChange(name)}
        >
          {name} {badges?.[name]}
        </button>
      ))}
    </div>
  );
}
