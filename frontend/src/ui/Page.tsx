import type { ReactNode } from "react";

/** A pane that scrolls, and so can take the focus for the keyboard to scroll it. */
export function Page({ className = "", children }: { className?: string; children: ReactNode }) {
  return (
    // biome-ignore lint/a11y/noNoninteractiveTabindex: see above
    <div className={`tab-page ${className}`} tabIndex={0}>
      {children}
    </div>
  );
}
