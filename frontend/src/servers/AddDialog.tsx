import { useState } from "react";
import { call } from "../api/client";
import { useAction, useRoute } from "../api/hooks";
import type { AddOutcome } from "../api/types.gen";
import { sentence } from "../format";
import { useShell } from "../shell/context";
import { Cancel, Dialog } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { Notice } from "../ui/Notice";
import { ClientPicker } from "./ClientPicker";
import { ValueInput } from "./ValueInput";

/** Adds the servers of a README's snippet to a client, once they have been seen to start. */
export function AddDialog({ onClose }: { onClose(): void }) {
  const { report } = useShell();
  const listed = useRoute("addTargets", {}).data?.targets ?? [];
  const targets = [...listed].sort((a, b) => Number(b.installed) - Number(a.installed));
  const [text, setText] = useState("");
  const [chosen, choose] = useState("");
  const [name, setName] = useState("");
  const [answers, setAnswers] = useState<Record<string, string>>({});
  const client = chosen || targets[0]?.client;
  const adding = useAction("addServer");
  const order = client && text.trim() ? { text, client, name, answers, agreed: [] } : null;
  const preview = useRoute("planAdd", adding.isPending || adding.data?.written ? null : order);
  // The fields stay while the server is tried.
  const [plan, keepPlan] = useState(preview.data);
  const current = order ? (preview.data ?? plan) : undefined;
  if (current !== plan) keepPlan(current);

  if (adding.data?.written) {
    return (
      <Dialog title="Added" shape="narrow" onClose={onClose}>
        <Notice tone="ok">
          <p>{adding.data.text}</p>
          {adding.data.steps.map((step) => (
            <p key={step} className="muted">
              Applied: {step}
            </p>
          ))}
        </Notice>
      </Dialog>
    );
  }
  const add = (agreed: string[]) => {
    // An empty field is an answer too: it leaves a variable out.
    const given = Object.fromEntries((plan?.blanks ?? []).map(({ id }) => [id, answers[id] ?? ""]));
    if (order) adding.mutate({ ...order, answers: given, agreed });
  };
  const close = () => {
    if (adding.isPending) call("cancelAdd", { key: "" }).catch(report);
    onClose();
  };
  const actions = (
    <>
      <Cancel />
      <button
        type="button"
        className="button primary"
        disabled={!plan?.diff || preview.isPlaceholderData || adding.isPending}
        onClick={() => add([])}
      >
        Test and add
      </button>
    </>
  );
  const error = plan?.refusal || (adding.error ?? preview.error)?.message;
  return (
    <Dialog title="Add server" actions={actions} onClose={close}>
      <textarea
        className="mono snippet"
        aria-label="Snippet"
        placeholder="Paste from the server's README: a config, a command line, a claude mcp add line or a URL"
        spellCheck={false}
        value={text}
        onChange={({ target }) => {
          adding.reset();
          setText(target.value);
        }}
      />
      <div className="actions">
        <ClientPicker targets={targets} client={client} onChoose={choose} />
        {plan && plan.found.length > 1 ? (
          <label className="picker">
            <span className="muted">Add</span>
            <select value={name} onChange={({ target }) => setName(target.value)}>
              <option value="">All {plan.found.length} servers</option>
              {plan.found.map((found) => (
                <option key={found}>{found}</option>
              ))}
            </select>
          </label>
        ) : (
          <label className="picker">
            <span className="muted">As</span>
            <input
              className="grow"
              placeholder={plan?.found[0]}
              spellCheck={false}
              value={name}
              onChange={({ target }) => setName(target.value)}
            />
          </label>
        )}
      </div>
      {plan?.blanks.map(({ id, label, example, secret, path }) => (
        <div key={id} className="entry-field">
          <span className="muted clip" title={label}>
            {label}
          </span>
          <ValueInput
            label={label}
            value={answers[id] ?? ""}
            placeholder={example}
            secret={secret}
            path={path}
            onChange={(value) => setAnswers({ ...answers, [id]: value })}
          />
        </div>
      ))}
      {adding.isPending && (
        <Notice tone="busy">
          <p role="status">Starting it as its client would…</p>
        </Notice>
      )}
      {error && <Notice tone="error">{sentence(error)}</Notice>}
      {adding.data && <Failure outcome={adding.data} onAgree={(yes) => add([...adding.variables.agreed, yes])} />}
      {plan?.notes.map((note) => (
        <Notice key={note} tone="warn">
          {note}
        </Notice>
      ))}
      {plan?.diff && <Diff text={plan.diff} />}
    </Dialog>
  );
}

function Failure({ outcome, onAgree }: { outcome: AddOutcome; onAgree(question: string): void }) {
  const yes = outcome.question && (
    <button type="button" className="button small primary" onClick={() => onAgree(outcome.question)}>
      Yes
    </button>
  );
  return (
    <Notice tone="error" actions={yes}>
      <p role="alert">It did not start, so nothing was written.</p>
      {outcome.problems.map((problem) => (
        <div key={problem.message}>
          <p>{problem.message}</p>
          <p className="muted">Fix: {problem.fix}</p>
        </div>
      ))}
      {outcome.stderr.length > 0 && (
        <details>
          <summary className="muted">The server's last lines on stderr</summary>
          <pre>{outcome.stderr.join("\n")}</pre>
        </details>
      )}
      {outcome.question && <p>{outcome.question}</p>}
    </Notice>
  );
}
