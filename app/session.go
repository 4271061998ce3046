package app

import (
	"os"
	"slices"

	"sightglass/internal/actions"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

// sessionScreen shows one session, or one client's.
type sessionScreen struct{ *shared }

func (ui *sessionScreen) routes() []route {
	return []route{
		get("session", ui.describeSession),
		getSteady("entry", ui.describeEntry),
		post("pause", ui.pauseLoading),
		get("rows", ui.listRows),
		get("move", ui.moveSelection),
		get("locate", ui.locateItem),
		get("suggest", ui.suggestTerms),
		get("detail", ui.describeItem),
		get("tools", ui.listTools),
		get("rules", ui.listRules),
		post("setRule", ui.setRule),
	}
}

type sessionRef struct {
	Session string `json:"session"` // its path
}

type sessionInfo struct {
	ID       string          `json:"id"`
	Name     string          `json:"name"`
	Client   string          `json:"client"`
	Servers  []string        `json:"servers"` // all that are shown
	Paths    []string        `json:"paths"`   // of their sessions
	Live     bool            `json:"live"`
	Opened   bool            `json:"opened"` // a file from outside the folder
	Pinned   bool            `json:"pinned"`
	Metadata bool            `json:"metadata"` // payloads were not captured
	Origin   string          `json:"origin"`   // such as replay; empty for a client's own session
	Loading  *loading        `json:"loading"`
	Telling  *item           `json:"telling"` // what to show until a row is chosen
	Stderr   int             `json:"stderr"`
	NoStderr bool            `json:"noStderr"` // another tool did not capture it
	Notices  []string        `json:"notices"`
	Failures []launchFailure `json:"failures"`
	Waiting  bool            `json:"waiting"` // a call is open, so the figures change with the clock
	Stats    statsBar        `json:"stats"`
}

type loading struct {
	Share  float64 `json:"share"`
	Paused bool    `json:"paused"`
}

type launchFailure struct {
	Session string   `json:"session"`
	Message string   `json:"message"`
	Command string   `json:"command"`
	Folder  string   `json:"folder"`
	Path    string   `json:"path"`
	Stderr  []string `json:"stderr"`
	// Cause and Fix are set if the error is a known one.
	Cause string `json:"cause"`
	Fix   string `json:"fix"`
}

type statsBar struct {
	tally
	Span     float64    `json:"span"`
	Thinking float64    `json:"thinking"`
	Tokens   int64      `json:"tokens"`
	Cost     float64    `json:"cost"`
	Price    float64    `json:"price"`
	Tools    []toolsBar `json:"tools"`
	// MoreTools is how many were called besides.
	MoreTools int `json:"moreTools"`
	// Untimed and Unsized say that another tool did not capture what some figures need.
	Untimed bool `json:"untimed"`
	Unsized bool `json:"unsized"`
}

type tally struct {
	Calls   int     `json:"calls"`
	Errors  int     `json:"errors"`
	Slow    int     `json:"slow"`
	Blocked int     `json:"blocked"`
	Average float64 `json:"average"`
	P95     float64 `json:"p95"`
	Output  int64   `json:"output"`
}

type toolsBar struct {
	tally
	Name   string `json:"name"`
	Filter string `json:"filter"` // the term that picks its calls
}

func newTally(g *stats.Group) tally {
	return tally{g.Calls, g.Failed + g.Unanswered, g.Slow, g.Blocked, milliseconds(g.Average), milliseconds(g.P95), g.Output}
}

func (ui *sessionScreen) describeSession(of subject) (sessionInfo, error) {
	settings := ui.configs.current().settings
	pins, _ := ui.sessions.library.Pins() // Settings reports a fault
	ui.sessions.mu.Lock()
	defer ui.sessions.mu.Unlock()
	own, sources, err := ui.sessions.sources(of)
	if err != nil {
		return sessionInfo{}, err
	}
	h := own.Header
	info := sessionInfo{
		ID: h.ID, Name: h.Name, Client: library.ClientName(h.Client, own.Client.Name), Metadata: h.Capture == trace.Metadata, Notices: own.Notices(),
		Origin: string(h.Origin), NoStderr: h.Lacks(trace.NoStderr),
		Stats: newStatsBar(ui.sessions.overview(sources, settings.Slow), settings.Price),
	}
	info.Stats.Untimed, info.Stats.Unsized = h.Lacks(trace.NoTimes), h.Lacks(trace.NoPayloads)
	_, info.Opened = ui.sessions.outside(own.Path)
	info.Pinned = !info.Opened
	for _, t := range sources {
		summary, known := ui.sessions.library.Summary(t.Path)
		info.Pinned, info.Paths = info.Pinned && known && pins.Has(&summary), append(info.Paths, t.Path)
		info.Live, info.Stderr, info.Waiting = info.Live || t.Live, info.Stderr+t.StderrCount(), info.Waiting || t.Waiting()
		if t.Trouble() != "" {
			info.Failures = append(info.Failures, newLaunchFailure(t, len(sources) > 1))
		}
		if !slices.Contains(info.Servers, t.Header.Name) {
			info.Servers = append(info.Servers, t.Header.Name)
		}
	}
	if index := own.Telling(); index >= 0 {
		info.Telling = &item{own.Path, index, false}
	}
	if file, err := os.Stat(own.Path); err == nil && own.More && file.Size()-own.Offset() > 4<<20 {
		info.Loading = &loading{float64(own.Offset()) / float64(file.Size()), own.paused}
	}
	if h.Origin == trace.FromSnapshot {
		info.Notices = append(info.Notices, "This is a snapshot. Its placeholders are filled with sample ids, times and names, which no server sent")
	}
	if own.err != nil {
		info.Notices = append(info.Notices, own.err.Error())
	}
	return info, nil
}

func newLaunchFailure(t *timeline.Timeline, named bool) launchFailure {
	l := t.Header.Launch
	failure := launchFailure{Session: t.Path, Message: t.Trouble(), Command: launch.Join(l.Argv), Folder: l.Dir, Path: l.Path}
	if m, sure := actions.KnownCause(&t.Facts); sure {
		failure.Cause, failure.Fix = m.Message, m.Fix
	}
	if named {
		failure.Message = "In " + t.Header.Name + ": " + failure.Message
	}
	for _, line := range t.Stderr {
		failure.Stderr = append(failure.Stderr, phrase.WithoutColours(line))
	}
	return failure
}

func newStatsBar(o *overview, price float64) statsBar {
	const charted = 8
	bar := statsBar{
		tally: newTally(&o.Group), Span: milliseconds(o.Span), Thinking: milliseconds(o.Thinking),
		Tokens: o.Tokens, Cost: o.Cost(price), Price: price, MoreTools: max(len(o.ByTool)-charted, 0),
	}
	for _, g := range o.ByTool[:min(len(o.ByTool), charted)] {
		bar.Tools = append(bar.Tools, toolsBar{newTally(g), g.Name, filter.Exactly("tool", g.Name)})
	}
	return bar
}

type pausing struct {
	Session string `json:"session"`
	Paused  bool   `json:"paused"`
}

func (ui *sessionScreen) pauseLoading(p pausing) (none, error) {
	ui.sessions.mu.Lock()
	defer ui.sessions.mu.Unlock()
	r, err := ui.sessions.reading(p.Session)
	if err == nil {
		r.paused = p.Paused
		ui.sessions.watcher.poke()
	}
	return none{}, err
}
