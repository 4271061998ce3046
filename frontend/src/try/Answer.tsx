// biome-ignore-all lint/suspicious/noArrayIndexKey: blocks and changes have no identity but their place
import { call } from "../api/client";
import { useAction, useRoute } from "../api/hooks";
import type { DiffChanges, Finding, SentItem } from "../api/types.gen";
import { Change } from "../compare/Changes";
import { count, sentence } from "../format";
import { Detail } from "../sessions/Detail";
import { Piece } from "../sessions/Piece";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import { useShell } from "../shell/context";
import { Clause } from "../ui/Clause";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { noMatches } from "./Question";

interface Props {
  id: string;
  sent: SentItem;
  /** Those of its whole session. */
  findings: Finding[];
  onResend(atOnce: boolean): void;
}

const tones = { error: "error", warning: "warn", info: "info" } as const;

/** One call as the viewer shows it, under its progress, its findings and how it differs from the call that it repeats. */
export function Answer({ id: key, sent, findings, onResend }: Props) {
  const { report } = useShell();
  const { number, item, status, progress, total } = sent;
  const row = item?.index ?? -1;
  const pending = status === "pending";
  useCommands({ cancelCall: pending ? () => call("cancelCall", { key, number }).catch(report) : undefined });
  const comparing = sent.resent && row >= 0 && (status === "ok" || status === "failed");
  const changes = useRoute("resent", comparing ? { key, number } : null, { ticking: ({ changes }) => !changes }).data
    ?.changes;
  const revealing = useAction("reveal");
  // A finding keeps only its first few calls, so beyond those it is known only by its tool. That the call failed shows already.
  const own = findings.filter(
    ({ rule, evidence, tool, count }) =>
      rule !== "call-failed" &&
      (evidence.some((one) => one.row === row) ||
        (tool === sent.title && count > evidence.length && evidence.every((one) => one.row < row))),
  );
  const cancel = (
    <CommandButton id="cancelCall" className="button small">
      Cancel
    </CommandButton>
  );
  const reveal = (
    <button
      type="button"
      className="button small"
      onClick={() => revealing.mutate({ key, number }, { onError: report })}
    >
      Show the answer as it came
    </button>
  );
  return (
    <>
      {pending && (
        <Notice tone="busy" banner actions={cancel}>
          <p className="actions" role="status">
            {total > 0 && <progress className="grow" aria-label="Progress" max={total} value={progress} />}
            {total > 0 ? `${progress} of ${total}` : progress > 0 ? `Progress: ${progress}` : "Waiting for the answer…"}
          </p>
        </Notice>
      )}
      {status === "cancelled" && (
        <Notice tone="info" banner>
          Cancelled. The server may have done the work already.
        </Notice>
      )}
      {item && (
        <Detail item={item} onResend={onResend} whenRedacted={!pending && reveal}>
          {own.map(({ rule, severity, message, fix, evidence, count: times }) => (
            <Notice key={rule + message} tone={tones[severity]}>
              <p>
                {sentence(message)} <span className="tag">{rule}</span>{" "}
                {!evidence.some((one) => one.row === row) && (
                  <span className="tag">in {count(times, "call")} of this tool</span>
                )}
              </p>
              <p className="muted">
                Fix: <Clause text={fix} />
              </p>
            </Notice>
          ))}
          {changes && <Sameness changes={changes} />}
          {changes && changes.changes.length > 0 && (
            <details className="part differences" open>
              <summary>
                Changes <span className="muted">recorded, then now</span>
              </summary>
              {changes.changes.map((change, place) => (
                <Change key={place} change={change} />
              ))}
            </details>
          )}
        </Detail>
      )}
      {revealing.data && (
        <Dialog title="The answer, with its secrets" onClose={revealing.reset}>
          {revealing.data.blocks.map((block, place) => (
            <Piece key={place} block={block} title="Result" matches={noMatches} />
          ))}
        </Dialog>
      )}
    </>
  );
}

function Sameness({ changes: { changes, more = 0, ignored, notCompared } }: { changes: DiffChanges }) {
  const aside = [
    changes.length > 0 && count(changes.length + more, "change"),
    ignored.length > 0 && `${count(ignored.length, "field")} ignored`,
    notCompared.length > 0 && `${count(notCompared.length, "field")} not compared`,
  ];
  return (
    <p>
      <strong className={changes.length > 0 ? "tone-warn" : "tone-ok"}>
        {changes.length > 0 ? "Differs from the recording" : "Same as the recording"}
      </strong>{" "}
      <span className="muted">{aside.flatMap((part) => (part ? `· ${part}` : [])).join(" ")}</span>
    </p>
  );
}
