import { CircleX } from "lucide-react";
import type { SessionItem, SessionList } from "../api/types.gen";
import { clock, count, day } from "../format";

interface Props {
  list: SessionList;
  current: string;
  onOpen(path: string): void;
  onMore(): void;
}

export function Sidebar({ list, current, onOpen, onMore }: Props) {
  const groups = new Map<string, SessionItem[]>();
  for (const item of [...list.sessions].sort((a, b) => Number(b.live) - Number(a.live))) {
    const heading = item.live ? "Live" : day(item.started);
    groups.set(heading, [...(groups.get(heading) ?? []), item]);
  }
  return (
    <nav className="session-list" aria-label="Recorded sessions">
      {[...groups].map(([heading, items]) => (
        <section key={heading}>
          <h2>{heading}</h2>
          {items.map((item) => (
            <button
              type="button"
              key={item.path}
              className="session-item"
              aria-current={item.path === current}
              onClick={() => onOpen(item.path)}
            >
              <span className="session-name">
                {item.live && <span className="dot live" />}
                <span className="clip">{item.name}</span>
              </span>
              <span className="session-failures tone-error" title={item.trouble || count(item.failed, "failed call")}>
                {(item.failed > 0 || item.trouble) && <CircleX />}
                {item.trouble ? "failed" : item.failed > 0 && item.failed.toLocaleString("en")}
              </span>
              <span className="muted clip">{item.client}</span>
              <span className="muted number">{clock(item.started).slice(0, 5)}</span>
            </button>
          ))}
        </section>
      ))}
      {list.sessions.length < list.total && (
        <button type="button" className="button quiet" onClick={onMore}>
          Show older sessions
        </button>
      )}
    </nav>
  );
}
