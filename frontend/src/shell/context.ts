import { createContext, useContext, useState } from "react";
import { call } from "../api/client";
import type { About } from "../api/types.gen";
import type { Question } from "../ui/Confirm";

/** What every screen can ask of the window. */
export interface Shell {
  about: About;
  /** Deletes a session, or with "" all that are over, and moves to the newest that is left. */
  deleteSessions(path: string): Promise<void>;
  showHistory(config: string): void;
  confirm(question: Question): void;
  /** Unwraps everything and deletes the data. The window then shows only the outcome. */
  leave(): void;
  copy(text: string): void;
  /** Tells the user of a failure that has no place of its own. */
  report(error: Error): void;
}

export const ShellContext = createContext<Shell | null>(null);

export function useShell(): Shell {
  return useContext(ShellContext) as Shell;
}

/** State that is the same the next time the window opens. */
export function useRemembered(key: string, initial: string): [string, (value: string) => void] {
  const { layout } = useShell().about;
  const [value, setValue] = useState(layout[key] ?? initial);
  return [
    value,
    (next) => {
      layout[key] = next;
      setValue(next);
      call("remember", { key, value: next }).catch(() => {}); // the lost connection is already on screen
    },
  ];
}

const kept = new Map<string, unknown>();

/** State that is still there when the user comes back from another screen. */
export function useKept<T>(key: string, initial: T): [T, (value: T) => void] {
  const [value, setValue] = useState(kept.has(key) ? (kept.get(key) as T) : initial);
  return [
    value,
    (next) => {
      kept.set(key, next);
      setValue(next);
    },
  ];
}
