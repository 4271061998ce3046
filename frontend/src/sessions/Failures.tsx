import { CircleCheck, CircleX, PanelLeft, TriangleAlert } from "lucide-react";
import { useEffect, useRef, useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { FailureGroup } from "../api/types.gen";
import { moment, recurring, sentence } from "../format";
import { ChangeActions, Differences, useChanged } from "../overview/Changed";
import { CommandButton } from "../shell/CommandButton";
import { useShell } from "../shell/context";
import { openSession, usePlace } from "../shell/place";
import { Clause } from "../ui/Clause";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { Remedy } from "./Remedy";

const kinds: Record<string, string> = { start: "Failed to start", call: "Failed call", problem: "Error" };

/** What has gone wrong lately, across all servers. */
export function Failures() {
  const groups = useRoute("failures", {}, { needed: true }).data?.groups;
  const [all, setAll] = useState(false);
  const dismissed = groups?.filter((group) => group.dismissed).length ?? 0;
  const shown = groups?.filter((group) => all || !group.dismissed);
  return (
    <section className="session" aria-label="Failures">
      <div className="session-head">
        <CommandButton id="sidebar" className="button quiet" icon={<PanelLeft />} />
        <h2>Failures</h2>
        <p className="muted">All servers, the last 7 days, grouped by cause</p>
        <span className="push" />
        {dismissed > 0 && (
          <button type="button" className="button quiet" onClick={() => setAll(!all)}>
            {all ? "Hide" : "Show"} {dismissed} dismissed
          </button>
        )}
        <CommandButton id="paste">Explain a log…</CommandButton>
      </div>
      {shown?.length === 0 ? (
        <Empty title={dismissed > 0 ? "Nothing new has failed" : "Nothing has failed lately"}>
          Failed starts, failed calls, protocol errors and changed definitions gather here.
        </Empty>
      ) : (
        <Page className="findings">
          {shown?.map((group) => (
            <Card key={group.key} group={group} />
          ))}
        </Page>
      )}
    </section>
  );
}

function Card({ group }: { group: FailureGroup }) {
  const card = useRef<HTMLElement>(null);
  const sought = usePlace("failure") === group.key;
  useEffect(() => {
    if (sought) card.current?.scrollIntoView({ block: "nearest" });
  }, [sought]);
  return (
    <article
      ref={card}
      className="card"
      aria-current={sought}
      aria-label={`${group.server} ${group.tool || group.rule}`}
    >
      {group.entry ? <Changed group={group} /> : <Failed group={group} />}
    </article>
  );
}

function Changed({ group }: { group: FailureGroup }) {
  const { userHome } = useShell().about;
  const changed = useChanged(group.entry);
  return (
    <>
      <div className="actions">
        <p className="verdict tone-warn">
          <TriangleAlert /> Changed definitions
        </p>
        <h3 className="clip">{group.server}</h3>
        <p className="muted clip">{changed?.label.replaceAll(userHome, "~")}</p>
      </div>
      {changed && (
        <>
          <Differences changed={changed} />
          <div className="actions">
            <ChangeActions entry={group.entry} changed={changed} />
          </div>
        </>
      )}
    </>
  );
}

function Failed({ group }: { group: FailureGroup }) {
  const { report } = useShell();
  const dismiss = () => call("dismissFailure", { keys: [group.key], dismissed: !group.dismissed }).catch(report);
  return (
    <>
      <div className="actions">
        <p className={`verdict ${group.cured ? "muted" : "tone-error"}`}>
          <CircleX /> {group.crashed ? "Crashed" : kinds[group.kind]}
        </p>
        <h3 className="clip">{[group.server, group.tool || group.rule].filter(Boolean).join(" › ")}</h3>
        {!group.when && <p className="muted clip">{group.clientName}</p>}
        <p className="muted number push" title={group.log}>
          {group.when || recurring(group.count, Date.parse(group.last))}
        </p>
        <button
          type="button"
          className="button small quiet"
          title={group.dismissed ? undefined : "Take it off the list until it happens again"}
          onClick={dismiss}
        >
          {group.dismissed ? "Restore" : "Dismiss"}
        </button>
      </div>
      <div className="actions with-remedy">
        <div className="grow">
          <p>{sentence(group.message)}</p>
          {group.fix && !group.cured && (
            <p className="muted">
              Fix: <Clause text={group.fix} />
            </p>
          )}
          {group.cured && (
            <p className="verdict tone-ok">
              <CircleCheck /> Fixed: it worked again in a later session, {moment(Date.parse(group.cured))}.
            </p>
          )}
        </div>
        {!group.cured && <Remedy remedy={group.remedy} session={group.session} tool={group.tool} />}
        <button type="button" className="button small" onClick={() => openSession(group.session, group.row)}>
          {group.row >= 0 ? "Show the call" : `Open the ${group.log ? "log" : "session"}`}
        </button>
      </div>
    </>
  );
}
