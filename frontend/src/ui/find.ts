import type { Block } from "../api/types.gen";

/** Past this many, matches are neither counted nor marked. */
export const maxMatches = 5000;

export interface Match {
  block: Block;
  from: number;
  to: number;
}

/** Finds text, in any letter case, in the blocks that are text. */
export function findIn(blocks: Block[], text: string): Match[] {
  const matches: Match[] = [];
  const pattern = new RegExp(text.replace(/[\\^$.*+?()[\]{}|]/g, "\\$&"), "gi");
  for (const block of text ? blocks.filter(({ kind }) => kind === "text" || kind === "json") : []) {
    for (const { index, 0: found } of block.text.matchAll(pattern)) {
      if (matches.push({ block, from: index, to: index + found.length }) === maxMatches) return matches;
    }
  }
  return matches;
}
