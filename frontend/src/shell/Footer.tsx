import type { ReactNode } from "react";
import { createPortal } from "react-dom";
import { useRoute } from "../api/hooks";
import { count } from "../format";
import { useShell } from "./context";

export function Footer() {
  const { about } = useShell();
  const live = useRoute("sessions", { limit: 0 }).data?.live ?? 0;
  return (
    <footer className="bottom">
      <p role="status">
        <span className={live > 0 ? "dot live" : "dot"} />
        {live > 0 ? `Recording ${count(live, "server")}` : "Not recording"}
      </p>
      <div id="footer-items" />
      <p className="version">Sightglass {about.version}</p>
    </footer>
  );
}

/** Lets a screen add to the footer. */
export function FooterItem({ children }: { children: ReactNode }) {
  const slot = document.getElementById("footer-items");
  return slot && createPortal(<p>{children}</p>, slot);
}
