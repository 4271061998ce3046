import { Ban } from "lucide-react";
import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { useRoute } from "../api/hooks";
import { count } from "../format";
import { MocksOn } from "../servers/MocksOn";
import { CommandButton } from "./CommandButton";

export function Footer() {
  const live = useRoute("sessions", { search: "", limit: 0 }).data?.live ?? 0;
  const wrapped = useRoute("servers", { mocked: true }).data?.wrapped ?? 0;
  const idle = wrapped > 0 ? `Ready to record ${count(wrapped, "server")}` : "Not recording";
  const { rules = [], error } = useRoute("rules", {}).data ?? {};
  const names = (hide: boolean, word: string) => {
    const tools = rules.filter((rule) => rule.hide === hide).map((rule) => rule.tool);
    return tools.length > 0 && `${word}: ${tools.length > 2 ? count(tools.length, "tool") : tools.join(", ")}`;
  };
  const inForce = [names(false, "Blocked"), names(true, "Hidden"), error && "The tool rules cannot be read"].filter(
    Boolean,
  );
  return (
    <footer className="bottom">
      <p role="status">
        <span className={live > 0 ? "dot live" : "dot"} />
        {live > 0 ? `Recording ${count(live, "server")}` : idle}
      </p>
      <div id="footer-items" />
      <MocksOn />
      {inForce.length > 0 && (
        <CommandButton id="rules" className="in-force tone-warn push" icon={<Ban />}>
          <span className="clip">{inForce.join(" · ")}</span>
        </CommandButton>
      )}
    </footer>
  );
}

/** Lets a screen add to the footer. */
export function FooterItem({ children }: { children: ReactNode }) {
  const slot = document.getElementById("footer-items");
  return slot && createPortal(<p>{children}</p>, slot);
}
