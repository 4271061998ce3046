// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its rows freely
// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays on the grid, which names its active row
import { UnfoldVertical } from "lucide-react";
import { useEffect, useEffectEvent, useRef, useState } from "react";
import { call } from "../api/client";
import type { CompareQuery, CompareRow } from "../api/types.gen";
import { useCommands } from "../shell/commands";
import { useShell } from "../shell/context";
import { Clause } from "../ui/Clause";
import { Pane } from "../ui/Pane";
import { useRows } from "../ui/useRows";
import { Changes, marks } from "./Changes";

/** The two sessions side by side, and the changes of the selected row. */
export function Aligned({ query, onIgnore }: { query: CompareQuery; onIgnore(pattern: string): void }) {
  const { report } = useShell();
  const [unfolded, setUnfolded] = useState<number[]>([]);
  const [selected, setSelected] = useState<CompareRow | null>(null);
  const view = { ...query, unfolded };
  const list = useRows("compareRows", view);

  const choose = (row: CompareRow) => {
    latest.current = row.index;
    setSelected({ ...row, folded: 0 });
    if (row.folded > 0) setUnfolded([...unfolded, row.index]);
  };
  // Steps wait for each other, so that a held key loses none.
  const latest = useRef(-1);
  const stepping = useRef(Promise.resolve());
  const step =
    (by: number, changes = false) =>
    () => {
      stepping.current = stepping.current
        .then(async () => {
          const { row, place } = await call("compareStep", { ...view, from: latest.current, by, changes });
          if (!row) return;
          latest.current = row.index;
          setSelected(row);
          list.reveal(place);
        })
        .catch(report);
    };
  const toFirstChange = useEffectEvent(step(1, true));
  useEffect(() => toFirstChange(), []);
  useCommands({
    down: step(1),
    up: step(-1),
    pageDown: step(list.visible - 1),
    pageUp: step(1 - list.visible),
    first: step(-(2 ** 30)),
    last: step(2 ** 30),
    nextProblem: step(1, true),
    previousProblem: step(-1, true),
    enter: () => (selected?.folded ? choose(selected) : document.querySelector<HTMLElement>(".compared")?.focus()),
    back: () => list.scroller.current?.focus(),
  });

  const active = list.shown.find(({ row }) => row.index === selected?.index);
  return (
    <div className="calls-and-detail">
      <div className="calls-pane">
        <div
          className="calls"
          role="grid"
          aria-label="Aligned calls"
          aria-rowcount={list.total + 1}
          aria-activedescendant={active && `row-${active.place}`}
          tabIndex={0}
          ref={list.scroller}
          onScroll={list.onScroll}
        >
          <div className="call call-header aligned" role="row" aria-rowindex={1}>
            {["", "Before", "After"].map((name) => (
              <span role="columnheader" key={name}>
                {name || <span className="unseen">Change</span>}
              </span>
            ))}
          </div>
          <div className="call-rows" role="rowgroup" style={{ height: list.spacer }}>
            {list.shown.map(({ row, place, style }) => (
              <div
                key={place}
                id={`row-${place}`}
                className={`call aligned ${row.kind} ${row.worse ? "worse" : ""}`}
                role="row"
                aria-rowindex={place + 2}
                aria-selected={row.index === selected?.index}
                style={style}
                onMouseDown={() => choose(row)}
              >
                <Cells row={row} />
              </div>
            ))}
          </div>
        </div>
      </div>
      <Pane name="changes" edge="left" initial={520} min={320} max={1000}>
        {selected && !selected.folded && <Changes query={query} index={selected.index} onIgnore={onIgnore} />}
      </Pane>
    </div>
  );
}

function Cells({ row }: { row: CompareRow }) {
  if (row.folded > 0) {
    return (
      <span role="gridcell" className="fold muted">
        <UnfoldVertical /> {row.title}
      </span>
    );
  }
  const { sign, word } = marks[row.kind];
  const tag = row.tag && <span className={`tag push ${row.tag === "breaking" ? "breaking" : ""}`}>{row.tag}</span>;
  const side = (there: boolean, text: string, tagged: boolean) => (
    <span role="gridcell" className={there ? "side" : "side absent"}>
      {there && <span className="clip side-title">{row.title}</span>}
      {there && <span className="clip muted">{row.tag === "breaking" ? <Clause text={text} /> : text}</span>}
      {tagged && tag}
    </span>
  );
  return (
    <>
      <span role="gridcell" className="sign" aria-label={word}>
        {sign}
      </span>
      {side(row.kind !== "added", row.before, false)}
      {side(row.kind !== "removed", row.after, true)}
    </>
  );
}
