import "./overview.css";
import { ArrowDown, ArrowUp } from "lucide-react";
import { useRoute } from "../api/hooks";
import { useKept, useRemembered } from "../shell/context";
import { show } from "../shell/place";
import { Empty } from "../ui/Empty";
import { Notice } from "../ui/Notice";
import { Page } from "../ui/Page";
import { columns, type Order, sorted } from "./columns";
import { EntryRows } from "./Rows";

const periods = { "24h": "Last 24 hours", "7d": "Last 7 days", "30d": "Last 30 days", "90d": "Last 90 days" };

/** How each entry and tool was used, across sessions. */
export function OverviewScreen() {
  const [since, setSince] = useRemembered("overview period", "7d");
  const [order, setOrder] = useKept<Order>("overview order", { by: "Calls", reversed: false });
  const { data: list } = useRoute("overview", { since }, { needed: true });
  if (!list) return null;
  const heading = (by: Order["by"]) => {
    const ascending = order.reversed !== (by === "Server");
    const direction = ascending ? "ascending" : "descending";
    return (
      <th
        key={by}
        scope="col"
        className={by === "Server" ? "" : "number"}
        aria-sort={order.by === by ? direction : undefined}
      >
        <button type="button" onClick={() => setOrder({ by, reversed: order.by === by && !order.reversed })}>
          {by}
          {order.by === by && (ascending ? <ArrowUp /> : <ArrowDown />)}
        </button>
      </th>
    );
  };
  const choose = (
    <button type="button" className="button" onClick={() => show("Servers")}>
      Choose a server to record
    </button>
  );
  return (
    <section className="overview" aria-label="Overview">
      <div className="overview-head actions">
        <h2>Overview</h2>
        <p className="muted clip grow">{list.covers}</p>
        <select aria-label="Period" value={since} onChange={({ target }) => setSince(target.value)}>
          {Object.entries(periods).map(([value, title]) => (
            <option key={value} value={value}>
              {title}
            </option>
          ))}
        </select>
      </div>
      <Page className="overview-page">
        {list.reading && <Notice tone="busy">Reading the sessions. Each is read only once.</Notice>}
        {list.warnings.map((warning) => (
          <Notice key={warning} tone="warn">
            {warning}
          </Notice>
        ))}
        {!list.reading && list.rows.length === 0 && (
          <Empty title="No client has used a recorded server in this period" actions={choose}>
            Replays, mocks, imports, calls from Try and the demo do not count.
          </Empty>
        )}
        {list.rows.length > 0 && (
          <table className="table use">
            <thead>
              <tr>
                {heading("Server")}
                {(Object.keys(columns) as Order["by"][]).map(heading)}
                <th scope="col">By day</th>
                <th scope="col">Worth a look</th>
              </tr>
            </thead>
            {sorted(list.rows, order).map((row) => (
              <EntryRows
                key={row.key}
                row={row}
                order={order}
                twin={list.rows.some(
                  (other) => other !== row && other.name === row.name && other.client === row.client,
                )}
              />
            ))}
          </table>
        )}
        {list.rows.length > 0 && (
          <p className="muted">
            Tokens are an estimate for the names, descriptions and input schemas. {list.notes.join(" ")}
          </p>
        )}
      </Page>
    </section>
  );
}
