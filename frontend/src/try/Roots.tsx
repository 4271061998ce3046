import { useState } from "react";
import { useAction } from "../api/hooks";
import type { Root } from "../api/types.gen";
import { sentence } from "../format";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { onModEnter } from "./Fields";

export function Roots({ id, roots, onClose }: { id: string; roots: Root[]; onClose(): void }) {
  const [text, setText] = useState(roots.map(({ uri }) => uri).join("\n"));
  const setting = useAction("setRoots");
  const save = () => setting.mutate({ key: id, places: text.split("\n") }, { onSuccess: onClose });
  const actions = (
    <>
      <Cancel />
      <button type="button" className="button primary" onClick={save}>
        Set roots
      </button>
    </>
  );
  return (
    <Dialog title="Roots" shape="narrow" actions={actions} onKeyDown={onModEnter(save)} onClose={onClose}>
      <label className="stack">
        <span className="muted">
          The server is told that it may work in these folders. Write one path or URI on each line.
        </span>
        <textarea
          className="mono"
          rows={4}
          spellCheck={false}
          value={text}
          onChange={({ target }) => setText(target.value)}
        />
      </label>
      {setting.error && <Notice tone="error">{sentence(setting.error.message)}</Notice>}
    </Dialog>
  );
}
