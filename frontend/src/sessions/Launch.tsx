import { useRoute } from "../api/hooks";
import type { Value } from "../api/types.gen";
import { sentence } from "../format";
import { Empty } from "../ui/Empty";
import { Page } from "../ui/Page";

/** The client's launch beside the terminal's. */
export function Launch({ session }: { session: string }) {
  const { data, error } = useRoute("launch", { session });
  if (error) return <Empty title="The launch cannot be shown">{sentence(error.message)}</Empty>;
  if (!data) return <Empty title="Asking your shell…" />;
  return (
    <Page>
      <table className="table launch">
        <thead>
          <tr>
            <td />
            <th scope="col">As the client started it</th>
            <th scope="col">In your terminal now</th>
          </tr>
        </thead>
        <tbody>
          {data.aspects.map((aspect) => (
            <tr key={aspect.name}>
              <th scope="row">
                {aspect.name} {aspect.differs && <span className="tone-warn">≠ differs</span>}
              </th>
              <Values values={aspect.client} />
              <Values values={aspect.terminal} />
            </tr>
          ))}
        </tbody>
      </table>
    </Page>
  );
}

function Values({ values }: { values: Value[] }) {
  return (
    <td className="mono">
      {values.length === 0 && <span className="muted">none</span>}
      {[...new Map(values.map((value) => [value.text, value])).values()].map(({ text, only }) => (
        <div key={text}>{only ? <mark>{text}</mark> : text}</div>
      ))}
    </td>
  );
}
