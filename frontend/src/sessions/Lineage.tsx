import { RotateCw } from "lucide-react";
import { useEffect, useEffectEvent, useRef } from "react";
import { useRoute } from "../api/hooks";
import { RestartButton, RestartOutcome, useRestartAttempt } from "../servers/Restart";
import { adjust, compare, openSession, usePlace } from "../shell/place";
import { Notice } from "../ui/Notice";

export function RestartSession({ session }: { session: string }) {
  const lineage = useRoute("lineage", { session }).data;
  if (!lineage?.running) return null;
  return (
    <RestartButton of={{ session, proxy: lineage.proxy }} className="button quiet" label="Restart">
      <RotateCw /> <span className="wide-only">Restart</span>
    </RestartButton>
  );
}

/** Says how a session is linked to others by restarts, and follows on to the next. */
export function Lineage({ session, live }: { session: string; live: boolean }) {
  const lineage = useRoute("lineage", { session }).data;
  const [merged, tab, filter, raw] = [usePlace("merged"), usePlace("tab"), usePlace("filter"), usePlace("raw")];
  const selection = usePlace("selection");
  const of = { session, proxy: lineage?.proxy ?? "" };
  const asked = useRestartAttempt(of)?.busy;
  const latest = lineage?.latest;

  // Someone who is reading a call, or has a dialog open, stays unless they asked for the restart.
  const wasNewest = useRef(false);
  const hasAsked = useRef(false);
  const follow = useEffectEvent((next: string) => {
    const occupied = selection || document.querySelector("[role=dialog]");
    if (hasAsked.current || !occupied) adjust({ session: next, merged, tab, filter, raw });
  });
  useEffect(() => {
    hasAsked.current ||= Boolean(asked);
    if (latest && wasNewest.current) follow(latest);
    wasNewest.current = latest === "";
  }, [latest, asked]);

  if (!lineage) return null;
  const button = (text: string, act: () => void) => (
    <button type="button" className="link" onClick={act}>
      {text}
    </button>
  );
  return (
    <>
      {latest ? (
        <Notice tone="info" banner actions={button("Open the newest", () => openSession(latest))}>
          The server was restarted, and continues in a newer session.
        </Notice>
      ) : (
        <RestartOutcome of={of} banner newest={session} overtaken={!live} unbuilt={lineage.unbuilt} />
      )}
      {lineage.cause && !merged && (
        <p className="session-scope muted lineage">
          Restarted {lineage.cause}.
          {lineage.previous && button("Open the session before", () => openSession(lineage.previous))}
          {lineage.previous && button("Compare with it", () => compare({ before: lineage.previous, after: session }))}
        </p>
      )}
    </>
  );
}
