import "./replay.css";
import { TriangleAlert } from "lucide-react";
import type { ReactNode } from "react";
import type { PlannedCall, ReplayReport, TargetInfo, Variable } from "../api/types.gen";
import { sentence } from "../format";
import { Notice } from "../ui/Notice";

export function Target({ target }: { target: TargetInfo }) {
  return (
    <dl className="facts">
      <div>
        <dt>Sent to</dt>
        <dd>
          <pre>{target.shown}</pre>
          {target.source && <span className="muted">From {target.source}</span>}
        </dd>
      </div>
    </dl>
  );
}

/** The rows of a list of calls to send. With `readOnly`, the other calls show as left out. */
export function PlannedRows({ calls, readOnly }: { calls: PlannedCall[]; readOnly?: boolean }) {
  return calls.map((one, place) => (
    // biome-ignore lint/suspicious/noArrayIndexKey: a call is known by its place
    <li key={place} className={`actions ${readOnly && !one.readOnly ? "left-out" : ""}`}>
      <span className="planned-title clip">{one.title}</span>
      {one.count > 1 && <span className="muted number">× {one.count.toLocaleString("en")}</span>}
      <code className="muted clip grow">{one.arguments}</code>
      {!one.readOnly &&
        (readOnly ? (
          <span className="tag">left out</span>
        ) : (
          <span className="risk tone-warn">
            <TriangleAlert /> not read-only
          </span>
        ))}
    </li>
  ));
}

export function Tick({ on, onChange, children }: { on: boolean; onChange(on: boolean): void; children: ReactNode }) {
  return (
    <label className="tick">
      <input type="checkbox" checked={on} onChange={({ target }) => onChange(target.checked)} />
      <span>{children}</span>
    </label>
  );
}

/** Asks for the go-ahead for a command that came from a file. `trusted` is the command that has it. */
export function Trust({
  target,
  trusted,
  onTrust,
}: {
  target: TargetInfo;
  trusted: string;
  onTrust(shown: string): void;
}) {
  return (
    target.fromFile && (
      <Notice tone="warn">
        <p>This server comes from a file that someone else may have written, and not from your own config.</p>
        <Tick on={trusted === target.shown} onChange={(on) => onTrust(on ? target.shown : "")}>
          I have read where this is sent, and trust it
        </Tick>
      </Notice>
    )
  );
}

type Given = Record<string, string>;

export function allGiven(variables: Variable[], given: Given): boolean {
  return variables.every(({ name }) => given[name]);
}

/** Asks for each value that was redacted. */
export function Values({
  variables,
  given,
  onChange,
}: {
  variables: Variable[];
  given: Given;
  onChange(given: Given): void;
}) {
  return (
    variables.length > 0 && (
      <fieldset className="values">
        <legend>
          <strong>Values that were not recorded.</strong>{" "}
          <span className="muted">What you type is sent in place of the redacted value.</span>
        </legend>
        {variables.map(({ name, where }) => (
          <label key={name}>
            <span className="clip" title={`${name}: ${where}`}>
              <code>{name}</code> <span className="muted">{where}</span>
            </span>
            <input
              type="password"
              autoComplete="off"
              value={given[name] ?? ""}
              onChange={({ target }) => onChange({ ...given, [name]: target.value })}
            />
          </label>
        ))}
      </fieldset>
    )
  );
}

/** What a replay's calls do not say: that the server crashed or hung, and with what last words. */
export function Report({ report, banner }: { report: ReplayReport; banner?: boolean }) {
  return (
    <>
      {report.failure && (
        <Notice tone="error" banner={banner}>
          <p className="failure">{sentence(report.failure)}</p>
          {report.stderr.length > 0 && <pre>{report.stderr.slice(-20).join("\n")}</pre>}
        </Notice>
      )}
      {report.notes.map((note) => (
        <Notice key={note} tone="info" banner={banner}>
          {sentence(note)}
        </Notice>
      ))}
    </>
  );
}
