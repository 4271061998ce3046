import "./ui.css";
import { CircleCheck, CircleX, Info, LoaderCircle, TriangleAlert, X } from "lucide-react";
import type { ReactNode } from "react";

export type NoticeTone = "info" | "busy" | "ok" | "warn" | "error";

const glyphs = {
  info: <Info aria-hidden />,
  busy: <LoaderCircle aria-hidden />,
  ok: <CircleCheck aria-hidden />,
  warn: <TriangleAlert role="img" aria-label="Warning" />,
  error: <CircleX role="img" aria-label="Error" />,
};

interface Props {
  tone: NoticeTone;
  /** Spans its whole pane, at the top. */
  banner?: boolean;
  actions?: ReactNode;
  onDismiss?: () => void;
  children: ReactNode;
}

export function Notice({ tone, banner, actions, onDismiss, children }: Props) {
  return (
    <div className={`notice ${tone} ${banner ? "banner" : ""}`} role={onDismiss ? "alert" : undefined}>
      {glyphs[tone]}
      <div className="notice-text">{children}</div>
      {actions && <div className="actions">{actions}</div>}
      {onDismiss && (
        <button type="button" className="button quiet small" aria-label="Dismiss" onClick={onDismiss}>
          <X />
        </button>
      )}
    </div>
  );
}
