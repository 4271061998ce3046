import type { Change } from "../api/types.gen";
import { Cancel, Dialog } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { Notice } from "../ui/Notice";

interface Props {
  title: string;
  change: Change;
  onClose(): void;
  /** With lasting, the user has also taken up the offer of a fix. */
  onAgree(lasting: boolean): void;
}

/** Shows what a server's switch would change, where that takes the user's word. */
export function SwitchDialog({ title, change, onClose, onAgree }: Props) {
  const agree = (lasting: boolean) => () => {
    onClose();
    onAgree(lasting);
  };
  const actions = (
    <>
      <Cancel />
      <button type="button" className={change.lasting ? "button" : "button primary"} onClick={agree(false)}>
        {change.lasting ? "Only stop recording" : "Change the file"}
      </button>
      {change.lasting && (
        <button type="button" className="button primary" onClick={agree(true)}>
          Fix it and stop recording
        </button>
      )}
    </>
  );
  return (
    <Dialog title={title} onClose={onClose} actions={actions}>
      {change.warning && <Notice tone="warn">{change.warning}</Notice>}
      {change.lasting && <Notice tone="info">{change.lasting}</Notice>}
      <Diff text={change.diff} />
    </Dialog>
  );
}
