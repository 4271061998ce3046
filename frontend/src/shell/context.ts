import { createContext, useContext, useState } from "react";
import { call } from "../api/client";
import type { About } from "../api/types.gen";

export type Screen = "Servers" | "Sessions";

/** What every screen can ask of the window. */
export interface Shell {
  about: About;
  show(screen: Screen): void;
  /** The session on the Sessions screen. Null means whichever is newest. */
  pinned: string | null;
  openSession(path: string | null): void;
  runDemo(): void;
  /** Tells the user of a failure that has no place of its own. */
  report(error: Error): void;
}

export const ShellContext = createContext<Shell | null>(null);

export function useShell(): Shell {
  return useContext(ShellContext) as Shell;
}

/** State that is the same the next time the window opens. */
export function useRemembered(about: About, key: string, initial: string): [string, (value: string) => void] {
  const [value, setValue] = useState(about.layout[key] ?? initial);
  return [
    value,
    (next) => {
      about.layout[key] = next;
      setValue(next);
      call("remember", { key, value: next }).catch(() => {}); // the lost connection is already on screen
    },
  ];
}
