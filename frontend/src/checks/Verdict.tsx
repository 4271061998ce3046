import { Circle, CircleCheck, CircleDashed, CircleX, LoaderCircle, PencilLine, TriangleAlert } from "lucide-react";

const statuses = {
  passed: { glyph: <CircleCheck />, word: "Passed", tone: "tone-ok" },
  failed: { glyph: <CircleX />, word: "Failed", tone: "tone-error" },
  skipped: { glyph: <CircleDashed />, word: "Skipped", tone: "tone-warn" },
  updated: { glyph: <PencilLine />, word: "Updated", tone: "tone-ok" },
  error: { glyph: <TriangleAlert />, word: "Cannot run", tone: "tone-warn" },
  running: { glyph: <LoaderCircle />, word: "Running", tone: "tone-pending" },
  waiting: { glyph: <CircleDashed />, word: "Waiting", tone: "muted" },
  idle: { glyph: <Circle />, word: "Not run", tone: "muted" },
};

/** Counts them, as in "2 passed, 1 failed". */
export function tally(all: string[]): string {
  return Object.entries(statuses)
    .map(([status, { word }]) => [all.filter((one) => one === status).length, word.toLowerCase()])
    .filter(([n]) => n)
    .map((pair) => pair.join(" "))
    .join(", ");
}

export function Verdict({ status }: { status: string }) {
  const { glyph, word, tone } = statuses[status as keyof typeof statuses];
  return (
    <p className={`verdict ${tone}`}>
      {glyph} {word}
    </p>
  );
}
