// Chips and bars edit the filter's text, so that what they do can be read and typed.

function words(filter: string): string[] {
  return filter.match(/(?:"[^"]*"?|\S)+/g) ?? [];
}

export function hasTerm(filter: string, term: string): boolean {
  return words(filter).includes(term);
}

/** Puts a term in the place of its rivals, or takes it out if it is there. An empty term only takes them out. */
export function toggleTerm(filter: string, term: string, isRival: (word: string) => boolean): string {
  const kept = words(filter).filter((word) => word !== term && !isRival(word));
  return (term && !hasTerm(filter, term) ? [term, ...kept] : kept).join(" ");
}
