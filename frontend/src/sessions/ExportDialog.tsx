import "./export.css";
import { useMutation } from "@tanstack/react-query";
import { type FormEvent, useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { ExportChoice } from "../api/types.gen";
import { count, sentence, shortPath } from "../format";
import { useKept, useShell } from "../shell/context";
import { Dialog } from "../ui/Dialog";
import { Notice } from "../ui/Notice";
import { Tick } from "./ReplayParts";

const titles: Record<string, string> = { report: "Bug report" };

interface Props {
  session: string;
  /** All that are on screen, of which `session` is one. */
  sessions: string[];
  filter: string;
  onClose(): void;
}

/** Saves sessions, or the calls that match the filter, in a format of the user's choice. */
export function ExportDialog({ session, sessions, filter, onClose }: Props) {
  const { about, copy } = useShell();
  const formats = useRoute("exportFormats", { session }).data?.formats ?? [];
  const [format, setFormat] = useKept("export format", "report");
  const [filtered, setFiltered] = useState(filter.trim() !== "");
  const [payloads, setPayloads] = useState(false);
  const choice = { session, format, filter: filtered ? filter : "", payloads };
  const isReport = format === "report";
  const preview = useRoute("exportText", isReport ? { ...choice, together: sessions } : null);
  const report = isReport && !preview.isPlaceholderData ? preview.data : undefined;
  // Each piece of work ends in a sentence that says what it did.
  const work = useMutation({ mutationFn: (act: () => Promise<string>) => act() });
  const file = formats.find(({ name }) => name === format)?.file ?? "";

  const saveOne = async (one: string) => {
    const { formats } = await call("exportFormats", { session: one });
    const name = formats.find(({ name }) => name === format)?.file ?? file;
    const order = { ...choice, session: one, together: isReport ? sessions : [] };
    if (!about.native) {
      const { text, calls } = report ?? (await call("exportText", order));
      download(name, text);
      return `Downloaded ${count(calls, "call")} as ${name}.`;
    }
    const { path } = await call("chooseFile", { title: "Export", saveAs: name });
    if (!path) return "";
    const { calls } = await call("exportFile", { ...order, path });
    return `Saved ${count(calls, "call")} to ${shortPath(path, about.userHome)}.`;
  };
  // One report tells of them all. In any other format a file holds one session.
  const save = async () => {
    const said = [];
    for (const one of isReport ? [session] : sessions) said.push(await saveOne(one));
    return said.join(" ").trim();
  };
  const copyReport = async () => {
    copy(report?.text ?? "");
    return "Copied the report.";
  };
  const error = work.error ?? preview.error;
  const actions = (
    <>
      <div className="grow" role="status">
        {work.isPending && <Notice tone="busy">Exporting…</Notice>}
        {work.data && <Notice tone="ok">{work.data}</Notice>}
        {error && <Notice tone="error">{sentence(error.message)}</Notice>}
      </div>
      <button
        type="button"
        className={isReport ? "button" : "button primary"}
        disabled={work.isPending || !file}
        onClick={() => work.mutate(save)}
      >
        {about.native ? "Save…" : "Download"}
      </button>
      {isReport && (
        <button type="button" className="button primary" disabled={!report} onClick={() => work.mutate(copyReport)}>
          Copy report
        </button>
      )}
    </>
  );
  return (
    <Dialog
      title={sessions.length > 1 ? `Export these ${sessions.length} sessions` : "Export this session"}
      shape="widest"
      actions={actions}
      onClose={onClose}
    >
      <div className="export">
        <fieldset className="export-formats" aria-label="Format" disabled={work.isPending} onChange={work.reset}>
          {formats.map(({ name, about }) => (
            <label key={name}>
              <input type="radio" name="format" checked={name === format} onChange={() => setFormat(name)} />
              <strong>{titles[name] ?? name.toUpperCase()}</strong>
              <span className="muted">{about}</span>
            </label>
          ))}
        </fieldset>
        <div className="stack">
          <fieldset className="stack" aria-label="Calls" disabled={work.isPending} onChange={work.reset}>
            <label className="tick">
              <input type="radio" name="calls" checked={!filtered} onChange={() => setFiltered(false)} />
              The whole session
            </label>
            <label className="tick">
              <input
                type="radio"
                name="calls"
                checked={filtered}
                disabled={filter.trim() === ""}
                onChange={() => setFiltered(true)}
              />
              <span className="clip">
                The current filter {filter.trim() ? <code>{filter}</code> : <span className="muted">(none)</span>}
              </span>
            </label>
          </fieldset>
          {format === "otlp" && (
            <Tick on={payloads} onChange={setPayloads}>
              Put arguments and results in the spans
            </Tick>
          )}
          {format === "otlp" && (
            <Collector choice={{ ...choice, together: sessions }} busy={work.isPending} onSend={work.mutate} />
          )}
          <p className="muted">
            {isReport
              ? "Read it before you share it: a secret that does not look like one can get through."
              : "User names and paths stay in this format. The bug report takes them out."}
          </p>
          {isReport && (
            // biome-ignore lint/a11y/noNoninteractiveTabindex: a pane that scrolls must be reachable by keyboard
            <section className="export-preview" aria-label="Preview of the report" tabIndex={0}>
              {!report && !preview.error ? (
                <Notice tone="busy">Checking the session…</Notice>
              ) : (
                <pre>{report?.text}</pre>
              )}
            </section>
          )}
        </div>
      </div>
    </Dialog>
  );
}

function Collector(props: { choice: ExportChoice; busy: boolean; onSend(act: () => Promise<string>): void }) {
  const [endpoint, setEndpoint] = useKept("export endpoint", "");
  const [header, setHeader] = useState("");
  const submit = (event: FormEvent) => {
    event.preventDefault();
    props.onSend(async () => {
      const { calls, where } = await call("exportSpans", { ...props.choice, endpoint, header });
      return `Sent ${count(calls, "span")} to ${where}.`;
    });
  };
  return (
    <form className="export-collector" onSubmit={submit}>
      <h3>Send to a collector</h3>
      <label>
        Endpoint
        <input
          className="mono"
          placeholder="http://localhost:4318"
          value={endpoint}
          onChange={({ target }) => setEndpoint(target.value)}
        />
      </label>
      <label>
        Header, if it needs one
        <input
          type="password"
          className="mono"
          autoComplete="off"
          placeholder="Authorization: Bearer …"
          value={header}
          onChange={({ target }) => setHeader(target.value)}
        />
      </label>
      <button type="submit" className="button" disabled={props.busy || endpoint.trim() === ""}>
        Send spans
      </button>
    </form>
  );
}

function download(name: string, text: string) {
  const link = document.createElement("a");
  link.href = URL.createObjectURL(new Blob([text], { type: "application/octet-stream" }));
  link.download = name;
  link.click();
  setTimeout(() => URL.revokeObjectURL(link.href), 60_000); // the browser may not have begun to read it
}
