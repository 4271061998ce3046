import "./stats.css";
import { ChartBar, CircleX } from "lucide-react";
import type { ReactNode } from "react";
import type { StatsBar as Stats } from "../api/types.gen";
import { compact, count, dollars, duration, size } from "../format";
import { useRemembered } from "../shell/context";
import { notCaptured } from "./NotCaptured";
import { hasTerm, toggleTerm } from "./terms";

interface Props {
  stats: Stats;
  filter: string;
  onFilter(filter: string): void;
}

export function StatsBar({ stats, filter, onFilter }: Props) {
  const [chart, setChart] = useRemembered("chart", innerHeight < 680 ? "hidden" : "shown");
  const charted = chart === "shown" && stats.tools.length > 0;
  const errors = (
    <span className={stats.errors > 0 ? "tone-error" : ""}>
      {stats.errors > 0 && <CircleX />} {stats.errors.toLocaleString("en")}
    </span>
  );
  const timed = (time: number) => (stats.untimed ? notCaptured : duration(time));
  const sized = (text: string) => (stats.unsized ? notCaptured : text);
  const figures: [string, ReactNode, string?][] = [
    ["Calls", stats.calls.toLocaleString("en")],
    ["Errors", errors, "Calls that failed, or were never answered"],
    ["Average", timed(stats.average)],
    ["p95", timed(stats.p95), "95% of calls took this long or less"],
    ["Span", stats.span > 0 ? duration(stats.span) : timed(0), "From the first call to the last"],
    ["Thinking", timed(stats.thinking), "Between one tool call and the next, not counting pauses of over 5 minutes"],
    ["Output", sized(size(stats.output)), "The size of all answers"],
    ["Est. tokens", sized(`≈${compact(stats.tokens)}`), "Results of tools, prompts and resources, at 4 bytes a token"],
    [
      "Est. cost",
      sized(`≈${dollars(stats.cost)}`),
      `At ${dollars(stats.price)} for a million tokens. You can change the price in Settings`,
    ],
  ];
  const most = stats.tools[0]?.calls ?? 1;
  return (
    <section className={`stats ${charted ? "charted" : ""}`} aria-label="Statistics">
      <dl>
        {figures.map(([name, value, about]) => (
          <div key={name} title={about}>
            <dt>{name}</dt>
            <dd>{value}</dd>
          </div>
        ))}
      </dl>
      {charted && (
        <ul className="chart" aria-label="Calls per tool">
          {stats.tools.map((tool) => (
            <li key={tool.name}>
              <button
                type="button"
                aria-pressed={hasTerm(filter, tool.filter)}
                title={`${tool.name}: ${count(tool.calls, "call")}, ${tool.errors} failed${stats.untimed ? "" : `, ${duration(tool.average)} on average`}`}
                onClick={() => onFilter(toggleTerm(filter, tool.filter, (word) => word.startsWith("tool:")))}
              >
                <span className="clip">{tool.name}</span>
                <span className="chart-bar" style={{ width: `${(100 * tool.calls) / most}%` }}>
                  <span style={{ width: `${(100 * tool.errors) / tool.calls}%` }} />
                </span>
                <span className="number muted">{compact(tool.calls)}</span>
              </button>
            </li>
          ))}
        </ul>
      )}
      {stats.tools.length > 0 && (
        <button
          type="button"
          className="button quiet push"
          aria-label="Chart of calls per tool"
          title={`Chart of calls per tool${stats.moreTools > 0 ? `. The Tools tab has ${stats.moreTools} more` : ""}`}
          aria-pressed={charted}
          onClick={() => setChart(charted ? "hidden" : "shown")}
        >
          <ChartBar />
        </button>
      )}
    </section>
  );
}
