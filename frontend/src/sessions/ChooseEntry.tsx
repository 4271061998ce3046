import "./replay.css";
import type { Against, Doubt } from "../api/types.gen";
import { sentence } from "../format";
import { Notice } from "../ui/Notice";

/** Leaves it to the recording, whose own entry is used if that is certain. */
export const ownEntry: Against = { entry: "", recorded: false, command: "" };

/** Asks which entry is meant. None is chosen beforehand. */
export function ChooseEntry({ doubt, onChoose }: { doubt: Doubt; onChoose(against: Against): void }) {
  const choices = doubt.choices.map(({ id, label }) => ({ label, against: { ...ownEntry, entry: id } }));
  if (doubt.recorded) {
    choices.push({ label: `What was recorded: ${doubt.recorded}`, against: { ...ownEntry, recorded: true } });
  }
  return (
    <>
      <Notice tone="warn">
        {sentence(doubt.text)} {choices.length > 0 && "Choose what to use."}
      </Notice>
      <div className="stack">
        {choices.map(({ label, against }) => (
          <button type="button" key={label} className="button choice" onClick={() => onChoose(against)}>
            {label}
          </button>
        ))}
      </div>
    </>
  );
}
