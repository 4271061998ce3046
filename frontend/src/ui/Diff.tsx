const kinds: Record<string, string> = { "+": "added", "-": "removed", "@": "muted" };

/** Shows a unified diff of one file. */
export function Diff({ text }: { text: string }) {
  const lines = text.trimEnd().split("\n");
  return (
    <figure className="diff">
      <figcaption className="mono muted">{lines[0]?.slice("--- ".length)}</figcaption>
      <pre>
        {lines.slice(2).map((line, number) => (
          // biome-ignore lint/suspicious/noArrayIndexKey: a line has no identity but its place
          <div key={number} className={kinds[line.charAt(0)]}>
            {line}
          </div>
        ))}
      </pre>
    </figure>
  );
}
