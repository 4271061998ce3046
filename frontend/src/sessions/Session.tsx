import { FolderInput, History, Layers, PanelLeft } from "lucide-react";
import { useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import { SaveSnapshot } from "../checks/SaveSnapshot";
import { count, sentence } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import { useShell } from "../shell/context";
import { FooterItem } from "../shell/Footer";
import { Empty } from "../ui/Empty";
import { Menu } from "../ui/Menu";
import { Tabs } from "../ui/Tabs";
import { Banners } from "./Banners";
import { CallDialog, type Sending } from "./CallDialog";
import { Calls } from "./Calls";
import { ExportDialog } from "./ExportDialog";
import { Launch } from "./Launch";
import { MockDialog } from "./MockDialog";
import { Problems, ProblemsBadge } from "./Problems";
import { ReplayDialog } from "./ReplayDialog";
import { StatsBar } from "./StatsBar";
import { Tools } from "./Tools";
import { subjectOf, useCopyReplayCommand } from "./useReplay";

const tabs = ["Calls", "Problems", "Tools", "Stderr", "Launch"] as const;

const dialogs = { replay: ReplayDialog, mock: MockDialog, snapshot: SaveSnapshot, export: ExportDialog };

interface Props {
  path: string;
  merged: boolean;
  onMerge(merged: boolean): void;
}

export function Session({ path, merged, onMerge }: Props) {
  const { compare, confirm, copy, deleteSessions, openSession, report, sought } = useShell();
  const subject = { session: path, merged };
  const { data: info, error } = useRoute("session", subject);
  const [tab, setTab] = useState<(typeof tabs)[number]>("Calls");
  const [filter, setFilter] = useState("");
  const { data: problems } = useRoute("problems", { session: path });
  const worked = useRoute("trackRecord", { session: path }).data?.worked;
  const [answered, setAnswered] = useState(sought);
  if (sought !== answered) {
    setAnswered(sought);
    if (sought) {
      setTab("Calls");
      setFilter("");
    }
  }
  const [dialog, setDialog] = useState<keyof typeof dialogs | Sending | null>(null);
  const open = (which: typeof dialog) => {
    openSession(path); // the session that a replay records must not take this one, and its dialog, away
    setDialog(which);
  };
  const copyCommand = useCopyReplayCommand();
  const uses = {
    replay: () => open("replay"),
    copyReplay: () => copyCommand(subjectOf(path)),
    mock: () => open("mock"),
    snapshot: () => open("snapshot"),
    export: () => open("export"),
  };
  useCommands({ ...uses, merge: info?.client && !info.opened ? () => onMerge(!merged) : undefined });
  if (error) return <Empty title="This session cannot be shown">{sentence(error.message)}</Empty>;
  if (!info) return null;

  const add = () => call("importSession", { path }).then((added) => openSession(added.path), report);
  const pin = {
    title: info.pinned ? "Unpin" : "Pin, to keep it",
    act: () => call("pin", { session: path, pinned: !info.pinned }).catch(report),
  };
  const remove = info.opened
    ? { title: "Close this file", act: () => deleteSessions(path).catch(report) }
    : {
        title: "Delete this session…",
        disabled: info.live,
        act: () =>
          confirm({
            title: `Delete this session of ${info.name}?`,
            text: "Its recording is deleted for good.",
            verb: "Delete",
            act: () => deleteSessions(path),
          }),
      };
  const sinceGood = () =>
    call("lastGood", { session: path }).then(
      ({ session }) => compare({ before: session, after: path, sinceGood: true }),
      report,
    );
  const showCalls = (term: string) => {
    setFilter(term);
    setTab("Calls");
  };
  const Open = typeof dialog === "string" && dialogs[dialog];
  return (
    <section className="session" aria-label="Session">
      <div className="session-head">
        <CommandButton id="sidebar" className="button quiet" icon={<PanelLeft />} />
        <h2 className="clip">{merged ? `All of ${info.client}` : info.name}</h2>
        <p className="muted clip">{merged ? info.servers.join(", ") : info.client}</p>
        {info.origin && !merged && <span className="tag">{info.origin}</span>}
        {info.live && (
          <p className="server-state tone-ok">
            <span className="dot live" /> Live
          </p>
        )}
        <Tabs
          label="Views of the session"
          names={tabs}
          current={tab}
          badges={{
            Problems: <ProblemsBadge list={problems} />,
            Stderr: info.stderr > 0 && <span className="badge">{info.stderr.toLocaleString("en")}</span>,
          }}
          onChange={setTab}
        />
        <div className="actions push">
          {(info.failure || info.stats.errors > 0) && worked && !merged && (
            <button
              type="button"
              className="button small"
              title="Compare with this server's last good session"
              onClick={sinceGood}
            >
              <History /> What changed?
            </button>
          )}
          {info.opened && (
            <button type="button" className="button small" title="Keep a copy among your sessions" onClick={add}>
              <FolderInput /> Add to library
            </button>
          )}
          {info.client && !info.opened && (
            <CommandButton id="merge" className="button quiet" icon={<Layers />} pressed={merged}>
              <span className="wide-only">All servers</span>
            </CommandButton>
          )}
          <Menu
            label="More for this session"
            groups={[
              [
                { title: "Replay…", act: uses.replay },
                { title: "Mock…", act: uses.mock },
                { title: "Save snapshot…", act: uses.snapshot },
                { title: "Export…", act: uses.export },
              ],
              [
                { title: "Compare with…", act: () => compare({ before: "", after: path }) },
                { title: "Compare with its last good session", disabled: !worked, act: sinceGood },
              ],
              [
                { title: "Copy replay command", act: uses.copyReplay },
                { title: "Copy its id", act: () => copy(info.id) },
                { title: "Copy the file's path", act: () => copy(path) },
              ],
              [info.opened ? { title: "Add to library", act: add } : pin, remove],
            ]}
          />
        </div>
      </div>
      <Banners info={info} session={path} withFailure={tab === "Calls"} />
      {merged && tab !== "Calls" && tab !== "Stderr" && (
        <p className="session-scope muted">
          This is {info.name} alone, one of {count(info.servers.length, "server")}.
        </p>
      )}
      {tab === "Calls" && info.stats.calls > 0 && <StatsBar stats={info.stats} filter={filter} onFilter={setFilter} />}
      {(tab === "Calls" || tab === "Stderr") && (
        <Calls
          key={tab}
          subject={subject}
          info={info}
          stderr={tab === "Stderr"}
          filter={filter}
          onFilter={setFilter}
          onStderr={() => setTab("Stderr")}
          onSend={open}
        />
      )}
      {tab === "Problems" && problems && (
        <Problems list={problems} session={path} onCall={(row) => openSession(path, row)} />
      )}
      {tab === "Tools" && (
        <Tools
          session={path}
          onCalls={showCalls}
          onCall={(tool) => open({ subject: subjectOf(path, { tool, fresh: true }), title: tool })}
        />
      )}
      {tab === "Launch" && <Launch session={path} />}
      {Open && <Open session={path} filter={filter} onClose={() => setDialog(null)} />}
      {dialog && typeof dialog !== "string" && <CallDialog sending={dialog} onClose={() => setDialog(null)} />}
      <FooterItem>{info.metadata ? "Payloads off" : "Payloads on, redacted"}</FooterItem>
    </section>
  );
}
