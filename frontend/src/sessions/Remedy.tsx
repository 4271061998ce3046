import { useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import { useShell } from "../shell/context";
import { showServer } from "../shell/place";
import { Dialog } from "../ui/Dialog";
import { ChooseEntry } from "./ChooseEntry";
import { RuleButtons } from "./RuleButtons";

/** The button for what Sightglass itself can do about a finding, if it can do anything. It names the entry that it acts on. */
export function Remedy({ remedy, session, tool }: { remedy: string; session: string; tool: string }) {
  const { about, report } = useShell();
  const ofEntry = remedy === "doctor" || remedy === "divert-stdout";
  const { data, isPlaceholderData } = useRoute("entry", ofEntry ? { session } : null);
  const [choosing, setChoosing] = useState(false);
  if (remedy === "hide-tool") return tool && <RuleButtons session={session} tool={tool} only="hide" />;
  if (!data || isPlaceholderData || !(data.key || data.doubt?.choices.length)) return null;

  const title = remedy === "doctor" ? "Run the doctor" : "Divert stdout";
  const act = (entry: string) =>
    call(remedy === "doctor" ? "examine" : "divert", { session, entry }).then(({ key }) => showServer(key), report);
  return (
    <div className="remedy">
      <button type="button" className="button small" onClick={() => (data.key ? act("") : setChoosing(true))}>
        {data.key ? title : `${title}…`}
      </button>
      {data.key && <p className="muted">For {data.label.replaceAll(about.userHome, "~")}</p>}
      {choosing && data.doubt && (
        <Dialog title={title} onClose={() => setChoosing(false)}>
          <ChooseEntry doubt={data.doubt} onChoose={({ entry }) => act(entry)} />
        </Dialog>
      )}
    </div>
  );
}
