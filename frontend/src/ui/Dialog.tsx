import * as Radix from "@radix-ui/react-dialog";
import { X } from "lucide-react";
import { type KeyboardEvent, type ReactNode, useState } from "react";

interface Props {
  title: string;
  onClose(): void;
  actions?: ReactNode;
  shape?: "narrow" | "wide" | "widest" | "sheet";
  onKeyDown?(event: KeyboardEvent): void;
  children: ReactNode;
}

/** A dialog that is open for as long as it is rendered. */
export function Dialog({ title, onClose, actions, shape = "wide", onKeyDown, children }: Props) {
  // Radix would give the focus back to a trigger, and these dialogs have none.
  const [opener] = useState(document.activeElement as HTMLElement | null);
  return (
    <Radix.Root open onOpenChange={onClose}>
      <Radix.Portal>
        <Radix.Overlay className="overlay" />
        <Radix.Content
          className={`dialog ${shape}`}
          aria-describedby={undefined}
          onKeyDown={onKeyDown}
          onCloseAutoFocus={() => opener?.focus()}
        >
          <Radix.Title className="clip">{title}</Radix.Title>
          <div className="dialog-body">{children}</div>
          {actions && <div className="actions">{actions}</div>}
          <Radix.Close className="button quiet dialog-close" aria-label="Close">
            <X />
          </Radix.Close>
        </Radix.Content>
      </Radix.Portal>
    </Radix.Root>
  );
}

/** Among a dialog's actions, the one that only closes it. */
export function Cancel() {
  return <Radix.Close className="button">Cancel</Radix.Close>;
}
