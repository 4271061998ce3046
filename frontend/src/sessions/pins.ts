import { call } from "../api/client";
import { queries, useRoute } from "../api/hooks";
import { useShell } from "../shell/context";
import type { MenuItem } from "../ui/Menu";

/** The menu entry that pins or unpins a session. */
export function usePinEntry(session: string): MenuItem {
  const { report } = useShell();
  const pinned = useRoute("marks", {}).data?.pinned.includes(session) ?? false;
  return {
    title: pinned ? "Unpin" : "Pin, to keep it from pruning",
    act: () =>
      call("pin", { session, pinned: !pinned }).then(() => queries.invalidateQueries({ queryKey: ["marks"] }), report),
  };
}
