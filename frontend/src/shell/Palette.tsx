import { Command } from "cmdk";
import { useState } from "react";
import { useRoute } from "../api/hooks";
import { clock, day } from "../format";
import { Dialog } from "../ui/Dialog";
import { handlerOf, keyLabel } from "./commands";
import { useShell } from "./context";
import { openSession } from "./place";

function Keys({ keys }: { keys: string[] }) {
  const { os } = useShell().about;
  return (
    <span className="actions push">
      {keys.map((key) => (
        <kbd key={key}>{keyLabel(key, os)}</kbd>
      ))}
    </span>
  );
}

export function Palette({ onClose }: { onClose(): void }) {
  const { about } = useShell();
  const [search, setSearch] = useState("");
  const sessions = useRoute("sessions", { search, limit: 6 }).data?.sessions ?? [];
  const words = search.toLowerCase().split(/\s+/);
  const commands = about.commands.filter(
    ({ id, title }) => id !== "palette" && handlerOf(id) && words.every((word) => title.toLowerCase().includes(word)),
  );
  // The list changes under the selection as replies arrive, and Enter must always mean a row that is there.
  const [wished, select] = useState("");
  const values = [...commands.map(({ id }) => id), ...sessions.map(({ path }) => path)];
  const selected = values.find((value) => value === wished) ?? values[0] ?? "";
  // The command runs once the focus is back where it was, so that it can move it.
  const choose = (act?: () => void) => () => {
    onClose();
    setTimeout(() => act?.(), 20);
  };
  return (
    <Dialog title="Commands" shape="narrow" onClose={onClose}>
      <Command
        className="palette"
        label="Command or session"
        shouldFilter={false}
        loop
        value={selected}
        onValueChange={select}
      >
        <Command.Input
          value={search}
          onValueChange={(text) => {
            setSearch(text);
            select("");
          }}
          placeholder="Type a command or a session's name"
        />
        <Command.List label="Commands and sessions">
          {commands.map(({ id, title, keys }) => (
            <Command.Item key={id} value={id} onSelect={choose(() => handlerOf(id)?.())}>
              {title} <Keys keys={keys.slice(0, 1)} />
            </Command.Item>
          ))}
          {sessions.map(({ path, name, client, started }) => (
            <Command.Item key={path} value={path} onSelect={choose(() => openSession(path))}>
              <span className="clip">Open {name}</span>
              <span className="muted push">{[client, day(started), clock(started)].filter(Boolean).join(" · ")}</span>
            </Command.Item>
          ))}
        </Command.List>
        {commands.length + sessions.length === 0 && <p className="muted">Nothing matches.</p>}
      </Command>
    </Dialog>
  );
}

export function KeyHelp({ onClose }: { onClose(): void }) {
  const { commands } = useShell().about;
  return (
    <Dialog title="Keyboard shortcuts" onClose={onClose}>
      {/* biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard */}
      <ul className="key-help" tabIndex={0} aria-label="Keys">
        {commands
          .filter(({ keys }) => keys.length > 0)
          .map(({ id, title, keys }) => (
            <li key={id} className="actions">
              {title} <Keys keys={keys} />
            </li>
          ))}
      </ul>
      <p className="muted">Single letters are off while you type. Tab always moves the focus.</p>
    </Dialog>
  );
}
