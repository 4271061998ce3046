import "./detail.css";
import type { ReactNode } from "react";
import { useRoute } from "../api/hooks";
import { duration, sentence, size } from "../format";
import { Code } from "../ui/Code";
import { Notice } from "../ui/Notice";
import { Blocks } from "./Blocks";
import { Glyph } from "./Glyph";

export function Detail({ session, index }: { session: string; index: number }) {
  const { data: detail, error } = useRoute("detail", { session, index });
  if (error) return <Notice tone="error">{sentence(error.message)}</Notice>;
  if (!detail) return null;
  const { row } = detail;
  return (
    <section className="call-detail" aria-label="Detail">
      <div className="detail-head">
        <div className="actions">
          <strong className={`verdict tone-${row.tone === "none" ? "ok" : row.tone}`}>
            <Glyph tone={row.tone} /> {row.verdict}
          </strong>
          {row.took >= 0 && <span className="muted number">{duration(row.took)}</span>}
          {detail.size > 0 && <span className="muted number">{size(detail.size)}</span>}
          {detail.method !== row.title && <span className="muted clip push">{detail.method}</span>}
        </div>
        <h2>{row.title}</h2>
        {detail.error && <p className={`detail-error tone-${row.tone}`}>{detail.error}</p>}
      </div>
      <div className="detail-body" key={row.index}>
        {detail.notes.map((note) => (
          <Notice key={note} tone="info">
            {note}
          </Notice>
        ))}
        {detail.isCall && (
          <>
            <Part title="Arguments">
              <Blocks label="Arguments" blocks={detail.arguments} otherwise="None" />
            </Part>
            <Part title="Result">
              <Blocks label="Result" blocks={detail.result} otherwise={row.tone === "pending" ? "None yet" : "None"} />
            </Part>
          </>
        )}
        {detail.stderrCount > 0 && (
          <Part title="Stderr during the call" count={detail.stderrCount}>
            <Code label="Stderr" language="text" text={detail.stderr.join("\n")} />
          </Part>
        )}
      </div>
    </section>
  );
}

function Part({ title, count, children }: { title: string; count?: number; children: ReactNode }) {
  return (
    <details className="part" open>
      <summary>
        {title} <span className="muted">{count?.toLocaleString("en")}</span>
      </summary>
      {children}
    </details>
  );
}
