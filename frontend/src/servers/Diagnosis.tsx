import { Stethoscope } from "lucide-react";
import { type ReactNode, useEffect, useState } from "react";
import { call } from "../api/client";
import { useRoute } from "../api/hooks";
import type { Diagnosis as Findings, ServerRow } from "../api/types.gen";
import { sentence } from "../format";
import { CommandButton } from "../shell/CommandButton";
import { useShell } from "../shell/context";
import { Diff } from "../ui/Diff";
import { Notice } from "../ui/Notice";
import { type Answers, Questions } from "./Questions";
import { RestartNow } from "./Restart";

export function CheckAll() {
  const { report } = useShell();
  const running = useRoute("diagnoses", {}).data?.running ?? 0;
  return running > 0 ? (
    <button type="button" className="button" onClick={() => call("cancelChecks", { key: "" }).catch(report)}>
      Cancel ({running} left)
    </button>
  ) : (
    <CommandButton id="checkAll" icon={<Stethoscope />}>
      Check all
    </CommandButton>
  );
}

interface Props {
  server: ServerRow;
  diagnosis: Findings;
  /** View change and Undo. */
  changeActions: ReactNode;
}

/** What the doctor is doing to a server, or has found. */
export function Diagnosis({ server, diagnosis, changeActions }: Props) {
  const { report } = useShell();
  const { key } = server;
  const { question, problems, status } = diagnosis;
  // One answer can uncover the next question, and nothing is written until all are right, so each try sends them all.
  const [answers, setAnswers] = useState<Answers>({});
  useEffect(() => {
    if (status === "fixed") setAnswers({});
  }, [status]);
  const repair = () => call("check", { key, fix: true, answers });
  const button = (text: string, act: () => Promise<unknown>, look = "") => (
    <button type="button" className={`button small ${look}`} onClick={() => act().catch(report)}>
      {text}
    </button>
  );

  if (question) {
    const answers = (
      <>
        {button("No", () => call("answer", { key, yes: false }))}
        {button("Yes", () => call("answer", { key, yes: true }), "primary")}
      </>
    );
    return (
      <Notice tone="warn" actions={answers}>
        <p role="alert">{question.text}</p>
        {question.diff && <Diff text={question.diff} />}
      </Notice>
    );
  }
  if (diagnosis.doing) {
    return (
      <Notice tone="busy" actions={button("Cancel", () => call("cancelChecks", { key }))}>
        <p role="status">{diagnosis.doing.replace(/\.?$/, "…")}</p>
      </Notice>
    );
  }
  if (status === "ok") return <Notice tone="ok">{diagnosis.proof}</Notice>;
  if (status === "fixed") {
    return (
      <Notice
        tone="ok"
        actions={
          <>
            {changeActions}
            <RestartNow server={server} />
          </>
        }
      >
        <p>
          <strong>Fixed.</strong> {diagnosis.proof} {!server.running && `${server.reload} to use it.`}
        </p>
        {[...diagnosis.steps.map((step) => `Applied: ${step}`), diagnosis.caveat].filter(Boolean).map((step) => (
          <p key={step} className="muted">
            {step}
          </p>
        ))}
      </Notice>
    );
  }
  if (problems.length === 0)
    return server.remote && diagnosis.proof ? <Notice tone="info">{diagnosis.proof}</Notice> : null;

  // Until a launch has failed, a problem is only a forecast.
  const seen = (status === "broken" || diagnosis.ending !== "") && !problems.every((problem) => problem.assumed);
  const fix =
    (problems.every((problem) => problem.repairable) || problems.some((problem) => problem.mends)) &&
    button(problems.some((problem) => problem.cause === "unknown") ? "Try more" : "Apply fix", repair, "primary");
  const questions = new Map(problems.flatMap((problem) => problem.questions ?? []).map((one) => [one.id, one]));
  return (
    <Notice tone={seen ? "error" : "warn"} actions={fix}>
      {diagnosis.error && <p role="alert">{sentence(diagnosis.error)}</p>}
      {problems.map((problem) => (
        <div key={problem.message} className={problem.questions ? "asking" : undefined}>
          <p>{problem.message}</p>
          <p className="muted">Fix: {problem.fix}</p>
        </div>
      ))}
      {questions.size > 0 && (
        <Questions
          questions={[...questions.values()]}
          answers={answers}
          onChange={setAnswers}
          onSubmit={() => repair().catch(report)}
        />
      )}
      {diagnosis.stdout.length > 0 && (
        <details>
          <summary className="muted">What the server wrote on stdout, besides its messages</summary>
          <pre>{diagnosis.stdout.join("\n")}</pre>
        </details>
      )}
      {diagnosis.stderr.length > 0 && (
        <details>
          <summary className="muted">{diagnosis.heading}</summary>
          <pre>{diagnosis.stderr.join("\n")}</pre>
        </details>
      )}
    </Notice>
  );
}
