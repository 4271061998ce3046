import { ArrowDownToLine } from "lucide-react";
import { useState } from "react";
import { useRoute } from "../api/hooks";
import type { LaunchFailure } from "../api/types.gen";
import { count, sentence } from "../format";
import { useShell } from "../shell/context";
import { FooterItem } from "../shell/Footer";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { Pane } from "../ui/Pane";
import { Tabs } from "../ui/Tabs";
import { CallList } from "./CallList";
import { Detail } from "./Detail";
import { Launch } from "./Launch";

const tabs = ["Calls", "Launch"] as const;

export function Session({ path }: { path: string }) {
  const { openSession } = useShell();
  const { data: info, error } = useRoute("session", { session: path });
  const [following, follow] = useState(true);
  const [chosen, setChosen] = useState<number | null>(null);
  const [tab, setTab] = useState<(typeof tabs)[number]>("Calls");
  if (error) return <Empty title="This session cannot be shown">{sentence(error.message)}</Empty>;
  if (!info) return null;

  const selected = chosen ?? info.telling;
  const choose = (index: number) => {
    setChosen(index);
    openSession(path); // a newer session must not take this one away from its reader
  };
  return (
    <>
      <section className="session" aria-label="Session">
        <div className="session-head">
          <h2 className="clip">{info.name}</h2>
          <span className="muted clip">{info.client}</span>
          {info.live && (
            <span className="server-state tone-ok">
              <span className="dot live" /> Live
            </span>
          )}
          <button
            type="button"
            className="button quiet push"
            aria-pressed={following}
            onClick={() => follow(!following)}
          >
            <ArrowDownToLine /> Follow
          </button>
        </div>
        <div className="session-tabs">
          <Tabs label="Views of the session" names={tabs} current={tab} onChange={setTab} />
        </div>
        {info.failure && tab === "Calls" && <Failure failure={info.failure} />}
        {info.notices.map((notice) => (
          <Notice key={notice} tone="warn" banner>
            {sentence(notice)}
          </Notice>
        ))}
        {tab === "Launch" ? (
          <Launch session={path} />
        ) : info.rows > 0 ? (
          <CallList session={path} selected={selected} onSelect={choose} following={following} follow={follow} />
        ) : (
          <Empty title={info.live ? "Waiting for the first call" : "No calls were made"} />
        )}
        <FooterItem>{count(info.rows, "row") + (info.loading ? " so far" : "")}</FooterItem>
        <FooterItem>{info.metadata ? "Payloads off" : "Payloads on, redacted"}</FooterItem>
      </section>
      {selected >= 0 && tab === "Calls" && (
        <Pane name="detail" edge="left" initial={420} min={280} max={900}>
          <Detail session={path} index={selected} />
        </Pane>
      )}
    </>
  );
}

function Failure({ failure }: { failure: LaunchFailure }) {
  const { show } = useShell();
  const toFix = (
    <button type="button" className="button small" onClick={() => show("Servers")}>
      Find a fix
    </button>
  );
  return (
    <Notice tone="error" banner actions={toFix}>
      <p>
        <strong>{sentence(failure.message)}</strong>
      </p>
      <dl className="facts">
        <dt>Command</dt>
        <dd className="mono">{failure.command}</dd>
        <dt>Folder</dt>
        <dd className="mono">{failure.folder}</dd>
        <dt>PATH</dt>
        <dd className="mono">{failure.path}</dd>
        {failure.stderr.length > 0 && (
          <>
            <dt>Last stderr</dt>
            <dd>
              <pre>{failure.stderr.join("\n")}</pre>
            </dd>
          </>
        )}
      </dl>
    </Notice>
  );
}
