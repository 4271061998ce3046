import { call } from "../api/client";
import type { ServerRef } from "../api/types.gen";
import { useShell } from "../shell/context";
import { RuleButtons } from "./RuleButtons";

/** The button for what Sightglass itself can do about a finding, if it can do anything. */
export function Remedy({ remedy, server, tool }: { remedy: string; server: ServerRef; tool: string }) {
  const { showServer, report } = useShell();
  if (remedy === "hide-tool") return tool && <RuleButtons tool={{ ...server, tool }} only="hide" />;
  if (!server.client || (remedy !== "doctor" && remedy !== "divert-stdout")) return null;
  const act = () => call(remedy === "doctor" ? "examine" : "divert", server).then(() => showServer(server), report);
  return (
    <button type="button" className="button small" onClick={act}>
      {remedy === "doctor" ? "Run the doctor" : "Divert stdout"}
    </button>
  );
}
