import "./sessions.css";
import { useState } from "react";
import { useRoute } from "../api/hooks";
import { useShell } from "../shell/context";
import { Empty } from "../ui/Empty";
import { Pane } from "../ui/Pane";
import { Session } from "./Session";
import { Sidebar } from "./Sidebar";

const pageOfSessions = 100;

export function SessionsScreen() {
  const { pinned, openSession, show, runDemo } = useShell();
  const [limit, setLimit] = useState(pageOfSessions);
  const { data: list } = useRoute("sessions", { limit });
  if (!list) return null;
  const path = pinned ?? list.newest;
  if (!path) {
    const actions = (
      <>
        <button type="button" className="button primary" onClick={runDemo}>
          Run the demo
        </button>
        <button type="button" className="button" onClick={() => show("Servers")}>
          Choose a server to record
        </button>
      </>
    );
    return (
      <Empty title="Nothing has been recorded yet" actions={actions}>
        A session appears here as soon as a client starts a recorded server. The demo records a built-in one, and needs
        nothing installed.
      </Empty>
    );
  }
  return (
    <div className="sessions">
      <Pane name="sidebar" edge="right" initial={220} min={160} max={420}>
        <Sidebar
          list={list}
          current={path}
          onOpen={(chosen) => openSession(chosen === list.newest ? null : chosen)}
          onMore={() => setLimit(limit + pageOfSessions)}
        />
      </Pane>
      <Session key={path} path={path} />
    </div>
  );
}
