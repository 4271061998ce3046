import "./tools.css";
import { ChevronDown, ChevronRight, Play } from "lucide-react";
import { useState } from "react";
import { useRoute } from "../api/hooks";
import type { Peer, ToolRow } from "../api/types.gen";
import { compact, count, duration, sentence } from "../format";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";
import { notCaptured } from "./NotCaptured";
import { Piece } from "./Piece";
import { covered, RuleButtons } from "./RuleButtons";

const noMatches: [] = [];

interface Actions {
  onCalls(filter: string): void;
  onCall(tool: string): void;
}

export function Tools({ session, ...actions }: { session: string } & Actions) {
  const { data: list, error } = useRoute("tools", { session });
  const scope = useRoute("entry", { session }).data?.scope;
  if (error) return <Empty title="The tools cannot be shown">{sentence(error.message)}</Empty>;
  if (!list) return null;
  const listed = list.tools.filter((tool) => tool.definition).length;
  const when = list.onDemand ? "in all. This client loads them on demand" : "in each request to the model";
  return (
    <Page>
      <dl className="facts peers">
        {!list.noHandshake && (
          <>
            <Side title="Server" peer={list.server} />
            <Side title="Client" peer={list.client} />
          </>
        )}
        <div>
          <dt>Protocol</dt>
          <dd>{list.noHandshake ? "The handshake was not captured" : list.protocol || "Not agreed"}</dd>
        </div>
        <div>
          <dt>Tools</dt>
          <dd>
            {list.listed
              ? `${count(listed, "definition")}, which cost an estimated ${count(list.tokens, "token")} ${when}`
              : "The client did not list them in this session"}
          </dd>
        </div>
      </dl>
      {list.tools.length > 0 && (
        <table className="table tools">
          <thead>
            <tr>
              <th scope="col">Tool</th>
              <th scope="col">Description</th>
              {["Est. tokens", "Calls", "Errors", "Average", "p95"].map((name) => (
                <th key={name} scope="col" className="number">
                  {name}
                </th>
              ))}
              <th scope="col" className="number">
                {scope ? (
                  `Rules for every “${scope.server}” ${covered(scope)}`
                ) : (
                  <span className="unseen">Actions</span>
                )}
              </th>
            </tr>
          </thead>
          <tbody>
            {list.tools.map((tool) => (
              <Tool key={tool.name} session={session} tool={tool} untimed={list.untimed} {...actions} />
            ))}
          </tbody>
        </table>
      )}
    </Page>
  );
}

function Side({ title, peer }: { title: string; peer: Peer }) {
  return (
    <div>
      <dt>{title}</dt>
      <dd className="peer">
        <strong>{peer.name || "Unnamed"}</strong> {peer.version}
        {peer.capabilities.map((name) => (
          <span key={name} className="tag">
            {name}
          </span>
        ))}
        {peer.capabilities.length === 0 && <span className="muted">with no capabilities</span>}
      </dd>
    </div>
  );
}

function Tool({
  session,
  tool,
  untimed,
  onCalls,
  onCall,
}: { session: string; tool: ToolRow; untimed: boolean } & Actions) {
  const [open, setOpen] = useState(false);
  const { name } = tool;
  const timed = (time: number) => tool.calls > tool.blocked && (untimed ? notCaptured : duration(time));
  return (
    <>
      <tr>
        <th scope="row">
          <button type="button" className="tool-name" aria-expanded={open} title={name} onClick={() => setOpen(!open)}>
            {open ? <ChevronDown /> : <ChevronRight />} <span className="clip">{name}</span>
          </button>
        </th>
        <td className="clip muted">{tool.definition ? tool.description : "Not in the last listing"}</td>
        <td className="number">{tool.definition && `≈${compact(tool.tokens)}`}</td>
        <td className="number">
          {tool.calls > 0 && (
            <button
              type="button"
              className="link"
              aria-label={`Show ${count(tool.calls, "call")} of ${name}`}
              onClick={() => onCalls(tool.filter)}
            >
              {tool.calls.toLocaleString("en")}
            </button>
          )}
        </td>
        <td className="number tone-error">{tool.errors > 0 && `${compact(tool.errors)} failed`}</td>
        <td className="number">{timed(tool.average)}</td>
        <td className="number">{timed(tool.p95)}</td>
        <td>
          <div className="actions">
            {tool.definition && (
              <button
                type="button"
                className="button small quiet"
                aria-label={`Call ${name}`}
                title="Call it now, with arguments of your own"
                onClick={() => onCall(name)}
              >
                <Play /> Call
              </button>
            )}
            <RuleButtons session={session} tool={name} brief />
          </div>
        </td>
      </tr>
      {open && (
        <tr>
          <td colSpan={8} className="tool-definition">
            <p>{tool.definition ? tool.description : "Its definition was not recorded."}</p>
            {tool.definition && (
              <Piece
                block={{ kind: "json", label: "", text: tool.definition, media: "" }}
                title={`the definition of ${name}`}
                matches={noMatches}
              />
            )}
          </td>
        </tr>
      )}
    </>
  );
}
