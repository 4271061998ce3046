import { CircleX, Drama } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../api/client";
import { useAction, useRoute } from "../api/hooks";
import type { ClientGroup, ServerRow } from "../api/types.gen";
import { sentence, shortPath } from "../format";
import { ChangedNotice } from "../overview/Changed";
import { MockDialog } from "../sessions/MockDialog";
import { useShell } from "../shell/context";
import { openSession, usePlace } from "../shell/place";
import { openTry } from "../try/wish";
import { Cancel, Dialog } from "../ui/Dialog";
import { Diff } from "../ui/Diff";
import { Menu } from "../ui/Menu";
import { Notice } from "../ui/Notice";
import { Switch } from "../ui/Switch";
import { CopyDialog } from "./CopyDialog";
import { Diagnosis } from "./Diagnosis";
import { LoggedFailure } from "./LoggedFailure";
import { RestartButton, RestartNow, RestartOutcome, useRestartAttempt } from "./Restart";
import { SignIn } from "./SignIn";
import { SwitchDialog } from "./SwitchDialog";
import { UpkeepDialog } from "./UpkeepDialog";
import { useManage } from "./useManage";

export function Server({ server, client }: { server: ServerRow; client: ClientGroup }) {
  const { about, report } = useShell();
  const attempt = useRestartAttempt({ key: server.key });
  const restarting = attempt?.busy || attempt?.results?.some(({ token }) => token);
  const soughtServer = usePlace("server");
  const { key, name } = server;
  const diagnoses = useRoute("diagnoses", {});
  const diagnosis = diagnoses.data?.byServer[key];
  const item = useRef<HTMLLIElement>(null);
  // The diagnoses move the rows, so they are waited for.
  const sought = soughtServer === key && !diagnoses.isPending;
  useEffect(() => {
    if (sought) item.current?.scrollIntoView({ block: "center" });
  }, [sought]);
  const manage = useManage(server);
  const check = useAction("check");
  const plan = useAction("plan");
  const record = useAction("record");
  const undo = useAction("undo");
  const signIn = useAction("signIn");
  const mock = useAction("mock");
  const unmock = useAction("unmock");
  const login = useRoute("signIns", server.remote ? {} : null).data?.byServer[key];
  const expired = login?.state === "expired";
  const signedIn = login?.state === "signed-in";
  const [viewing, setViewing] = useState(false);
  const [copying, setCopying] = useState(false);
  const [upkeeping, setUpkeeping] = useState(false);
  const [asking, setAsking] = useState(false);
  const [mocking, setMocking] = useState("");
  const failed = [record, plan, undo, check, signIn, mock, unmock].find((action) => action.error);
  const receipt = [record, signIn].find((action) => action.data?.text);

  // An error is about an attempt that a later check has overtaken.
  const checking = Boolean(diagnosis?.doing);
  const forget = useEffectEvent(() => failed?.reset());
  useEffect(() => void (checking && forget()), [checking]);

  const explained = diagnosis?.status === "fixed" || (server.state === "failed" && diagnosis?.ending);

  // The row says so itself, and mends it.
  const lacksProxy = server.mendable && server.state === "failed";

  const order = (on: boolean) => ({ key, on, agreed: false, lasting: false });
  const toggle = (on: boolean) => {
    failed?.reset();
    receipt?.reset();
    if (on && !server.careful) return record.mutate(order(on));
    // Only the plan knows whether the proxy had rescued the server's launch.
    plan.mutate(order(on), {
      onSuccess({ lasting }) {
        if (server.careful || lasting) return;
        plan.reset();
        record.mutate(order(on));
      },
    });
  };
  const setSignIn = (on: boolean, agreed = false) => {
    failed?.reset();
    receipt?.reset();
    const mustAsk = on && !agreed && server.consent !== "";
    setAsking(mustAsk);
    if (!mustAsk) signIn.mutate({ ...order(on), agreed });
  };
  // A shared file's change is warned of first.
  const startMock = () => {
    failed?.reset();
    unmock.reset();
    if (server.scope === "project") setMocking(server.session);
    else mock.mutate({ key, session: "", timing: false });
  };
  const viewChange = server.change && (
    <button type="button" className="button small" onClick={() => setViewing(true)}>
      View change
    </button>
  );
  const changeActions = server.change && (
    <>
      {viewChange}
      <button type="button" className="button small" disabled={undo.isPending} onClick={() => undo.mutate({ key })}>
        Undo
      </button>
    </>
  );
  const wrapAgain = (
    <button type="button" className="button small" onClick={() => record.mutate(order(true))}>
      Wrap it again
    </button>
  );
  return (
    <li className="server" aria-label={name} ref={item}>
      <div className="server-line">
        <Switch
          label={`Record ${name}`}
          on={server.wrapped}
          busy={record.isPending || plan.isPending}
          disabled={!server.wrapped && server.refusal !== ""}
          onChange={toggle}
        />
        <div className="server-name">
          <h3 className="clip" title={name}>
            {name}
          </h3>
          {server.scope !== "user" && (
            <span className="tag" title={shortPath(server.project, about.userHome)}>
              {server.scope === "local" ? `only in ${server.project.split(/[\\/]/).pop()}` : "project"}
            </span>
          )}
          {server.standing && (
            <span className="tag" title={server.standing}>
              {server.standing.split(" ")[0]}
            </span>
          )}
          {server.keepAlive && <span className="tag">keep alive</span>}
          {server.watched.length > 0 && (
            <span className="tag" title={server.watched.join("\n")}>
              watch
            </span>
          )}
          {signedIn && <span className="tag">signed in</span>}
          {server.readOnly && (
            <span className="tag" title="Its client manages it">
              extension
            </span>
          )}
        </div>
        <div className="actions server-target">
          <span className="mono muted clip from-end" title={server.target}>
            <bdi>{server.target}</bdi>
          </span>
          {!server.mocked && diagnosis?.status !== "fixed" && changeActions}
        </div>
        <State server={server} />
        <div className="actions server-actions">
          <button
            type="button"
            className="link"
            aria-label={`Test ${server.remote ? "connection" : "launch"} of ${name}`}
            disabled={Boolean(diagnosis?.doing) || server.parked}
            onClick={() => check.mutate({ key, fix: false })}
          >
            {server.remote ? "Test" : "Test launch"}
          </button>
          <button
            type="button"
            className="link"
            aria-label={`Try ${name}`}
            disabled={server.parked}
            onClick={() => openTry({ key })}
          >
            Try
          </button>
          {login?.state === "none" && !server.session && (
            <button
              type="button"
              className="link"
              aria-label={`Sign in to ${name}`}
              disabled={signIn.isPending || record.isPending}
              onClick={() => setSignIn(true)}
            >
              Sign in
            </button>
          )}
          {server.session && (
            <button
              type="button"
              className="link"
              aria-label={`Open ${name}`}
              onClick={() => openSession(server.session)}
            >
              Open
            </button>
          )}
          {server.running && (
            <RestartButton of={{ key }} className="link" label={`Restart ${name}`}>
              Restart
            </RestartButton>
          )}
          <span className="push" />
          <Menu
            label={`More for ${name}`}
            groups={[
              manage.items,
              [
                { title: "Copy to another client…", disabled: server.parked, act: () => setCopying(true) },
                ...(server.wrapped && !server.mocked
                  ? [{ title: "Keep alive and watch…", act: () => setUpkeeping(true) }]
                  : []),
                ...(server.session && !server.mocked ? [{ title: "Mock from its last session", act: startMock }] : []),
                ...(login ? [{ title: signedIn ? "Sign out" : "Sign in", act: () => setSignIn(!signedIn) }] : []),
              ],
            ]}
          />
        </div>
      </div>

      <div className="server-notes">
        {manage.notices}
        {failed?.error && (
          <Notice tone="error" onDismiss={failed.reset}>
            {sentence(failed.error.message)}
          </Notice>
        )}
        {server.remote && (record.isPending || signIn.isPending) && !login?.address && (
          <Notice
            tone="busy"
            actions={
              <button
                type="button"
                className="button small"
                onClick={() => call("cancelSignIn", { key }).catch(report)}
              >
                Cancel
              </button>
            }
          >
            <p role="status">Connecting to {server.target}…</p>
          </Notice>
        )}
        {login && <SignIn server={server} login={login} onSignIn={() => setSignIn(true)} />}
        {receipt?.data && !expired && (
          <Notice tone="ok" onDismiss={receipt.reset}>
            {sentence(receipt.data.text)}
          </Notice>
        )}
        <ChangedNotice entry={key} />
        {server.standing.startsWith("shadowed") && <p className="muted">{sentence(server.standing)}</p>}
        {server.caution && !(server.wrapped && diagnosis?.problems.length) && (
          <p className={server.wrapped ? "tone-warn" : "muted"}>{server.caution}</p>
        )}
        {server.logged && <LoggedFailure failure={server.logged} explained={diagnosis?.ending !== ""} />}
        {diagnosis && !(expired && diagnosis.status === "ok") && !(lacksProxy && diagnosis.status === "unchecked") && (
          <Diagnosis server={server} diagnosis={diagnosis} changeActions={changeActions} />
        )}
        <RestartOutcome
          of={{ key }}
          newest={server.session}
          overtaken={server.stale || server.state !== "recording"}
          unbuilt={server.unbuilt}
        />
        {server.stale && !restarting && diagnosis?.status !== "fixed" && (
          <Notice tone="info" actions={<RestartNow server={server} />}>
            {server.state === "recording"
              ? "The server was started before the last change to its entry."
              : `${client.name} is still connected, so restarting the server is enough.`}
          </Notice>
        )}
        {server.mocked && (
          <Notice
            tone="warn"
            actions={
              <>
                {viewChange}
                <button
                  type="button"
                  className="button small"
                  aria-label={`Put back ${name}`}
                  disabled={unmock.isPending}
                  onClick={() => unmock.mutate({ key })}
                >
                  Put back
                </button>
              </>
            }
          >
            A recording answers in place of this server. {server.next && sentence(server.next)}
          </Notice>
        )}
        {unmock.isSuccess && !server.mocked && (
          <Notice tone="ok" onDismiss={unmock.reset}>
            {server.reload} to use the real server.
          </Notice>
        )}
        {!explained && !server.mocked && server.next && !server.restart && (
          <Notice tone={server.state === "failed" ? "error" : "info"} actions={server.mendable && wrapAgain}>
            {sentence(server.next)}
          </Notice>
        )}
      </div>

      {manage.dialogs}
      {mocking && <MockDialog session={mocking} onClose={() => setMocking("")} />}
      {upkeeping && <UpkeepDialog server={server} onClose={() => setUpkeeping(false)} />}
      {copying && <CopyDialog server={server} onClose={() => setCopying(false)} />}
      {viewing && server.change && (
        <Dialog title={`The change to ${name}`} onClose={() => setViewing(false)}>
          <Diff text={server.change.diff} />
          {server.change.backup && (
            <p className="muted">
              The file as it was is saved at <code>{shortPath(server.change.backup, about.userHome)}</code>
            </p>
          )}
        </Dialog>
      )}
      {asking && (
        <Dialog
          title={`Sign in to ${name}?`}
          shape="narrow"
          onClose={() => setAsking(false)}
          actions={
            <>
              <Cancel />
              <button type="button" className="button primary" onClick={() => setSignIn(true, true)}>
                Connect
              </button>
            </>
          }
        >
          <Notice tone="warn">{server.consent}</Notice>
        </Dialog>
      )}
      {plan.data?.diff && (server.careful || plan.data.lasting) && (
        <SwitchDialog
          title={`${server.wrapped ? "Stop recording" : "Record"} ${name} in ${client.name}?`}
          change={plan.data}
          onClose={plan.reset}
          onAgree={(lasting) => record.mutate({ key, on: !server.wrapped, agreed: true, lasting })}
        />
      )}
    </li>
  );
}

function State({ server }: { server: ServerRow }) {
  if (server.mocked) {
    return (
      <span className="server-state tone-warn">
        <Drama /> Mocked
      </span>
    );
  }
  switch (server.state) {
    case "recording":
      return (
        <span className="server-state tone-ok">
          <span className="dot live" /> Recording
        </span>
      );
    case "failed":
      return (
        <span className="server-state tone-error">
          <CircleX /> Failed
        </span>
      );
    case "waiting":
    case "idle":
    case "unknown":
      return (
        <span className="server-state muted">
          <span className="dot" /> {{ idle: "Not running", waiting: "Waiting", unknown: "Unknown" }[server.state]}
        </span>
      );
    case "off":
      return (
        <span className="server-state muted" title={server.refusal && sentence(server.refusal)}>
          {server.remote ? "Remote" : "Not recorded"}
        </span>
      );
  }
}
