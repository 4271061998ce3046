package app

import (
	"cmp"
	"slices"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/readable"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

const (
	// maxPage is the most rows that one reply holds.
	maxPage    = 500
	maxSummary = 400
)

type tone string

const (
	toneNone    tone = "none"
	tonePending tone = "pending"
	toneWarn    tone = "warn"
	toneError   tone = "error"
	toneBlocked tone = "blocked"
)

type rowQuery struct {
	viewQuery
	From  int `json:"from"` // negative for the last rows
	Count int `json:"count"`
}

type rowPage struct {
	Total   int     `json:"total"`
	Of      int     `json:"of"`      // with no filter
	Seen    int     `json:"seen"`    // of those; fewer while a search goes on
	Whole   bool    `json:"whole"`   // nothing that has been recorded is still to be read or searched
	Waiting bool    `json:"waiting"` // a call is open, so the rows change with the clock
	Fault   string  `json:"fault"`
	From    int     `json:"from"`
	Rows    []row   `json:"rows"`
	Length  float64 `json:"length"` // of the waterfall, in its own milliseconds
}

type row struct {
	Item       item     `json:"item"`
	Server     string   `json:"server"`
	Title      string   `json:"title"`
	FromServer bool     `json:"fromServer"`
	Tone       tone     `json:"tone"`
	Verdict    string   `json:"verdict"`
	Summary    string   `json:"summary"`
	Marks      []string `json:"marks"`
	Warnings   []string `json:"warnings"` // those of Marks that suggest trouble
	Slow       bool     `json:"slow"`
	Start      float64  `json:"start"` // milliseconds since 1970
	Took       float64  `json:"took"`  // milliseconds; negative while there is no outcome
	// Left and Right are on the waterfall, and Idle is the compressed pause before it.
	Left  float64 `json:"left"`
	Right float64 `json:"right"`
	Idle  float64 `json:"idle"`
}

func (ui *sessionScreen) listRows(q rowQuery) (rowPage, error) {
	return withView(ui, q.viewQuery, func(v *view) rowPage {
		matches, axis := v.Matches(), ui.sessions.overview(v.Sources, v.slow).axis
		page := rowPage{Total: len(matches), Whole: v.whole(), Fault: v.fault, From: q.From, Length: float64(axis.Length()) / 1000}
		page.Waiting = slices.ContainsFunc(v.Sources, (*timeline.Timeline).Waiting)
		page.Seen, page.Of = v.Progress()
		now := timeline.Now(v.Sources)
		count := min(max(q.Count, 0), maxPage)
		if q.From < 0 || q.From >= page.Total {
			page.From = max(page.Total-count, 0)
		}
		for _, ref := range matches[page.From:min(page.From+count, page.Total)] {
			t, it := v.Sources[ref.Source], v.item(ref)
			r, start, end := newRow(t, it, v.slow), v.Time(ref), v.Time(ref)
			if !it.Line {
				end, r.Idle = t.Rows()[it.Index].BusyUntil(now), float64(axis.IdleBefore(start))/1000
			}
			r.Left, r.Right = float64(axis.At(start))/1000, float64(axis.At(end))/1000
			page.Rows, page.Length = append(page.Rows, r), max(page.Length, r.Right)
		}
		return page
	})
}

func newRow(t *timeline.Timeline, it item, slow time.Duration) row {
	if it.Line {
		return lineRow(t, it)
	}
	c := t.Call(it.Index)
	r := row{
		Item: it, Server: t.Header.Name, Title: c.Title(), FromServer: c.From == trace.Server && c.Kind == session.KindCall, Tone: toneOf(c),
		Verdict: c.Verdict(), Summary: jsonrpc.Clip(c.Summary(), maxSummary), Marks: c.Marks(), Slow: filter.Slow(c.Method, t.Lasted(c), slow),
		Start: float64(c.Start.UnixMicro()) / 1000, Took: -1, Warnings: c.Warnings(),
	}
	if !c.End.IsZero() {
		r.Took = milliseconds(c.Took())
	}
	return r
}

func toneOf(c *session.Call) tone {
	switch {
	case c.Status == session.Failed || c.Unanswered:
		return toneError
	case c.Status == session.Blocked:
		return toneBlocked
	case c.Kind != session.KindCall || c.Status == session.Cancelled:
		return toneWarn
	case c.Status == session.Pending:
		return tonePending
	}
	return toneNone
}

// lineRow shows one record as it is.
func lineRow(t *timeline.Timeline, it item) row {
	line := t.Lines()[it.Index]
	record := t.Record(line.Place())
	r := row{
		Item: it, Server: t.Header.Name, Title: string(record.Type), Verdict: "Line of the trace", FromServer: record.From == trace.Server, Tone: toneNone,
		Summary: jsonrpc.Clip(cmp.Or(record.Message, phrase.WithoutColours(record.Text)), maxSummary), Start: float64(line.Time) / 1000, Took: -1,
	}
	switch {
	case record.Diverted:
		r.Marks = []string{"from stdout"}
	case record.HTTP != nil:
		r.Summary, _, _ = strings.Cut(readable.HTTP(record.HTTP), "\n")
	case record.Ending != nil:
		r.Summary = "The server " + record.Ending.String()
	case record.Type == trace.Message && strings.HasPrefix(record.Message, "["):
		r.Title, r.Verdict = "batch", "Batch from the "+string(record.From)
	case record.Type == trace.Message:
		_, m := t.Part(session.Part{Place: line.Place()})
		r.Title, r.Verdict = cmp.Or(m.Method, "response"), messageLabel(record, m)
		if m.Kind == jsonrpc.Response && line.Row() >= 0 {
			owner := t.Rows()[line.Row()]
			if r.Title = strings.TrimSpace(cmp.Or(owner.Name, owner.Method) + " response"); owner.Status == session.Failed {
				r.Tone = toneError
			}
		}
	case line.Row() >= 0:
		r.Tone = toneWarn
	}
	return r
}
