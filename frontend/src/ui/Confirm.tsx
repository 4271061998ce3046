import { Cancel, Dialog } from "./Dialog";

/** What is asked before something that cannot be undone. */
export interface Question {
  title: string;
  text: string;
  verb: string;
  act(): Promise<unknown>;
}

export function Confirm({
  question,
  onClose,
  onError,
}: {
  question: Question;
  onClose(): void;
  onError(error: Error): void;
}) {
  const agree = () => {
    onClose();
    question.act().catch(onError);
  };
  const actions = (
    <>
      <Cancel />
      <button type="button" className="button danger" onClick={agree}>
        {question.verb}
      </button>
    </>
  );
  return (
    <Dialog title={question.title} shape="narrow" actions={actions} onClose={onClose}>
      <p>{question.text}</p>
    </Dialog>
  );
}
