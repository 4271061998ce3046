import { Copy } from "lucide-react";
import { useMemo } from "react";
import type { Block } from "../api/types.gen";
import { useShell } from "../shell/context";
import { Code } from "../ui/Code";
import type { Match } from "../ui/find";

interface Props {
  block: Block;
  /** Names the block if it has no label of its own. */
  title: string;
  matches: Match[];
  current?: Match;
}

/** Shows one piece of a payload. Images and audio come from their own bytes, so nothing is fetched. */
export function Piece({ block, title, matches, current }: Props) {
  const { copy } = useShell();
  const own = useMemo(() => matches.filter((match) => match.block === block), [matches, block]);
  const { kind, text } = block;
  const label = block.label || title;
  const source = `data:${block.media};base64,${text}`;
  return (
    <figure className="block">
      {block.label && <figcaption className="muted">{block.label}</figcaption>}
      {kind === "image" && <img src={source} alt={label} />}
      {/* biome-ignore lint/a11y/useMediaCaption: a server's audio comes with none */}
      {kind === "audio" && <audio src={source} aria-label={label} controls preload="none" />}
      {(kind === "note" || text === "") && <p className="muted">{text || "Empty"}</p>}
      {(kind === "text" || kind === "json") && text !== "" && (
        <div className="copyable">
          <Code label={label} language={kind} text={text} matches={own} current={current} />
          <button
            type="button"
            className="button small"
            aria-label={`Copy ${label}`}
            title="Copy"
            onClick={() => copy(text)}
          >
            <Copy />
          </button>
        </div>
      )}
    </figure>
  );
}
