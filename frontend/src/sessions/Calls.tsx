import "./calls.css";
import { ArrowDownToLine, Braces } from "lucide-react";
import { useRef } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { Mode, SessionInfo, Subject, ViewQuery } from "../api/types.gen";
import { count } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import { useShell } from "../shell/context";
import { FooterItem } from "../shell/Footer";
import { adjust, usePlace } from "../shell/place";
import { Empty } from "../ui/Empty";
import { Pane } from "../ui/Pane";
import { CallList } from "./CallList";
import { Detail } from "./Detail";
import { FilterBox } from "./FilterBox";
import { hasTerm, toggleTerm } from "./terms";
import { useSelection } from "./useSelection";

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
}

/** The filter, the list and the detail of what is selected in it. */
export function Calls({ subject, info, stderr, filter, onFilter, onStderr }: Props) {
  const { report } = useShell();
  const raw = usePlace("raw");
  const query: ViewQuery = { ...subject, filter, mode: stderr ? "stderr" : raw ? "messages" : "calls" };
  const { mode } = query;
  const { list, following, follow, fresh, chosen, choose } = useSelection(query, info.live);

  const { page } = list;
  const narrowed = page !== undefined && page.total < page.of;
  const fallback = narrowed || mode !== "calls" ? page?.rows.at(-1)?.item : info.telling;
  const selected = chosen ?? (stderr ? null : fallback) ?? null;

  // The hit that a search has shown is what the user was looking for, so it outlasts the search.
  const neverChose = usePlace("selection") === null;
  const search = (text: string) => {
    if (text === "" && narrowed && neverChose && !stderr && !filter.includes("is:")) choose(selected);
    onFilter(text);
  };

  // Moves wait for each other, so that a held key loses none.
  const latest = useRef(selected);
  latest.current = selected;
  const moving = useRef(Promise.resolve());
  const move =
    (by: number, problems = false) =>
    () => {
      moving.current = moving.current
        .then(async () => {
          const { item, place } = await call("move", { ...query, from: latest.current, by, problems });
          if (!item) return;
          latest.current = item;
          choose(item);
          list.reveal(place);
        })
        .catch(report);
    };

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
      if (!following) choose(null);
      follow(!following);
    },
    raw: stderr ? undefined : () => adjust({ session: subject.session, raw: !raw }),
  });

  const noun = nouns[mode];
  const tallies = { Errors: info.stats.errors, Slow: info.stats.slow, Blocked: info.stats.blocked };
  const searching = page !== undefined && page.seen < page.of && filter.trim() !== "";
  return (
    <div className="calls-and-detail">
      <div className="calls-pane">
        <div className="toolbar">
          <FilterBox query={query} fault={page?.fault ?? ""} onFilter={search} onDone={focusList} />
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
          {selected && <Detail item={selected} />}
        </Pane>
      )}
    </div>
  );
}

function whyEmpty(info: SessionInfo, stderr: boolean): string {
  if (stderr) return info.noStderr ? "Stderr was not captured" : "The server has written nothing on stderr";
  return info.live ? "Waiting for the first call" : "No calls were recorded";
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
