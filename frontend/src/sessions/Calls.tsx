import "./calls.css";
import { ArrowDownToLine, Braces } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { Item, Mode, SessionInfo, Subject, ViewQuery } from "../api/types.gen";
import { count } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import { useShell } from "../shell/context";
import { FooterItem } from "../shell/Footer";
import { Empty } from "../ui/Empty";
import { Pane } from "../ui/Pane";
import { useRows } from "../ui/useRows";
import type { Sending } from "./CallDialog";
import { CallList } from "./CallList";
import { Detail } from "./Detail";
import { FilterBox } from "./FilterBox";
import { hasTerm, toggleTerm } from "./terms";

const chips = { Errors: "is:error", Slow: "is:slow", Blocked: "is:blocked" };
const isChip = (word: string) => Object.values(chips).includes(word);
const nouns: Record<Mode, string> = { calls: "call", messages: "message", stderr: "line" };

interface Props {
  subject: Subject;
  info: SessionInfo;
  /** Lists the lines of stderr, and not the calls. */
  stderr: boolean;
  filter: string;
  onFilter(filter: string): void;
  onStderr(): void;
  onSend(sending: Sending): void;
}

/** The filter, the list and the detail of what is selected in it. */
export function Calls({ subject, info, stderr, filter, onFilter, onStderr, onSend }: Props) {
  const { openSession, report, sought } = useShell();
  const [raw, setRaw] = useState(false);
  const [chosen, setChosen] = useState<Item | null>(null);
  const query: ViewQuery = { ...subject, filter, mode: stderr ? "stderr" : raw ? "messages" : "calls" };

  const { mode } = query;

  // While the list does not follow, this is how long it was when it stopped.
  const [leftAt, setLeftAt] = useState<{ mode: Mode; total: number } | null>(null);
  const following = leftAt === null;
  const list = useRows("rows", query, following, (on) => follow(on));
  const follow = (on: boolean): void => setLeftAt(on ? null : (leftAt ?? { mode, total: list.total }));
  if (leftAt && leftAt.mode !== mode && list.current) setLeftAt({ mode: mode, total: list.total });
  const [filtered, setFiltered] = useState(filter);
  if (filtered !== filter) {
    setFiltered(filter);
    setLeftAt(null);
    setChosen(null);
  }

  const { page } = list;
  const narrowed = page !== undefined && page.total < page.of;
  const fallback = narrowed || mode !== "calls" ? page?.rows.at(-1)?.item : info.telling;
  const selected = chosen ?? (stderr ? null : fallback) ?? null;
  const choose = (item: Item) => {
    latest.current = item;
    setChosen(item);
    openSession(subject.session); // a newer session must not take this one away from its reader
  };

  // Moves wait for each other, so that a held key loses none.
  const latest = useRef(selected);
  latest.current = selected;
  const moving = useRef(Promise.resolve());
  const move =
    (by: number, problems = false, to = query, start?: Item) =>
    () => {
      moving.current = moving.current
        .then(async () => {
          const { item, place } = await call("move", { ...to, from: start ?? latest.current, by, problems });
          if (!item) return;
          choose(item);
          follow(false);
          list.reveal(place);
        })
        .catch(report);
    };
  const seek = useEffectEvent((item: Item) => move(0, false, query, item)());
  useEffect(() => {
    if (sought?.session === subject.session && !stderr) seek(sought);
  }, [sought, subject.session, stderr]);

  const focusList = () => list.scroller.current?.focus();
  const far = 2 ** 30;
  useCommands({
    down: move(1),
    up: move(-1),
    pageDown: move(list.visible - 1),
    pageUp: move(1 - list.visible),
    first: move(-far),
    last: move(far),
    nextProblem: move(1, true),
    previousProblem: move(-1, true),
    back: focusList,
    follow() {
      follow(!following);
      if (!following) setChosen(null);
    },
    raw: stderr
      ? undefined
      : () => {
          setRaw(!raw);
          if (chosen) move(0, false, { ...query, mode: raw ? "calls" : "messages" })();
          else follow(true);
        },
  });

  const noun = nouns[mode];
  const fresh = leftAt?.mode === mode ? list.total - leftAt.total : 0;
  const tallies = { Errors: info.stats.errors, Slow: info.stats.slow, Blocked: info.stats.blocked };
  const searching = page !== undefined && page.seen < page.of && filter.trim() !== "";
  return (
    <div className="calls-and-detail">
      <div className="calls-pane">
        <div className="toolbar">
          <FilterBox query={query} fault={page?.fault ?? ""} onFilter={onFilter} onDone={focusList} />
          {!stderr && (
            <fieldset className="chips" aria-label="Quick filters">
              {Object.entries({ All: "", ...chips }).map(([name, term]) => (
                <button
                  type="button"
                  key={name}
                  className="button quiet"
                  aria-pressed={
                    term ? hasTerm(filter, term) : !Object.values(chips).some((chip) => hasTerm(filter, chip))
                  }
                  onClick={() => onFilter(toggleTerm(filter, term, isChip))}
                >
                  {name} <Tally of={tallies[name as keyof typeof tallies]} />
                </button>
              ))}
            </fieldset>
          )}
          {!stderr && <CommandButton id="raw" className="button quiet" icon={<Braces />} pressed={raw} />}
          <CommandButton id="follow" className="button quiet" icon={<ArrowDownToLine />} pressed={following} />
        </div>
        <CallList list={list} mode={mode} merged={subject.merged} selected={selected} onSelect={choose} />
        {page?.total === 0 && (
          <div className="calls-empty">
            {page.of === 0 ? (
              <Empty title={whyEmpty(info, stderr)} />
            ) : (
              <NoMatch
                query={query}
                title={searching ? "Searching…" : `0 of ${count(page.of, noun)}`}
                onClear={() => onFilter("")}
                onStderr={onStderr}
              />
            )}
          </div>
        )}
        {fresh > 0 && (
          <CommandButton id="follow" className="button primary fresh" icon={<ArrowDownToLine />}>
            {fresh.toLocaleString("en")} new · Follow
          </CommandButton>
        )}
        {page && (
          <FooterItem>
            {page.total.toLocaleString("en")} of {count(page.of, mode === "calls" ? "row" : noun)}
            {searching && `, searching: ${Math.floor((100 * page.seen) / page.of)}%`}
          </FooterItem>
        )}
      </div>
      {(selected || narrowed) && (
        <Pane name="detail" edge="left" initial={420} min={280} max={900}>
          {selected && <Detail item={selected} onSend={onSend} />}
        </Pane>
      )}
    </div>
  );
}

function whyEmpty(info: SessionInfo, stderr: boolean): string {
  if (stderr) return info.noStderr ? "Stderr was not captured" : "The server has written nothing on stderr";
  return info.live ? "Waiting for the first call" : "No calls were made";
}

function Tally({ of }: { of?: number }) {
  return of ? <span className="badge">{of.toLocaleString("en")}</span> : null;
}

function NoMatch({
  query,
  title,
  onClear,
  onStderr,
}: {
  query: ViewQuery;
  title: string;
  onClear(): void;
  onStderr(): void;
}) {
  // Stderr that no call was running for belongs to no row.
  const lines = useRoute("rows", query.mode === "calls" ? { ...query, mode: "stderr", from: 0, count: 0 } : null).data;
  const actions = (
    <>
      <button type="button" className="button" onClick={onClear}>
        Clear filter
      </button>
      {lines && lines.total > 0 && !query.filter.includes(":") && (
        <button type="button" className="button" onClick={onStderr}>
          Show {count(lines.total, "matching line")} of stderr
        </button>
      )}
    </>
  );
  return <Empty title={title} actions={actions} />;
}
