import type { Block } from "../api/types.gen";
import { Code } from "../ui/Code";

/** Shows a payload's pieces. Images and audio come from their own bytes, so nothing is fetched. */
export function Blocks({ label, blocks, otherwise }: { label: string; blocks: Block[]; otherwise: string }) {
  if (blocks.length === 0) return <p className="block muted">{otherwise}</p>;
  return blocks.map((block, place) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a block has no identity but its place
    <figure className="block" key={place}>
      {block.label && <figcaption className="muted">{block.label}</figcaption>}
      <Content block={block} label={block.label || label} />
    </figure>
  ));
}

function Content({ block, label }: { block: Block; label: string }) {
  const source = `data:${block.media};base64,${block.text}`;
  switch (block.kind) {
    case "image":
      return <img src={source} alt={label} />;
    case "audio":
      // biome-ignore lint/a11y/useMediaCaption: a server's audio comes with none
      return <audio src={source} aria-label={label} controls preload="none" />;
    case "note":
      return <p className="muted">{block.text}</p>;
    default:
      return block.text ? (
        <Code label={label} language={block.kind} text={block.text} />
      ) : (
        <p className="muted">Empty text</p>
      );
  }
}
