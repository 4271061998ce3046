import { useState } from "react";
import { useRoute } from "../api/hooks";
import type { ClientGroup, ConfigFile, ServerRow } from "../api/types.gen";

function firstWhere<T>(items: T[], test: (item: T) => boolean): T[] {
  return [...items.filter(test), ...items.filter((item) => !test(item))];
}

/** Keeps the servers that have each word of a search, and puts the broken ones, their files and their clients first. */
export function arrange(clients: ClientGroup[], search: string, broken: ReadonlySet<string>): ClientGroup[] {
  const words = search.toLowerCase().split(/\s+/).filter(Boolean);
  const isBroken = ({ key }: ServerRow) => broken.has(key);
  const hasBroken = (file: ConfigFile) => file.error !== "" || file.servers.some(isBroken);
  const arranged = clients.map((client) => {
    const matches = ({ name, target, project }: ServerRow) =>
      words.every((word) => `${name} ${target} ${project} ${client.name}`.toLowerCase().includes(word));
    const files = client.files
      .map((file) => ({ ...file, servers: firstWhere(file.servers.filter(matches), isBroken) }))
      .filter((file) => words.length === 0 || file.servers.length > 0);
    return { ...client, files: firstWhere(files, hasBroken) };
  });
  return firstWhere(
    arranged.filter(({ files }) => files.length > 0),
    ({ files }) => files.some(hasBroken),
  );
}

/** A server that has been broken stays on top while the screen is open, so that its fix does not move it away. */
export function useArranged(clients: ClientGroup[], search: string): ClientGroup[] {
  const diagnoses = useRoute("diagnoses", {}).data?.byServer ?? {};
  const [broken] = useState(() => new Set<string>());
  for (const { key, state } of clients.flatMap(({ files }) => files.flatMap(({ servers }) => servers))) {
    if (state === "failed" || diagnoses[key]?.problems.some(({ assumed }) => !assumed)) broken.add(key);
  }
  return arrange(clients, search, broken);
}
