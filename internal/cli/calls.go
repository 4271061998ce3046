package cli

import (
	"encoding/json"
	"fmt"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/jsonrpc"
	"sightglass/internal/phrase"
	"sightglass/internal/session"
	"sightglass/internal/trace"
)

type callJSON struct {
	Method   string          `json:"method"`
	Name     string          `json:"name"`
	Status   session.Status  `json:"status"`
	Error    string          `json:"error"`
	Seq      int64           `json:"seq"`
	ID       json.RawMessage `json:"id,omitempty"`
	From     trace.Side      `json:"from"`
	Started  time.Time       `json:"started"`
	Duration float64         `json:"durationMs"`
	Size     int64           `json:"size"`
	Note     string          `json:"note,omitempty"`
	Payload  trace.Payload   `json:"payload,omitempty"`
	Redacted bool            `json:"redacted,omitempty"`
}

func newCallJSON(c *session.Call) callJSON {
	id := json.RawMessage(c.ID)
	if !json.Valid(id) { // a string that had escapes
		id, _ = json.Marshal(c.ID[1 : len(c.ID)-1])
	}
	return callJSON{
		Method: c.Method, Name: c.Name, Status: c.Status, Error: c.Error, Seq: c.Seq, ID: id, From: c.From, Started: c.Start,
		Duration: float64(c.Took()) / float64(time.Millisecond), Size: c.Size, Note: c.Note, Payload: c.Payload, Redacted: c.Redacted,
	}
}

func callsCommand(in *invocation) *cobra.Command {
	return in.reports(&cobra.Command{
		Use:     "calls [SESSION]",
		Short:   "List a session's calls, with the real error of each that failed",
		Long:    "List a session's calls in the order they were made.\n\n" + sessionHelp,
		Example: "  sightglass calls notes\n  sightglass calls --json | jq '.[] | select(.status == \"failed\")'",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(_ *cobra.Command, args []string) error {
			list := jsonList{to: in.out}
			rows := inOrder{emit: func(c *session.Call) {
				if !in.json {
					in.printCall(c)
				} else if c.Kind == session.KindCall {
					list.add(newCallJSON(c))
				}
			}}
			s, err := in.openSession(args, rows.observer())
			if err != nil {
				return err
			}
			defer s.Close()
			err = s.ReadAll()
			rows.flush()
			if in.json {
				list.close()
			} else if s.Calls == 0 {
				in.note("%s has no calls.", s.Header.Name)
			}
			in.noteEnding(s)
			return err
		},
	})
}

// inOrder passes rows on in the order they began, each as soon as it and all before it are settled.
type inOrder struct {
	emit    func(*session.Call)
	waiting []*session.Call
}

func (q *inOrder) observer() session.Observer {
	return session.Observer{
		Started: func(c *session.Call) { q.waiting = append(q.waiting, c) },
		Settled: func(*session.Call) {
			for len(q.waiting) > 0 && q.waiting[0].Settled() {
				q.emit(q.waiting[0])
				q.waiting[0], q.waiting = nil, q.waiting[1:]
			}
		},
	}
}

// flush passes on the rest as they stand, which in a live session is unfinished.
func (q *inOrder) flush() {
	for _, c := range q.waiting {
		q.emit(c)
	}
	q.waiting = nil
}

func (in *invocation) printCall(c *session.Call) {
	glyph, tint := "✓", green
	switch {
	case c.Status == session.Failed || c.Unanswered:
		glyph, tint = "✗", red
	case c.Kind != session.KindCall || c.Status == session.Cancelled:
		glyph, tint = "!", yellow
	case c.Status == session.Pending:
		glyph, tint = "…", dim
	}
	title, took, summary := c.Title(), "", paint(dim, jsonrpc.Clip(c.Summary(), 160))
	if c.From == trace.Server && c.Kind == session.KindCall {
		title = "← " + title
	}
	if !c.End.IsZero() {
		took = phrase.Duration(c.Took())
	}
	if c.Status != session.OK {
		summary = paint(tint, c.Verdict()+": "+c.Summary())
	}
	in.out.line(paint(dim, c.Start.Local().Format("15:04:05.000 ")), paint(tint, glyph+" "), plain(padRight(title, 28)), plain(fmt.Sprintf(" %7s  ", took)), summary)
}
