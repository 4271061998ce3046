package lint

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

var paginationLoop = Rule{
	ID: "pagination-loop", Severity: Error, Fault: ServerFault,
	Summary: "A listing gives a nextCursor that it has given before.",
	Why:     "A client that follows cursors never reaches the end.",
	Fix:     "Give each page a new cursor, and leave nextCursor out of the last. An empty string is still a cursor.",
	Except:  "A page that is fetched again may give the same cursor again, and so may a new listing.",
	Source:  modernSpec + "server/utilities/pagination",
	Needs:   Needs{Evidence: "No listing was answered."},
	Watch: func(p *Pass) {
		type listing struct {
			conn   int64
			method uint64
		}
		type cursor struct {
			listing
			run    int
			digest uint64
		}
		var runs recentCache[listing, int]    // the row that began each listing
		var ledTo recentCache[cursor, uint64] // the page that gave each cursor
		asked := map[int]uint64{}             // by row; 0 is the first page
		p.OnRequest(func(m *Message) {
			if c := m.Params.Get("cursor"); c.Type == gjson.String {
				asked[m.Call.Index] = digest(c.Str)
			} else {
				runs.set(listing{m.Record.Conn, digest(m.Method)}, m.Call.Index)
			}
		}, mcp.ListMethods...)
		p.OnSettled(func(c *session.Call) { delete(asked, c.Index) }, mcp.ListMethods...)
		p.OnResponse(func(m *Message) {
			p.Checked()
			next := m.Result.Get("nextCursor")
			if next.Type != gjson.String {
				return
			}
			if obscured(m.Record, next.Str) {
				p.Skip("A cursor was redacted or cut.")
				return
			}
			of, page := listing{m.Record.Conn, digest(m.Subject)}, asked[m.Call.Index]
			run, _ := runs.get(of)
			c := cursor{of, run, digest(next.Str)}
			if earlier, given := ledTo.get(c); c.digest == page || given && earlier != page {
				hit := bySender(m, "repeats a cursor in "+m.Subject+", so the listing never ends")
				hit.Evidence = "nextCursor: " + next.Raw
				p.Report(hit)
			}
			ledTo.set(c, page)
		}, mcp.ListMethods...)
	},
}
