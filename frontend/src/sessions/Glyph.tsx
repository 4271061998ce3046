import { Ban, CircleDashed, CircleX, TriangleAlert } from "lucide-react";
import type { Tone } from "../api/types.gen";

/** Marks a call that needs attention. One that succeeded stays plain. */
export function Glyph({ tone }: { tone: Tone }) {
  return { none: null, pending: <CircleDashed />, warn: <TriangleAlert />, error: <CircleX />, blocked: <Ban /> }[tone];
}
