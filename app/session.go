package app

import (
	"sightglass/internal/jsonrpc"
	"sightglass/internal/launch"
	"sightglass/internal/session"
	"sightglass/internal/timeline"
	"sightglass/internal/trace"
)

// maxPage is the most rows that one reply holds.
const maxPage = 500

type sessionRef struct {
	Session string `json:"session"` // its path
}

type sessionInfo struct {
	Name     string         `json:"name"`
	Client   string         `json:"client"`
	Live     bool           `json:"live"`
	Loading  bool           `json:"loading"`
	Metadata bool           `json:"metadata"` // payloads were not captured
	Rows     int            `json:"rows"`
	Telling  int            `json:"telling"` // the row to show until one is chosen; -1 for none
	Notices  []string       `json:"notices"`
	Failure  *launchFailure `json:"failure"`
}

type launchFailure struct {
	Message string   `json:"message"`
	Command string   `json:"command"`
	Folder  string   `json:"folder"`
	Path    string   `json:"path"`
	Stderr  []string `json:"stderr"`
}

func (a *App) describeSession(ref sessionRef) (sessionInfo, error) {
	return withTimeline(a, ref.Session, func(t *timeline.Timeline) (sessionInfo, error) {
		h := t.Header
		info := sessionInfo{
			Name: h.Name, Client: clientName(h.Client, t.Client.Name), Live: t.Live, Loading: t.More,
			Metadata: h.Capture == trace.Metadata, Rows: len(t.Rows()), Telling: t.Telling(), Notices: t.Notices(),
		}
		if t.Ending != nil && t.Ending.Failed() {
			info.Failure = &launchFailure{"The server " + t.Ending.String(), launch.Join(h.Launch.Argv), h.Launch.Dir, h.Launch.Path, t.Stderr}
		}
		return info, nil
	})
}

type tone string

const (
	toneNone    tone = "none"
	tonePending tone = "pending"
	toneWarn    tone = "warn"
	toneError   tone = "error"
)

type rowQuery struct {
	Session string `json:"session"`
	From    int    `json:"from"`
	Count   int    `json:"count"`
}

type rowPage struct {
	Total int   `json:"total"`
	From  int   `json:"from"`
	Rows  []row `json:"rows"`
}

type row struct {
	Index      int     `json:"index"`
	Title      string  `json:"title"`
	FromServer bool    `json:"fromServer"`
	Tone       tone    `json:"tone"`
	Verdict    string  `json:"verdict"`
	Summary    string  `json:"summary"`
	Start      float64 `json:"start"` // milliseconds since 1970
	Took       float64 `json:"took"`  // milliseconds; negative while there is no outcome
}

func newRow(c *session.Call) row {
	r := row{
		Index: c.Index, Title: c.Title(), FromServer: c.From == trace.Server && c.Kind == session.KindCall, Tone: toneNone,
		Verdict: c.Verdict(), Summary: jsonrpc.Clip(c.Summary(), 300), Start: float64(c.Start.UnixMicro()) / 1000, Took: -1,
	}
	if !c.End.IsZero() {
		r.Took = float64(c.Took().Microseconds()) / 1000
	}
	switch {
	case c.Status == session.Failed || c.Unanswered:
		r.Tone = toneError
	case c.Kind != session.KindCall || c.Status == session.Cancelled:
		r.Tone = toneWarn
	case c.Status == session.Pending:
		r.Tone = tonePending
	}
	return r
}

// listRows gives the last rows if From is negative.
func (a *App) listRows(q rowQuery) (rowPage, error) {
	return withTimeline(a, q.Session, func(t *timeline.Timeline) (rowPage, error) {
		page := rowPage{Total: len(t.Rows()), From: q.From}
		count := min(q.Count, maxPage)
		if q.From < 0 {
			page.From = max(page.Total-count, 0)
		}
		for i := page.From; i < min(page.From+count, page.Total); i++ {
			page.Rows = append(page.Rows, newRow(t.Call(i)))
		}
		return page, nil
	})
}
