import { type FormEvent, type ReactNode, useState } from "react";
import { call } from "../api/client";
import type { FileDialog } from "../api/types.gen";
import { sentence } from "../format";
import { useShell } from "../shell/context";
import { Dialog } from "./Dialog";
import { Notice } from "./Notice";

/**
 * Asks for a file on this machine: with the system's dialog in the native window,
 * and by its path in a browser, which hides paths from pages. Render `dialog`.
 */
export function useFileChooser(
  title: string,
  open: (path: string) => Promise<unknown>,
  kind: Omit<FileDialog, "title"> = {},
) {
  const { about, report } = useShell();
  const [asking, setAsking] = useState(false);
  const choose = () => {
    if (!about.native) return setAsking(true);
    call("chooseFile", { title, ...kind })
      .then(({ path }) => path && open(path))
      .catch(report);
  };
  const dialog: ReactNode = asking && (
    <PathDialog title={title} verb={kind.saveAs ? "Save" : "Open"} open={open} onClose={() => setAsking(false)} />
  );
  return { choose, dialog };
}

interface Props {
  title: string;
  verb: string;
  open(path: string): Promise<unknown>;
  onClose(): void;
}

function PathDialog({ title, verb, open, onClose }: Props) {
  const [error, setError] = useState<Error | null>(null);
  const submit = (event: FormEvent<HTMLFormElement>) => {
    event.preventDefault();
    open(String(new FormData(event.currentTarget).get("path"))).then(onClose, setError);
  };
  return (
    <Dialog title={title} shape="narrow" onClose={onClose}>
      <form className="actions" onSubmit={submit}>
        <input name="path" className="mono grow" aria-label="Path" placeholder="The full path" required />
        <button type="submit" className="button primary">
          {verb}
        </button>
      </form>
      {error && <Notice tone="error">{sentence(error.message)}</Notice>}
    </Dialog>
  );
}
