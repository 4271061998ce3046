export function count(n: number, noun: string): string {
  return `${n.toLocaleString("en")} ${noun}${n === 1 ? "" : "s"}`;
}

/** Says how often and how lately something happened, as the command line does. */
export function recurring(n: number, lastMs: number): string {
  if (n <= 1) return moment(lastMs);
  return `${n === 2 ? "twice" : count(n, "time")}, most recently ${moment(lastMs)}`;
}

/** Keeps two or three digits, as the command line does. */
export function duration(ms: number): string {
  if (ms < 9.95) return `${ms.toFixed(1)}ms`;
  if (ms < 999.5) return `${Math.round(ms)}ms`;
  if (ms < 59_950) return `${(ms / 1000).toFixed(1)}s`;
  const seconds = Math.round(ms / 1000);
  const two = (n: number) => String(Math.floor(n)).padStart(2, "0");
  if (seconds < 3600) return `${Math.floor(seconds / 60)}m${two(seconds % 60)}s`;
  return `${Math.floor(seconds / 3600)}h${two((seconds % 3600) / 60)}m`;
}

export function size(bytes: number): string {
  if (bytes < 1024) return `${bytes} B`;
  const power = Math.min(Math.floor(Math.log2(bytes) / 10), 3);
  const value = bytes / 1024 ** power;
  return `${value.toFixed(value < 9.95 ? 1 : 0)} ${["KiB", "MiB", "GiB"][power - 1]}`;
}

const clockFormat = new Intl.DateTimeFormat("en-GB", { timeStyle: "medium" });

export function clock(ms: number): string {
  return clockFormat.format(ms);
}

export function day(ms: number, now: Date = new Date()): string {
  const date = new Date(ms);
  const yesterday = new Date(now.getFullYear(), now.getMonth(), now.getDate() - 1);
  if (date.toDateString() === now.toDateString()) return "Today";
  if (date.toDateString() === yesterday.toDateString()) return "Yesterday";
  const year = date.getFullYear() === now.getFullYear() ? undefined : "numeric";
  return date.toLocaleDateString("en-GB", { weekday: "short", day: "numeric", month: "short", year });
}

/** Writes a time for the middle of a sentence: "today at 09:30". */
export function moment(ms: number): string {
  return `${day(ms).replace(/^(Today|Yesterday)/, (word) => word.toLowerCase())} at ${clock(ms).slice(0, 5)}`;
}

/** Writes a path under the home folder as a terminal does. */
export function shortPath(path: string, home: string): string {
  return home.length > 1 && path.startsWith(`${home}/`) ? `~${path.slice(home.length)}` : path;
}

/** Writes a large count in three digits or so: 950, 12.4k, 3.1M. */
export function compact(n: number): string {
  return n.toLocaleString("en", { notation: "compact", maximumSignificantDigits: 3 }).replace("K", "k");
}

export function dollars(amount: number): string {
  return amount > 0 && amount < 0.01 ? `$${amount.toFixed(4)}` : `$${amount.toFixed(2)}`;
}

export function sentence(clause: string): string {
  return clause.charAt(0).toUpperCase() + clause.slice(1) + (/[.!?]$/.test(clause) ? "" : ".");
}
