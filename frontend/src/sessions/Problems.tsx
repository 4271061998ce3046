import { Clause } from "../ui/Clause";
import "./problems.css";
import { CircleCheck, CircleX, Info, TriangleAlert } from "lucide-react";
import type { Finding, ProblemList } from "../api/types.gen";
import { count, sentence } from "../format";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { Remedy } from "./Remedy";

const severities = {
  error: { glyph: <CircleX />, word: "Error", tone: "tone-error" },
  warning: { glyph: <TriangleAlert />, word: "Warning", tone: "tone-warn" },
  info: { glyph: <Info />, word: "Note", tone: "muted" },
};
const faults: Record<string, string> = {
  server: "The server's fault",
  client: "The client's fault",
  setup: "The set-up's fault",
  unknown: "Cause unknown",
};

export function ProblemsBadge({ list }: { list?: ProblemList }) {
  const worth = list?.findings.filter(({ severity }) => severity !== "info") ?? [];
  const worst = worth[0];
  return worst && <span className={`badge ${severities[worst.severity].tone}`}>{worth.length}</span>;
}

export function Problems({ list, session, onCall }: { list: ProblemList; session: string; onCall(row: number): void }) {
  const byRule = new Map<string, Finding[]>();
  for (const finding of list.findings) byRule.set(finding.rule, [...(byRule.get(finding.rule) ?? []), finding]);
  return (
    <Page className="findings">
      {list.reading && <Notice tone="busy">Still reading the session. These are the findings so far.</Notice>}
      {!list.reading &&
        list.notes.map((note) => (
          <Notice key={note} tone="warn">
            {note}
          </Notice>
        ))}
      {list.findings.length === 0 && !list.reading && !list.noTraffic && (
        <h3 className="verdict tone-ok">
          <CircleCheck /> No problems{list.live && " so far"}
        </h3>
      )}
      {[...byRule].map(([rule, findings]) => (
        <RuleFindings key={rule} findings={findings} session={session} onCall={onCall} />
      ))}
      <details className="muted">
        <summary>
          {count(list.ran.length, "rule")} ran and {list.skipped.length} {list.skipped.length === 1 ? "was" : "were"}{" "}
          skipped. See rules
        </summary>
        <dl className="facts rule-list">
          <div>
            <dt>Ran</dt>
            <dd className="mono">{list.ran.join(", ")}</dd>
          </div>
          {[...new Set(list.skipped.map(({ reason }) => reason))].map((reason) => (
            <div key={reason}>
              <dt>Skipped</dt>
              <dd>
                {sentence(reason)}{" "}
                <code>
                  {list.skipped
                    .filter((skip) => skip.reason === reason)
                    .map(({ rule }) => rule)
                    .join(", ")}
                </code>
              </dd>
            </div>
          ))}
        </dl>
      </details>
    </Page>
  );
}

function RuleFindings({
  findings,
  session,
  onCall,
}: {
  findings: Finding[];
  session: string;
  onCall(row: number): void;
}) {
  const first = findings[0] as Finding;
  const { glyph, word, tone } = severities[first.severity];
  return (
    <article className="card" aria-label={first.rule}>
      <div className="actions">
        <p className={`verdict ${tone}`}>
          {glyph} {word}
        </p>
        <h3 className="mono">{first.rule}</h3>
      </div>
      {findings.map((finding) => (
        <div key={finding.message + finding.tool} className="finding">
          <div className="actions">
            <p className="grow">
              {sentence(finding.message)}{" "}
              {finding.count > 1 && <span className="tag">{count(finding.count, "time")}</span>}{" "}
              <span className="tag">{faults[finding.fault]}</span>
            </p>
            <Remedy remedy={finding.remedy} session={session} tool={finding.tool} />
          </div>
          {finding.evidence.slice(0, 3).map(({ seq, row, text }) => (
            <div key={`${seq} ${text}`} className="evidence actions">
              <pre className="grow">{text || `Record ${seq}`}</pre>
              {row >= 0 && (
                <button type="button" className="link" onClick={() => onCall(row)}>
                  Show the call
                </button>
              )}
            </div>
          ))}
        </div>
      ))}
      <dl className="facts">
        <div>
          <dt>Why</dt>
          <dd>{first.why}</dd>
        </div>
        {[...new Set(findings.map(({ fix }) => fix))].map((fix) => (
          <div key={fix}>
            <dt>Fix</dt>
            <dd>
              <Clause text={fix} />
            </dd>
          </div>
        ))}
      </dl>
    </article>
  );
}
