import { Drama } from "lucide-react";
import { useRoute } from "../api/hooks";
import { count } from "../format";
import { show } from "../shell/place";

/** Says in the footer that a mock is on, and leads to where it is put back. */
export function MocksOn() {
  const mocked = useRoute("servers", { mocked: true }).data?.mocked ?? [];
  if (mocked.length === 0) return null;
  return (
    <button
      type="button"
      className="in-force tone-warn push"
      title="A recording answers in place of the real server. Put the real one back on the Servers screen."
      onClick={() => show("Servers")}
    >
      <Drama />
      <span className="clip">Mock on: {mocked.length > 2 ? count(mocked.length, "server") : mocked.join(", ")}</span>
    </button>
  );
}
