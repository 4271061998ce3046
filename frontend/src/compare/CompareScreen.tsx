import { Clause } from "../ui/Clause";
import "./compare.css";
import { ArrowLeftRight, ChevronDown, ChevronUp, RefreshCw, X } from "lucide-react";
import { useEffect, useState } from "react";
import { useRoute } from "../api/hooks";
import type { CompareQuery, CompareSummary, DiffMode, SessionItem } from "../api/types.gen";
import { count, sentence } from "../format";
import { Report } from "../sessions/ReplayParts";
import { CommandButton } from "../shell/CommandButton";
import { useKept, useRemembered, useShell } from "../shell/context";
import { adjust, compare, type Pair, usePlace } from "../shell/place";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { SessionPicker } from "../ui/SessionPicker";
import { Aligned } from "./Aligned";

const modes: [DiffMode, string, string][] = [
  ["structural", "Structural", "Keys, types and shapes, not values"],
  ["semantic", "Semantic", "Values, except clock times and ids that are new in each run"],
  ["strict", "Strict", "Everything but request ids and the order of keys"],
];

/** The open session or else the newest that is over, after the real one before it of the same entry. */
function likelyPair(sessions: SessionItem[], open: string | null): Pair {
  const after = sessions.find(({ path }) => path === open) ?? sessions.find(({ live }) => !live) ?? sessions[0];
  const before = sessions.find(
    ({ group, origin, started }) => group === after?.group && !origin && started < after.started,
  );
  return { before: before?.path ?? "", after: after?.path ?? "" };
}

export function CompareScreen() {
  const { copy } = useShell();
  const sessions = useRoute("sessions", { search: "", limit: 300 }).data?.sessions ?? [];
  const likely = likelyPair(sessions, usePlace("session"));
  const kept = usePlace("pair");
  const pair = kept ?? likely;
  // Once there is a pair it stays put, whatever starts.
  useEffect(() => void (!kept && likely.before && adjust({ pair: { ...likely, likely: true } })));
  const { before, after } = pair;
  const [mode, setMode] = useKept<DiffMode>("compare mode", "semantic");
  const [ignoredText, setIgnored] = useRemembered("ignored paths", "");
  const ignore = ignoredText.split("\n").filter(Boolean);
  const [run, setRun] = useState(Date.now);
  // A side that is still being recorded is compared again when it ends.
  const live = sessions.filter(({ path, live }) => live && (path === before || path === after)).length;
  const query: CompareQuery | null = before && after ? { before, after, mode, ignore, run: run - live } : null;
  const { data: result, error, isPlaceholderData } = useRoute("compare", query, { ticking: ({ running }) => running });
  const ready = result && !result.running && !isPlaceholderData;

  return (
    <>
      <div className="toolbar screen-bar">
        <SessionPicker label="Before" value={before} onChange={(path) => compare({ before: path, after })} />
        <button
          type="button"
          className="button quiet"
          aria-label="Swap the sessions"
          title="Swap"
          onClick={() => compare({ before: after, after: before })}
        >
          <ArrowLeftRight />
        </button>
        <SessionPicker label="After" value={after} onChange={(path) => compare({ before, after: path })} />
        <fieldset className="chips push" aria-label="Mode">
          {modes.map(([value, name, about]) => (
            <button
              type="button"
              key={value}
              className="button quiet"
              title={about}
              aria-pressed={mode === value}
              onClick={() => setMode(value)}
            >
              {name}
            </button>
          ))}
        </fieldset>
        <button
          type="button"
          className="button quiet"
          aria-label="Compare again"
          title="Compare again, as the sessions are now"
          onClick={() => setRun(Date.now())}
        >
          <RefreshCw />
        </button>
      </div>
      {!query && (
        <Empty title="Choose two sessions">
          Calls are matched by their name and arguments, and clock times and fresh ids are ignored, so only real changes
          show. To compare a file, open it first.
        </Empty>
      )}
      {error && <Empty title="These cannot be compared">{sentence(error.message)}</Empty>}
      {query && result?.running && <Empty title={`Comparing: ${result.share}% read`} />}
      {query && ready && (
        <>
          {pair.sinceGood && (
            <Notice tone={result.cause.found ? "warn" : "info"} banner>
              <strong>
                <Clause text={result.cause.text} />
              </strong>
              {result.cause.stderr.length > 0 && <pre>{result.cause.stderr.join("\n")}</pre>}
            </Notice>
          )}
          {live > 0 && (
            <Notice tone="info" banner>
              A session is still being recorded. This is the comparison so far. It is updated when the session ends.
            </Notice>
          )}
          <Report report={result.replay} banner />
          {result.notes.map((note) => (
            <Notice key={note} tone="info" banner>
              {note}
            </Notice>
          ))}
          <div className="toolbar screen-bar wrapping compare-summary">
            <Verdict result={result} />
            {ignore.map((pattern) => (
              <button
                type="button"
                key={pattern}
                className="button small"
                aria-label={`Stop ignoring ${pattern}`}
                title={`Stop ignoring ${pattern}`}
                onClick={() => setIgnored(ignore.filter((other) => other !== pattern).join("\n"))}
              >
                <code className="clip">{pattern}</code> <X />
              </button>
            ))}
            <div className="actions push">
              <button type="button" className="link" onClick={() => copy(result.command)}>
                Copy CLI command
              </button>
              <CommandButton id="previousProblem" className="button quiet" icon={<ChevronUp />} />
              <CommandButton id="nextProblem" className="button quiet" icon={<ChevronDown />} />
            </div>
          </div>
          <Aligned
            key={JSON.stringify(query)}
            query={query}
            onIgnore={(pattern) => setIgnored([...ignore, pattern].join("\n"))}
          />
        </>
      )}
    </>
  );
}

function Verdict({ result: { different, verdict, summary } }: { result: CompareSummary }) {
  const { added, removed, changed, unchanged, ignored, notCompared } = summary;
  const counts = Object.entries({ added, removed, changed, unchanged }).map(
    ([word, n]) => `${n.toLocaleString("en")} ${word}`,
  );
  return (
    <p role="status">
      <strong className={different ? "" : "tone-ok"}>{verdict}</strong>{" "}
      <span className="muted">
        Calls: {counts.join(", ")}.{ignored > 0 && ` ${count(ignored, "field")} ignored.`}
        {notCompared > 0 && ` ${count(notCompared, "field")} not compared.`}
      </span>
    </p>
  );
}
