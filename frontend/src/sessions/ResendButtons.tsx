import { Pencil, RotateCw, SquareTerminal } from "lucide-react";
import type { Row } from "../api/types.gen";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import type { Sending } from "./CallDialog";
import { subjectOf, useCopyReplayCommand } from "./useReplay";

export function ResendButtons({ row: { item, title }, onSend }: { row: Row; onSend(sending: Sending): void }) {
  const copyCommand = useCopyReplayCommand();
  const subject = subjectOf(item.session, { rows: [item.index] });
  useCommands({
    resend: () => onSend({ subject, title, atOnce: true }),
    editResend: () => onSend({ subject, title }),
    copyResend: () => copyCommand(subject),
  });
  return (
    <div className="actions resend">
      <CommandButton id="resend" className="button small" icon={<RotateCw />}>
        Resend
      </CommandButton>
      <CommandButton id="editResend" className="button small" icon={<Pencil />}>
        Edit and resend
      </CommandButton>
      <CommandButton id="copyResend" className="button quiet small" icon={<SquareTerminal />} />
    </div>
  );
}
