import { Ban, EyeOff } from "lucide-react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { ToolRef } from "../api/types.gen";
import { useShell } from "../shell/context";

const kinds = [
  {
    hide: false,
    icon: <Ban />,
    set: "Block",
    lift: "Unblock",
    about: "The client gets a tool error, and the server never gets the call",
  },
  {
    hide: true,
    icon: <EyeOff />,
    set: "Hide",
    lift: "Unhide",
    about: "The tool is left out of the list that the client gets",
  },
];

/** Blocks or hides a tool, in running proxies too. */
export function RuleButtons({ tool, only }: { tool: ToolRef; only?: "hide" }) {
  const { report } = useShell();
  const rules = (useRoute("rules", {}).data?.rules ?? []).filter(
    (rule) =>
      rule.tool === tool.tool && rule.server === tool.server && (rule.client === "" || rule.client === tool.client),
  );
  return kinds
    .filter(({ hide }) => hide || !only)
    .map(({ hide, icon, set, lift, about }) => {
      const on = rules.some((rule) => rule.hide === hide);
      return (
        <button
          type="button"
          key={set}
          className={`button small ${on ? "tone-warn" : only ? "" : "quiet"}`}
          title={about}
          aria-label={`${on ? lift : set} ${tool.tool}`}
          onClick={() => call("setRule", { ...tool, hide, on: !on }).catch(report)}
        >
          {icon} {on ? lift : set}
        </button>
      );
    });
}
