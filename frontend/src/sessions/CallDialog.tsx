import { type KeyboardEvent, useEffect, useEffectEvent, useState } from "react";
import { doubtOf } from "../api/client";
import { useRoute } from "../api/hooks";
import type { Against, CallDraft, DraftVerdict, ReplayPlan, ReplayRequest } from "../api/types.gen";
import { sentence } from "../format";
import { keyLabel } from "../shell/commands";
import { useKept, useShell } from "../shell/context";
import { Dialog } from "../ui/Dialog";
import { Editor } from "../ui/Editor";
import { Notice, type NoticeTone } from "../ui/Notice";
import { Answer } from "./Answer";
import { ChooseEntry } from "./ChooseEntry";
import { allGiven, Target, Trust, Values } from "./ReplayParts";
import { useCopyReplayCommand, useReplay } from "./useReplay";

/** One call to send: a recorded one, or a new one of a tool. */
export interface Sending {
  subject: ReplayRequest;
  title: string;
  /** Sends it as it is, if there is nothing to ask first. */
  atOnce?: boolean;
}

export function CallDialog({ sending: asked, onClose }: { sending: Sending; onClose(): void }) {
  const [chosen, choose] = useState<Against | null>(null);
  const sending = chosen ? { ...asked, subject: { ...asked.subject, against: chosen }, atOnce: false } : asked;
  const { subject, title } = sending;
  const { data: plan, error } = useRoute("planReplay", subject);
  const doubt = doubtOf(error);
  const heading = `${subject.tool ? "Call" : "Resend"} ${title}`;
  // Only a long session takes long enough to read for a dialog to say so.
  const [slow, setSlow] = useState(false);
  useEffect(() => {
    const timer = setTimeout(() => setSlow(true), 400);
    return () => clearTimeout(timer);
  }, []);
  if (plan?.draft) return <Composer {...{ sending, heading, plan, onClose }} draft={plan.draft} />;
  return (
    (error || slow) && (
      <Dialog title={heading} shape={doubt ? "wide" : "narrow"} onClose={onClose}>
        {doubt ? (
          <ChooseEntry doubt={doubt} onChoose={choose} />
        ) : (
          <Notice tone={error ? "error" : "busy"}>{error ? sentence(error.message) : "Reading the session…"}</Notice>
        )}
      </Dialog>
    )
  );
}

interface Props {
  sending: Sending;
  heading: string;
  plan: ReplayPlan;
  draft: CallDraft;
  onClose(): void;
}

function Composer({ sending, heading, plan, draft, onClose }: Props) {
  const { os } = useShell().about;
  const copyCommand = useCopyReplayCommand();
  // What was typed outlives the dialog, so that Esc loses nothing.
  const [kept, keep] = useKept(`arguments ${JSON.stringify(sending.subject)}`, draft.arguments);
  const [editor, setEditor] = useState({ key: 0, initial: sending.atOnce ? draft.arguments : kept });
  const [text, setText] = useState(editor.initial);
  const type = (typed: string) => {
    setText(typed);
    keep(typed);
  };
  const reset = () => {
    type(draft.arguments);
    setEditor({ key: editor.key + 1, initial: draft.arguments });
  };
  const { schema, title, snapshot } = draft;
  const { data: verdict, isPlaceholderData } = useRoute("checkArguments", { arguments: text, schema, title, snapshot });
  const [trusted, setTrusted] = useState("");
  const [values, setValues] = useState({});
  const replay = useReplay();

  const { target } = plan;
  const edited = text !== draft.arguments;
  const subject = { ...sending.subject, arguments: edited || sending.subject.tool ? text : "" };
  const variables = edited
    ? [...new Map([...draft.others, ...(verdict?.variables ?? [])].map((one) => [one.name, one])).values()]
    : plan.variables;
  const allowed = !target.fromFile || trusted === target.shown;
  const ready = verdict?.sendable && allowed && allGiven(variables, values) && !replay.running;
  // Pressing Send, under the warning, is the go-ahead for a call that is not read-only.
  const send = (risky: boolean) => replay.start({ ...subject, target, steps: 1, risky, trusted: allowed, values });
  const opened = useEffectEvent(() => {
    if (sending.atOnce && plan.risky === 0 && !target.fromFile && variables.length === 0) send(false);
  });
  useEffect(() => opened(), []);
  const press = (event: KeyboardEvent) => {
    // The verdict can lag the last key, and the back end refuses what cannot be sent.
    const may = ready || (isPlaceholderData && text !== "" && allowed && !replay.running);
    if (event.key !== "Enter" || !(event.metaKey || event.ctrlKey)) return;
    event.preventDefault();
    if (may) send(true);
  };

  const actions = (
    <>
      <button type="button" className="link apart" disabled={!verdict?.sendable} onClick={() => copyCommand(subject)}>
        Copy replay command
      </button>
      {plan.risky > 0 && <Notice tone="warn">Not marked read-only: it may change things for real.</Notice>}
      <button type="button" className="button" onClick={replay.running ? replay.cancel : onClose}>
        {replay.running ? "Cancel" : "Done"}
      </button>
      <button
        type="button"
        className="button primary"
        title={keyLabel("Mod+Enter", os)}
        disabled={!ready}
        onClick={() => send(true)}
      >
        {verdict?.breaks ? "Send anyway" : "Send"}
      </button>
    </>
  );
  return (
    <Dialog title={heading} shape="widest" actions={actions} onKeyDown={press} onClose={onClose}>
      <Target target={target} />
      <Trust target={target} trusted={trusted} onTrust={setTrusted} />
      <div className="composer">
        <section className="stack" aria-label="Request">
          <div className="actions">
            <h3>Arguments</h3>
            {edited && (
              <button type="button" className="link push" onClick={reset}>
                Reset
              </button>
            )}
          </div>
          <Editor
            key={editor.key}
            label="Arguments"
            initial={editor.initial}
            fault={isPlaceholderData ? undefined : verdict}
            focused={!sending.atOnce}
            onChange={type}
          />
          <div role="status">{verdict && <Notice tone={toneOf(verdict)}>{verdict.text}</Notice>}</div>
          <Values variables={variables} given={values} onChange={setValues} />
          <About draft={draft} />
        </section>
        <Answer replay={replay} />
      </div>
    </Dialog>
  );
}

function toneOf({ sendable, fits, breaks }: DraftVerdict): NoticeTone {
  if (!sendable) return "error";
  return fits ? "ok" : breaks ? "warn" : "info";
}

function About({ draft: { description, fields } }: { draft: CallDraft }) {
  return (
    <>
      {description && <p className="muted tool-about">{description}</p>}
      {fields.length > 0 && (
        <dl className="fields">
          {fields.map(({ name, type, required, description }) => (
            <div key={name}>
              <dt>
                <code>{name}</code> <code className="muted">{type}</code>{" "}
                {required && <span className="tag">required</span>}
              </dt>
              <dd className="muted">{description}</dd>
            </div>
          ))}
        </dl>
      )}
    </>
  );
}
