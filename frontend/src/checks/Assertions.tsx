import { Play } from "lucide-react";
import { useEffect, useEffectEvent } from "react";
import { call } from "../api/client";
import { useAction, useRoute } from "../api/hooks";
import type { Result, ResultList, RulesFile } from "../api/types.gen";
import { clock, day, sentence, shortPath } from "../format";
import { useKept, useRemembered, useShell } from "../shell/context";
import { adjust, failures, openSession, type Place, usePlace } from "../shell/place";
import { Empty } from "../ui/Empty";
import { useFileChooser } from "../ui/FileChooser";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { SessionPicker } from "../ui/SessionPicker";
import { tally, Verdict } from "./Verdict";

const example = "rules:\n  - tool_called: search_notes\n  - no_errors: true\n  - max_latency: 2000";

export function Assertions() {
  const { about, confirm, copy, report } = useShell();
  const shown = usePlace("session");
  const newest = useRoute("sessions", { search: "", limit: 0 }).data?.newest?.path;
  const picked = usePlace("checked");
  const pick = (checked: Place["checked"]) => adjust({ checked });
  const open = (shown !== failures && shown) || "";
  const session = picked?.over === open ? picked.path : open || newest || "";
  const [file, setFile] = useKept<RulesFile>("rules file", { path: "", text: "" });
  const [text, setText] = useKept("rules text", "");
  const [lastPath, setLastPath] = useRemembered("rules file", "");
  const [results, setLast] = useKept<ResultList | null>("rules results", null);
  const last = results?.of.path === session ? results : null;
  const run = useAction("runRules");
  const unsaved = text !== file.text;

  const start = (rules: RulesFile, on = session) => {
    if (!on || !rules.text.trim()) return;
    pick({ over: open, path: on }); // a newer session must not take the place of the one that the results are for
    run.mutate({ ...rules, session: on }, { onSuccess: setLast, onError: () => setLast(null) });
  };
  const take = (rules: RulesFile) => {
    setFile(rules.path ? rules : { path: "", text: "" });
    setText(rules.text);
    setLastPath(rules.path);
    start(rules);
  };
  const reopen = useEffectEvent(() => {
    if (lastPath && !file.path && !text) call("openRules", { path: lastPath }).then(take, () => setLastPath(""));
  });
  useEffect(() => reopen(), []);
  const opener = useFileChooser("Open a rules file", (path) => call("openRules", { path }).then(take));
  const save = (path: string) => call("saveRules", { path, text, opened: file }).then(take);
  const saver = useFileChooser("Save the rules", save, { saveAs: "sightglass-rules.yaml" });
  const replacing = (act: () => unknown) => () =>
    unsaved && text.trim()
      ? confirm({
          title: "Replace these rules?",
          text: "They have not been saved.",
          verb: "Replace",
          act: async () => act(),
        })
      : act();
  const draft = replacing(() => call("draftRules", { session }).then(take, report));

  return (
    <>
      <div className="toolbar screen-bar">
        <SessionPicker
          label="Session"
          value={session}
          onChange={(path) => {
            pick({ over: open, path });
            start({ path: file.path, text }, path);
          }}
        />
        <button type="button" className="button" disabled={!session} onClick={draft}>
          Draft from this session
        </button>
        <button type="button" className="button" onClick={replacing(opener.choose)}>
          Open rules…
        </button>
        <button
          type="button"
          className="button primary push"
          disabled={!session || !text.trim()}
          onClick={() => start({ path: file.path, text })}
        >
          <Play /> Run
        </button>
      </div>
      {opener.dialog}
      {saver.dialog}
      <div className="checks">
        <section className="rules-editor" aria-label="Rules file">
          <div className="actions">
            <p className="mono muted clip grow" title={file.path}>
              {shortPath(file.path, about.userHome) || "Not saved yet"}
              {file.path && unsaved && " (changed)"}
            </p>
            <button
              type="button"
              className="button small"
              disabled={!unsaved}
              onClick={() => (file.path ? save(file.path).catch(report) : saver.choose())}
            >
              {file.path ? "Save" : "Save…"}
            </button>
            {file.path && (
              <button type="button" className="button small" onClick={saver.choose}>
                Save as…
              </button>
            )}
          </div>
          <textarea
            className="mono"
            aria-label="Rules"
            placeholder={example}
            spellCheck={false}
            value={text}
            onChange={({ target }) => setText(target.value)}
          />
        </section>
        <section className="results" aria-label="Results">
          {run.error ? (
            <Notice tone="error" banner>
              <p role="alert">{sentence(run.error.message)}</p>
            </Notice>
          ) : last ? (
            <>
              <div className="actions results-head">
                <div role="status">
                  <h2>{tally(last.results.map(({ status }) => status))}</h2>
                </div>
                <p className="muted clip">
                  in {last.of.name}, {day(last.of.started)} {clock(last.of.started)}
                </p>
                <button
                  type="button"
                  className="button small push"
                  disabled={!file.path || unsaved}
                  title={!file.path || unsaved ? "Save the rules first" : last.command}
                  onClick={() => copy(last.command)}
                >
                  Copy CLI command
                </button>
              </div>
              <Page>
                {last.results.map((result) => (
                  <Outcome key={`${result.line} ${result.rule}`} result={result} session={last.of.path} />
                ))}
              </Page>
            </>
          ) : (
            <Empty title={run.isPending ? "Running…" : "Check what an agent did"}>
              Rules say which tools a session must call, in what order and how fast. Draft them from a session that went
              well, save them, and run them here or in CI.
            </Empty>
          )}
        </section>
      </div>
    </>
  );
}

function Outcome({ result, session }: { result: Result; session: string }) {
  return (
    <article className="outcome" aria-label={result.rule}>
      <Verdict status={result.status} />
      <div>
        <code>{result.rule}</code>
        <p className="muted">{result.saw}</p>
      </div>
      {result.row >= 0 && (
        <button type="button" className="link" onClick={() => openSession(session, result.row)}>
          Show the call
        </button>
      )}
    </article>
  );
}
