// biome-ignore-all lint/suspicious/noArrayIndexKey: the parts of a sentence have no identity but their place

/** Shows a sentence whose names and commands are between backticks. */
export function Clause({ text }: { text: string }) {
  const parts = text.split("`");
  return parts.length % 2 === 0
    ? text
    : parts.map((part, place) => (place % 2 ? <code key={place}>{part}</code> : part));
}
