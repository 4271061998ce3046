package mock

import (
	"strconv"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A task is where a task's last known state lies. The recorded client may have heard
// of the end without polling for it, and one that does poll must come to an end too.
type task struct {
	state  ref
	path   string // within that message
	ending string // the status that its call ended with
}

func over(state gjson.Result) bool {
	status := state.Get("status").Str
	return status == "completed" || status == "failed" || status == "cancelled"
}

func (l *loader) noteTask(s *session.Sighting, d *draft) {
	if d.call == nil || d.call.Task == "" || d.method == mcp.GetTaskResult && s.Kind == jsonrpc.Response {
		return
	}
	for _, path := range []string{"result.task", "result", "params"} {
		if state := gjson.Get(s.Raw, path); state.Get("taskId").Str == d.call.Task && state.Get("status").Exists() {
			l.tasks[d.call.Task] = &task{state: l.at, path: path}
			return
		}
	}
}

// finalState answers a poll for which no recorded one is left, or returns "".
func (r *Recording) finalState(poll jsonrpc.Message, modern bool) string {
	t := r.tasks[poll.Params.Get("taskId").Str]
	if poll.Method != mcp.GetTask || t == nil {
		return ""
	}
	state := gjson.Get(r.read(t.state).Raw, t.path)
	text := state.Raw
	if !over(state) && t.ending != "" {
		text = jsonrpc.Replaced(text, "status", encode(t.ending))
	}
	if !modern || text == "" {
		return text
	}
	if !state.Get("resultType").Exists() {
		return `{"resultType":"complete",` + strings.TrimPrefix(text, "{")
	}
	return jsonrpc.Replaced(text, "resultType", `"complete"`)
}

// asTask returns the start of a task whose outcome is at a place. A snapshot keeps only
// the outcome, and before 2026-07-28 a client that asked for a task takes nothing else.
func (c *conn) asTask(outcome ref) string {
	c.mu.Lock()
	defer c.mu.Unlock()
	id := "task-" + strconv.Itoa(len(c.outcomes)+1)
	c.outcomes[id] = outcome
	return `{"task":` + completed(id) + `}`
}

func completed(id string) string {
	const when = `"2001-01-01T01:01:01Z"`
	return `{"taskId":"` + id + `","status":"completed","ttl":null,"createdAt":` + when + `,"lastUpdatedAt":` + when + `}`
}

// aboutOwnTask answers a request about a task that asTask began, or returns "".
func (c *conn) aboutOwnTask(m jsonrpc.Message) string {
	id := m.Params.Get("taskId").Str
	c.mu.Lock()
	outcome, known := c.outcomes[id]
	c.mu.Unlock()
	switch {
	case known && m.Method == mcp.GetTask:
		return jsonrpc.NewResult(m.ID.Raw, completed(id))
	case known && m.Method == mcp.GetTaskResult:
		return jsonrpc.Replaced(c.read(outcome).Raw, "id", m.ID.Raw)
	}
	return ""
}
