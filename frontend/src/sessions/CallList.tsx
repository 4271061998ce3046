// biome-ignore-all lint/a11y/useSemanticElements: a table element cannot place its rows freely
// biome-ignore-all lint/a11y/useFocusableInteractive: focus stays on the grid, which names its active row
import { ArrowLeft, Minus, Plus, Snail } from "lucide-react";
import { useState } from "react";
import type { Item, Mode, Row } from "../api/types.gen";
import { clock, duration } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useCommands } from "../shell/commands";
import type { Rows } from "../ui/useRows";
import { Glyph } from "./Glyph";
import { barOf, type Stretch, stretchOf } from "./waterfall";

interface Props {
  list: Rows<"rows">;
  mode: Mode;
  merged: boolean;
  selected: Item | null;
  onSelect(item: Item): void;
}

export function CallList({ list, mode, merged, selected, onSelect }: Props) {
  const [zoom, setZoom] = useState(1);
  const isSelected = ({ item }: Row) =>
    item.index === selected?.index && item.line === selected.line && item.session === selected.session;
  const active = list.shown.find(({ row }) => isSelected(row));
  const onScreen = list.shown.filter(({ place }) => place >= list.first && place < list.last).map(({ row }) => row);
  const whole = list.page?.length ?? 0;
  const stretch = stretchOf(onScreen, whole, zoom, active?.row);
  const calls = mode === "calls";
  useCommands(
    calls
      ? {
          zoomIn: () => setZoom(Math.min(zoom * 2, 2 ** 16)),
          zoomOut: () => setZoom(zoom > 1 || stretch.length < whole ? zoom / 2 : zoom),
        }
      : {},
  );
  const heading = (name: string, className = "") => (
    <span role="columnheader" className={className}>
      {name}
    </span>
  );
  return (
    <div
      className={`calls ${mode}-mode ${merged ? "merged" : ""}`}
      role="grid"
      aria-label={{ calls: "Calls", messages: "Messages", stderr: "Stderr" }[mode]}
      aria-rowcount={list.total + 1}
      aria-activedescendant={active && `row-${active.place}`}
      tabIndex={0}
      ref={list.scroller}
      onScroll={list.onScroll}
    >
      <div className="call call-header" role="row" aria-rowindex={1}>
        {heading(calls ? "Started" : "Time", "call-time")}
        {merged && heading("Server", "call-server")}
        {mode !== "stderr" && heading(calls ? "Call" : "Message", "call-title")}
        {heading(calls ? "Summary" : "As recorded", "call-summary")}
        {calls && heading("Took", "call-took number")}
        {calls && (
          <span role="columnheader" className="call-bar actions">
            <span className="clip grow">Timeline{zoom !== 1 && ` ${zoom > 1 ? `${zoom}×` : `1/${1 / zoom}`}`}</span>
            <CommandButton id="zoomOut" className="button quiet small" icon={<Minus />} />
            <CommandButton id="zoomIn" className="button quiet small" icon={<Plus />} />
          </span>
        )}
      </div>
      <div className="call-rows" role="rowgroup" style={{ height: list.spacer }}>
        {list.shown.map(({ row, place, style }) => (
          <div
            key={place}
            id={`row-${place}`}
            className="call"
            role="row"
            aria-rowindex={place + 2}
            aria-selected={isSelected(row)}
            style={style}
            onMouseDown={() => onSelect(row.item)}
          >
            <span role="gridcell" className="call-time number muted">
              {clock(row.start)}
            </span>
            {merged && (
              <span role="gridcell" className="call-server clip muted">
                {row.server}
              </span>
            )}
            {mode !== "stderr" && (
              <span role="gridcell" className={`call-title tone-${row.tone}`}>
                <Glyph tone={row.tone} />
                {row.fromServer && <ArrowLeft className="from-server" role="img" aria-label="From the server" />}
                <span className="clip">{row.title}</span>
              </span>
            )}
            <Summary row={row} />
            {calls && <Took row={row} />}
            {calls && <Bar row={row} stretch={stretch} />}
          </div>
        ))}
      </div>
    </div>
  );
}

function Summary({ row }: { row: Row }) {
  const plain = row.tone === "none" || row.item.line;
  return (
    <span role="gridcell" className="call-summary">
      {row.marks.map((mark) => (
        <span key={mark} className={row.warnings.includes(mark) ? "tag tone-warn" : "tag"}>
          {mark}
        </span>
      ))}
      <span className={`clip ${row.item.line ? "mono" : plain ? "muted" : `tone-${row.tone}`}`}>
        {plain ? row.summary : [row.verdict, row.summary].filter(Boolean).join(": ")}
      </span>
    </span>
  );
}

function Took({ row }: { row: Row }) {
  const running = row.tone === "pending";
  return (
    <span role="gridcell" className={`call-took number ${row.slow ? "tone-warn" : running ? "muted" : ""}`}>
      {row.slow && <Snail role="img" aria-label="Slow" />}
      {running ? duration(Math.max(Date.now() - row.start, 0)) : row.took >= 0 && duration(row.took)}
    </span>
  );
}

function Bar({ row, stretch }: { row: Row; stretch: Stretch }) {
  const bar = barOf(row, stretch);
  const idleSide = bar && bar.left < 50 ? { right: 0 } : { left: 0 };
  return (
    <span role="gridcell" className={`call-bar ${row.idle > 0 ? "after-idle" : ""}`}>
      {bar && (
        <span
          className={`bar ${row.tone === "none" && row.slow ? "warn" : row.tone}`}
          style={{ left: `calc(${bar.left}% - ${bar.left / 50}px)`, width: `${bar.width}%` }}
        />
      )}
      {row.idle > 0 && (
        <span className="idle" style={idleSide}>
          {duration(row.idle)} idle
        </span>
      )}
    </span>
  );
}
