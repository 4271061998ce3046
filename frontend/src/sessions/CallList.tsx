// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its rows freely
// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays on the grid, which names its active row
import "./calls.css";
import { ArrowLeft } from "lucide-react";
import type { KeyboardEvent } from "react";
import { clock, duration } from "../format";
import { useRows } from "../ui/useRows";
import { Glyph } from "./Glyph";

interface Props {
  session: string;
  selected: number;
  onSelect(index: number): void;
  following: boolean;
  follow(on: boolean): void;
}

export function CallList({ session, selected, onSelect, following, follow }: Props) {
  const list = useRows({ session }, following, follow);
  const move = (event: KeyboardEvent) => {
    const to = { ArrowUp: selected - 1, ArrowDown: selected + 1, Home: 0, End: list.total - 1 }[event.key];
    if (to === undefined || to < 0 || to >= list.total) return;
    event.preventDefault();
    follow(false);
    onSelect(to);
    list.reveal(to);
  };
  return (
    <div
      className="calls"
      role="grid"
      aria-label="Calls"
      aria-rowcount={list.total + 1}
      aria-activedescendant={list.shown.some(({ place }) => place === selected) ? `row-${selected}` : undefined}
      tabIndex={0}
      ref={list.scroller}
      onScroll={list.onScroll}
      onKeyDown={move}
    >
      <div className="call call-header" role="row" aria-rowindex={1}>
        <span role="columnheader" className="call-title">
          Call
        </span>
        <span role="columnheader">Summary</span>
        <span role="columnheader" className="number">
          Started
        </span>
        <span role="columnheader" className="number">
          Took
        </span>
      </div>
      <div className="call-rows" role="rowgroup" style={{ height: list.spacer }}>
        {list.shown.map(({ row, place, style }) => (
          <div
            key={place}
            id={`row-${place}`}
            className="call"
            role="row"
            aria-rowindex={place + 2}
            aria-selected={row.index === selected}
            style={style}
            onMouseDown={() => onSelect(row.index)}
          >
            <span role="gridcell" className={`call-title tone-${row.tone}`}>
              <Glyph tone={row.tone} />
              {row.fromServer && <ArrowLeft className="from-server" role="img" aria-label="From the server" />}
              <span className="clip">{row.title}</span>
            </span>
            <span role="gridcell" className={`clip ${row.tone === "none" ? "muted" : `tone-${row.tone}`}`}>
              {row.tone === "none" ? row.summary : [row.verdict, row.summary].filter(Boolean).join(": ")}
            </span>
            <span role="gridcell" className="number muted">
              {clock(row.start)}
            </span>
            <span role="gridcell" className="number">
              {row.took >= 0 && duration(row.took)}
            </span>
          </div>
        ))}
      </div>
    </div>
  );
}
