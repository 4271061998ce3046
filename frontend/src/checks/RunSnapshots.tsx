import { type FormEvent, Fragment, useState } from "react";
import { useAction, useRoute } from "../api/hooks";
import type { SnapshotPlan, SnapshotSuite } from "../api/types.gen";
import { count, sentence } from "../format";
import { allGiven, PlannedRows, Target, Trust, Values } from "../sessions/ReplayParts";
import { useKept } from "../shell/context";
import { Cancel, Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";

interface Props {
  paths: string[];
  suite: SnapshotSuite;
  onStarted(): void;
  onClose(): void;
}

/** Shows the servers and the calls as they are now, and gets the go-ahead. */
export function RunSnapshots({ suite, paths, onStarted, onClose }: Props) {
  const list = useRoute("snapshots", suite);
  const plans = list.data?.snapshots.filter(({ path, fault }) => paths.includes(path) && !fault) ?? [];
  const targets = [...new Map(plans.map(({ target }) => [`${target.source}\n${target.shown}`, target]))];
  const variables = [...new Map(plans.flatMap((plan) => plan.variables).map((one) => [one.name, one])).values()];
  const [values, setValues] = useKept<Record<string, string>>(`values for ${suite.path}`, {});
  const [trusted, setTrusted] = useState<Record<string, string>>({});
  const run = useAction("runSnapshots");
  const risky = plans.reduce((sum, plan) => sum + plan.risky, 0);
  const allTrusted = targets.every(([key, { fromFile, shown }]) => !fromFile || trusted[key] === shown);
  const error = list.error ?? run.error;

  const submit = (event: FormEvent) => {
    event.preventDefault();
    run.mutate(
      { ...suite, hashes: plans.map(({ hash }) => hash), trusted: allTrusted, values },
      { onSuccess: onStarted, onError: () => list.refetch() },
    );
  };
  const actions = (
    <>
      <Cancel />
      <button
        type="submit"
        form="run-snapshots"
        className="button primary"
        disabled={plans.length === 0 || !allTrusted || !allGiven(variables, values) || run.isPending}
      >
        Run
      </button>
    </>
  );
  const what = plans.length === 1 ? plans[0]?.name : count(plans.length, "snapshot");
  return (
    <Dialog title={`Run ${what}`} actions={actions} onClose={onClose}>
      <form id="run-snapshots" className="stack" onSubmit={submit}>
        {targets.map(([key, target]) => (
          <Fragment key={key}>
            <Target target={target} />
            <Trust
              target={target}
              trusted={trusted[key] ?? ""}
              onTrust={(shown) => setTrusted({ ...trusted, [key]: shown })}
            />
          </Fragment>
        ))}
        <Calls plans={plans} />
        <Values variables={variables} given={values} onChange={setValues} />
        {risky > 0 && <Notice tone="warn">The calls are real, and {count(risky, "call")} may change things.</Notice>}
        {error && (
          <Notice tone="error">
            <p role="alert">{sentence(error.message)}</p>
          </Notice>
        )}
      </form>
    </Dialog>
  );
}

function Calls({ plans }: { plans: SnapshotPlan[] }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
    <ul className="planned" aria-label="Calls to send" tabIndex={0}>
      {plans.map(({ path, name, target, calls }) => (
        <Fragment key={path}>
          <li className="actions planned-file">
            <strong className="clip">{name}</strong>
            <span className="muted clip">
              to {target.name}
              {calls.length === 0 && ", to check only its definitions"}
            </span>
          </li>
          <PlannedRows calls={calls} />
        </Fragment>
      ))}
    </ul>
  );
}
