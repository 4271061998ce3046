import { SquareTerminal } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../api/client";
import { useAction } from "../api/hooks";
import type { Offer, TryState } from "../api/types.gen";
import { sentence } from "../format";
import { allGiven, Tick, Values } from "../sessions/ReplayParts";
import { keyLabel, useCommands } from "../shell/commands";
import { useKept, useShell } from "../shell/context";
import { Notice } from "../ui/Notice";
import { Fields, onModEnter, useVerdict } from "./Fields";
import { parseObject } from "./formSchema";
import { type Draft, drafts } from "./wish";

const typed = new Map<string, string>();
const keyOf = (id: string, { kind, name }: { kind: string; name: string }) => `${id} ${kind} ${name}`;

/** The arguments that were last written for an offer, or else its defaults. */
export function typedFor(id: string, offer: Offer): string {
  return typed.get(keyOf(id, offer)) ?? offer.defaults;
}

const resourceSchema = '{"type":"object","properties":{"uri":{"type":"string"}},"required":["uri"]}';

interface Props {
  id: string;
  state: TryState;
  draft: Draft;
  /** What the server lists under the call's name now, if anything. */
  offer?: Offer;
  onSent(number: number): void;
}

export function Composer({ id: key, state, draft, offer, onSent }: Props) {
  const { about, copy, report } = useShell();
  const { kind, name } = draft.call;
  const [text, setText] = useState(draft.call.arguments || (offer ? typedFor(key, offer) : "{}"));
  const [resets, setResets] = useState(0);
  const [values, setValues] = useKept<Record<string, string>>(`values ${key}`, {});
  const schema = offer?.schema ?? (kind === "resource" ? resourceSchema : "");
  const { verdict, settled } = useVerdict(text, schema, name);
  const sending = useAction("send");
  const pane = useRef<HTMLElement>(null);

  const edited = { kind, name, arguments: text };
  const type = (next: string) => {
    setText(next);
    typed.set(keyOf(key, edited), next);
    drafts.set(key, { ...draft, call: { ...edited, arguments: next }, atOnce: false });
  };
  const order = { key, call: edited, values, risky: false, original: draft.original ?? null };
  const connected = state.phase === "connected";
  const readOnly = kind !== "tool" || offer?.readOnly === true;
  const ready = connected && verdict?.sendable && allGiven(verdict.variables, values);
  // Pressing Send, beside the warning, is the go-ahead for a call that is not read-only.
  const send = (risky: boolean) => sending.mutate({ ...order, risky }, { onSuccess: ({ number }) => onSent(number) });
  // The verdict can lag the last key, and the back end refuses what cannot be sent.
  const press = () => (ready || (connected && !settled)) && send(!readOnly);
  useCommands({ send: press });

  const unasked = draft.atOnce && drafts.get(key)?.atOnce && ready && readOnly;
  const sendUnasked = useEffectEvent(() => {
    drafts.set(key, { ...draft, atOnce: false });
    send(false);
  });
  useEffect(() => void (unasked && sendUnasked()), [unasked]);
  // Until a field takes the focus, and where there is none, the keys still reach this pane.
  useEffect(() => void (pane.current?.contains(document.activeElement) || pane.current?.focus()), []);

  const complete = async (argument: string, value: string) => {
    const soFar = JSON.stringify({ ...parseObject(text), [argument]: value });
    return (await call("completions", { key, call: { ...edited, arguments: soFar }, argument })).values;
  };
  const start = draft.original || !offer ? draft.call.arguments || "{}" : offer.defaults;
  const reset = () => {
    type(start);
    setResets(resets + 1);
  };
  const uri = kind === "resource" && parseObject(text)?.uri;
  return (
    <section className="composer" aria-label="Request" ref={pane} tabIndex={-1} onKeyDown={onModEnter(press)}>
      <div className="stack composer-body">
        <div>
          <h2>
            {name} <span className="tag">{kind}</span>
          </h2>
          {offer && offer.title !== name && <p>{offer.title}</p>}
          {offer?.description && <p className="muted description">{offer.description}</p>}
        </div>
        {connected && !offer && kind !== "resource" && (
          <Notice tone="warn">The server does not list this {kind} now.</Notice>
        )}
        <Fields
          key={resets}
          label="Arguments"
          schema={schema}
          text={text}
          verdict={verdict}
          settled={settled}
          complete={connected && (kind === "prompt" || kind === "template") ? complete : undefined}
          onChange={type}
        >
          {text !== start && (
            <button type="button" className="link" onClick={reset}>
              Reset
            </button>
          )}
        </Fields>
        <Values variables={verdict?.variables ?? []} given={values} onChange={setValues} />
        {typeof uri === "string" && state.subscribes && connected && (
          <Tick
            on={state.subscribed.includes(uri)}
            onChange={(on) => call("subscribe", { key, uri, on }).catch(report)}
          >
            Subscribe to its changes, which then appear under Notifications
          </Tick>
        )}
      </div>
      <div className="stack composer-foot">
        {sending.error && (
          <Notice tone="error" onDismiss={sending.reset}>
            {sentence(sending.error.message)}
          </Notice>
        )}
        {!readOnly && <Notice tone="warn">This is not marked read-only, so it may change real data.</Notice>}
        <div className="actions try-send">
          <button type="button" className="button primary" disabled={!ready} onClick={press}>
            {verdict?.breaks ? "Send anyway" : "Send"}
          </button>
          <kbd>{keyLabel("Mod+Enter", about.os)}</kbd>
          <button
            type="button"
            className="button quiet small push"
            disabled={!verdict?.sendable}
            onClick={() => call("callCommand", order).then(({ command }) => copy(command), report)}
          >
            <SquareTerminal /> Copy as a command
          </button>
        </div>
      </div>
    </section>
  );
}
