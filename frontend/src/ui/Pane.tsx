import { type KeyboardEvent, type PointerEvent, type ReactNode, useState } from "react";
import { useRemembered } from "../shell/context";

interface Props {
  name: string;
  /** The side that can be dragged. */
  edge: "left" | "right";
  initial: number;
  min: number;
  max: number;
  children: ReactNode;
}

/** A side pane whose width the user sets, and the window remembers. */
export function Pane({ name, edge, initial, min, max, children }: Props) {
  const [saved, save] = useRemembered(`${name} width`, String(initial));
  const [dragged, setDragged] = useState<number | null>(null);
  const clamp = (width: number) => Math.round(Math.min(Math.max(width, min), max));
  const width = dragged ?? clamp(Number(saved) || initial);

  const drag = (event: PointerEvent<HTMLElement>) => {
    const box = event.currentTarget.parentElement?.getBoundingClientRect();
    if (box && dragged !== null)
      setDragged(clamp(edge === "right" ? event.clientX - box.left : box.right - event.clientX));
  };
  const nudge = (event: KeyboardEvent) => {
    const by = { ArrowLeft: -16, ArrowRight: 16 }[event.key];
    if (by) save(String(clamp(width + (edge === "right" ? by : -by))));
  };
  return (
    <div className={`pane ${name}`} style={{ width }}>
      {children}
      <hr
        className={`handle ${edge}`}
        tabIndex={0}
        aria-label={`Width of the ${name}`}
        aria-orientation="vertical"
        aria-valuenow={width}
        aria-valuemin={min}
        aria-valuemax={max}
        onKeyDown={nudge}
        onPointerDown={(event) => {
          event.preventDefault();
          event.currentTarget.setPointerCapture(event.pointerId);
          setDragged(width);
        }}
        onPointerMove={drag}
        onLostPointerCapture={() => {
          save(String(width));
          setDragged(null);
        }}
        onDoubleClick={() => save(String(initial))}
      />
    </div>
  );
}
