import type { ReactNode } from "react";
import type { CommandID } from "../api/types.gen";
import { handlerOf, keyLabel } from "./commands";
import { useShell } from "./context";

interface Props {
  id: CommandID;
  className?: string;
  /** With no children, the command's title names the button. */
  icon?: ReactNode;
  pressed?: boolean;
  children?: ReactNode;
}

/** A button for a command of the table, whose tip gives its key. */
export function CommandButton({ id, className = "button", icon, pressed, children }: Props) {
  const { commands, os } = useShell().about;
  const { title, keys } = commands.find((command) => command.id === id) ?? { title: id, keys: [] };
  return (
    <button
      type="button"
      className={className}
      title={keys[0] ? `${title} (${keyLabel(keys[0], os)})` : title}
      aria-label={children ? undefined : title}
      aria-pressed={pressed}
      onClick={() => handlerOf(id)?.()}
    >
      {icon}
      {children}
    </button>
  );
}
