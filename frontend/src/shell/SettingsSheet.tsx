import { type FocusEvent, useId, useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import { sentence, shortPath } from "../format";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Switch } from "../ui/Switch";
import { AgentAccess } from "./AgentAccess";
import { useShell } from "./context";
import { Leave } from "./Leave";
import { Storage } from "./Storage";

interface Setting {
  name: string;
  label: string;
  hint?: string;
  /** A line of text, a list of lines, a switch, or a choice of values and their labels. */
  kind: "text" | "lines" | "switch" | Record<string, string>;
}

const groups: Record<string, Setting[]> = {
  Capture: [
    {
      name: "capture",
      label: "Keep",
      kind: { full: "Payloads, redacted", metadata: "Metadata only" },
      hint: "Metadata is names, sizes, times and errors, with no arguments or results.",
    },
    { name: "payload_limit", label: "Size limit for one message", kind: "text", hint: "Such as 64KiB, up to 64MiB." },
  ],
  Redaction: [
    {
      name: "redact.fields",
      label: "More secret keys",
      kind: "lines",
      hint: "One on each line. Passwords, tokens and API keys are always redacted.",
    },
    {
      name: "redact.keep",
      label: "Keys that are not secret",
      kind: "lines",
      hint: "One on each line. Their values are kept, unless they look like secrets.",
    },
    {
      name: "redact.patterns",
      label: "More secret patterns",
      kind: "lines",
      hint: "One regular expression on each line.",
    },
    { name: "redact.home_paths", label: "Write ~ for my home folder", kind: "switch" },
  ],
  Storage: [
    {
      name: "retention.max_size",
      label: "Size limit for all sessions",
      kind: "text",
      hint: "Such as 2GiB, or off. Past this, the oldest are deleted.",
    },
    { name: "retention.max_age", label: "Delete sessions older than", kind: "text", hint: "Such as 90d, or off." },
    {
      name: "retention.session_limit",
      label: "Size limit for one session",
      kind: "text",
      hint: "Near this size, long messages are truncated. Once it is reached, only the session's ending is recorded.",
    },
  ],
  Viewer: [
    { name: "theme", label: "Theme", kind: { system: "Same as the system", light: "Light", dark: "Dark" } },
    { name: "slow", label: "Mark a call as slow after", kind: "text", hint: "Such as 500ms or 2s." },
    {
      name: "price_per_million_tokens",
      label: "Price of a million tokens",
      kind: "text",
      hint: "In US dollars, for the estimate of cost.",
    },
    { name: "open_window", label: "Open the window when a recorded server starts", kind: "switch" },
    {
      name: "notifications",
      label: "Notify me of failures",
      kind: "switch",
      hint: "A failed start, a crash or a changed definition, once each, while the desktop app runs.",
    },
  ],
  Agents: [
    {
      name: "agent_restart",
      label: "Let an agent restart servers",
      kind: "switch",
      hint: "An agent that you give access below gets the tool restart_server when its client next starts.",
    },
  ],
};

export function SettingsSheet({ onClose }: { onClose(): void }) {
  const { userHome } = useShell().about;
  const { data: settings } = useRoute("settings", {});
  const [saves] = useState(() => new Map<string, Promise<boolean>>());
  const [refused, setRefused] = useState<string[]>([]);
  const close = async () => {
    (document.activeElement as HTMLElement | null)?.blur(); // which saves the field being typed in
    const saved = await Promise.all(saves.values());
    const labels = [...saves.keys()].filter((_, at) => !saved[at]);
    if (labels.length === 0) onClose();
    else setRefused(labels);
  };
  const track = (label: string, save: Promise<boolean>) => {
    saves.set(label, save);
    save.then((saved) => saved && setRefused((labels) => labels.filter((other) => other !== label)));
  };
  const unsaved = refused.length > 0 && (
    <>
      <p className="tone-error grow">Not saved: {refused.join(", ")}.</p>
      <button type="button" className="button" onClick={onClose}>
        Close without saving
      </button>
    </>
  );
  return (
    <Dialog title="Settings" shape="sheet" onClose={close} actions={unsaved}>
      {settings?.error && <Notice tone="error">{sentence(settings.error)}</Notice>}
      {settings &&
        Object.entries(groups).map(([title, members]) => (
          <section key={title} className="settings-group">
            <h3>{title}</h3>
            {members.map((setting) => (
              <Field key={setting.name} setting={setting} values={settings.values[setting.name] ?? []} onSave={track} />
            ))}
            {title === "Storage" && <Storage />}
          </section>
        ))}
      <AgentAccess />
      <p className="muted">
        Changes to capture, redaction and the size of one session apply from a server's next start. Settings are saved
        in <code>{shortPath(settings?.path ?? "", userHome)}</code>
      </p>
      <Leave />
    </Dialog>
  );
}

interface FieldProps {
  setting: Setting;
  values: string[];
  /** Hears of each attempt, with a promise of whether the field then shows what is saved. */
  onSave(label: string, saved: Promise<boolean>): void;
}

function Field({ setting: { name, label, hint, kind }, values, onSave }: FieldProps) {
  const id = useId();
  const change = useAction("changeSetting");
  const saved = values.join("\n");
  const [typed, setTyped] = useState<{ over: string; text: string } | null>(null);
  const save = (text: string) => {
    const attempt = change.mutateAsync({ key: name, values: text.split("\n").filter((line) => line.trim()) });
    onSave(
      label,
      attempt.then(() => true).catch(() => false),
    );
  };
  const revert = () => {
    change.reset();
    onSave(label, Promise.resolve(true));
  };
  const typing = {
    id,
    value: typed?.over === saved ? typed.text : saved,
    spellCheck: false,
    "aria-invalid": change.isError,
    onChange: ({ target }: { target: { value: string } }) => setTyped({ over: saved, text: target.value }),
    onBlur: ({ target }: FocusEvent<{ value: string }>) => (target.value === saved ? revert() : save(target.value)),
  };
  return (
    <div className={`setting ${kind === "lines" ? "stacked" : ""}`}>
      <label htmlFor={id}>{label}</label>
      {kind === "text" && (
        <input {...typing} onKeyDown={(event) => event.key === "Enter" && event.currentTarget.blur()} />
      )}
      {kind === "lines" && <textarea {...typing} className="mono" rows={2} />}
      {kind === "switch" && <Switch id={id} label={label} on={saved === "true"} onChange={(on) => save(String(on))} />}
      {typeof kind === "object" && (
        <select id={id} value={saved} onChange={({ target }) => save(target.value)}>
          {Object.entries(kind).map(([value, text]) => (
            <option key={value} value={value}>
              {text}
            </option>
          ))}
        </select>
      )}
      {change.error ? (
        <p className="tone-error" role="alert">
          Not saved: {change.error.message}
        </p>
      ) : (
        hint && <p className="muted">{hint}</p>
      )}
    </div>
  );
}
