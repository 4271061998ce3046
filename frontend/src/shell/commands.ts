import { useEffect, useLayoutEffect, useRef } from "react";
import type { About, CommandID, Order } from "../api/types.gen";

// The table of commands is the back end's. Here, whatever is on screen says which it can carry out.

export type Handlers = Partial<Record<CommandID, (path?: string) => void>>;

const mounted = new Set<{ current: Handlers }>();

export function useCommands(handlers: Handlers): void {
  const latest = useRef(handlers);
  useLayoutEffect(() => {
    latest.current = handlers;
  });
  useLayoutEffect(() => {
    mounted.add(latest);
    return () => void mounted.delete(latest);
  }, []);
}

export function handlerOf(id: CommandID): Handlers[CommandID] {
  return [...mounted].map(({ current }) => current[id]).find(Boolean);
}

export function obey({ id, path }: Order): void {
  handlerOf(id)?.(path);
}

/** Writes a key of the table as this system's keyboards label it. */
export function keyLabel(key: string, os: string): string {
  const names: Record<string, string> = { ArrowDown: "↓", ArrowUp: "↑", Escape: "Esc" };
  return names[key] ?? key.replace("Mod+", os === "darwin" ? "⌘" : "Ctrl+");
}

function chordOf({ key, metaKey, ctrlKey, shiftKey, altKey }: KeyboardEvent): string {
  if (altKey) return "";
  if (metaKey || ctrlKey) return shiftKey ? "" : `Mod+${key.toUpperCase()}`;
  if (!/^[a-z]$/i.test(key)) return key;
  return shiftKey ? `Shift+${key.toUpperCase()}` : key.toLowerCase();
}

/** Whether a key belongs to the control that has the focus, and not to a command. */
function isTaken(chord: string, target: Element): boolean {
  if (document.querySelector("[role=dialog], [role=menu]")) return true;
  const typing = target.matches("input, textarea, select");
  if (chord === "Mod+C") return typing || getSelection()?.isCollapsed === false;
  if (chord.startsWith("Mod+") || chord === "Escape") return false;
  if (chord === "Enter") return !target.matches("body, [role=grid]");
  // A plain button has no use for these keys, unless it is in a pane that they scroll.
  if (/^(Arrow|Page|Home|End)/.test(chord)) return !target.matches("body, [role=grid], button:not([role=tabpanel] *)");
  return typing;
}

export function useKeys({ commands, native }: About): void {
  useEffect(() => {
    const press = (event: KeyboardEvent) => {
      const chord = chordOf(event);
      const command = commands.find(({ keys }) => keys.includes(chord));
      if (!command || event.defaultPrevented || isTaken(chord, event.target as Element)) return;
      if (native && command.group !== "Calls" && chord.startsWith("Mod+")) return; // the menu has it
      const handler = handlerOf(command.id);
      if (handler) event.preventDefault();
      handler?.();
    };
    addEventListener("keydown", press);
    return () => removeEventListener("keydown", press);
  }, [commands, native]);
}
