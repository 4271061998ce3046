package app

import (
	"os"
	"slices"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/process/launch"
	"sightglass/internal/sessions/filter"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/stats"
	"sightglass/internal/sessions/timeline"
)

type sessionRef struct {
	Session string `json:"session"` // its path
}

type sessionInfo struct {
	ID       string         `json:"id"`
	Name     string         `json:"name"`
	Client   string         `json:"client"`
	Entry    serverRef      `json:"entry"`
	Servers  []string       `json:"servers"` // all that are shown
	Live     bool           `json:"live"`
	Opened   bool           `json:"opened"` // a file from outside the folder
	Pinned   bool           `json:"pinned"`
	Metadata bool           `json:"metadata"` // payloads were not captured
	Origin   string         `json:"origin"`   // such as replay; empty for a client's own session
	Loading  *loading       `json:"loading"`
	Telling  *item          `json:"telling"` // what to show until a row is chosen
	Stderr   int            `json:"stderr"`
	NoStderr bool           `json:"noStderr"` // another tool did not capture it
	Notices  []string       `json:"notices"`
	Failure  *launchFailure `json:"failure"`
	Stats    statsBar       `json:"stats"`
}

type loading struct {
	Share  float64 `json:"share"`
	Paused bool    `json:"paused"`
}

type launchFailure struct {
	Message string   `json:"message"`
	Command string   `json:"command"`
	Folder  string   `json:"folder"`
	Path    string   `json:"path"`
	Stderr  []string `json:"stderr"`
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

// An overview is what takes a pass over every row.
type overview struct {
	*stats.Stats
	axis *timeline.Axis

	sources []*timeline.Timeline
	slow    time.Duration
	state   [2]int64  // how much had been read, and how many sources were over
	goodTo  time.Time // it is not made again before then
	renewal *time.Timer
}

// overview is called with the lock held. In a long session it may lag, so that
// making it never takes more than a tenth of the time.
func (a *App) overview(sources []*timeline.Timeline, slow time.Duration) *overview {
	var state [2]int64
	for _, t := range sources {
		if state[0] += t.Offset(); t.Finished() {
			state[1]++
		}
	}
	o := a.lastOverview
	if o != nil && o.slow == slow && slices.Equal(o.sources, sources) {
		if o.state == state {
			return o
		}
		if wait := time.Until(o.goodTo); wait > 0 {
			if o.renewal == nil {
				o.renewal = time.AfterFunc(wait, func() { a.changes.bump(&a.changes.now.Open) })
			}
			return o
		}
	}
	began := time.Now()
	o = &overview{Stats: stats.Of(timeline.InOrder(sources), slow), axis: timeline.NewAxis(timeline.InOrder(sources), timeline.Now(sources)), sources: sources, slow: slow, state: state}
	o.goodTo, a.lastOverview = time.Now().Add(9*time.Since(began)), o
	return o
}

func (a *App) describeSession(of subject) (sessionInfo, error) {
	settings := a.configs.current().settings
	pins, _ := a.sessions.library.Pins() // Settings reports a fault
	a.sessions.mu.Lock()
	defer a.sessions.mu.Unlock()
	own, sources, err := a.sources(of)
	if err != nil {
		return sessionInfo{}, err
	}
	h := own.Header
	info := sessionInfo{
		ID: h.ID, Name: h.Name, Client: library.ClientName(h.Client, own.Client.Name), Metadata: h.Capture == trace.Metadata, Notices: own.Notices(),
		Entry: serverRef{Client: h.Client, Server: h.Name}, Origin: string(h.Origin), NoStderr: h.Lacks(trace.NoStderr),
		Stats: newStatsBar(a.overview(sources, settings.Slow), settings.Price),
	}
	info.Stats.Untimed, info.Stats.Unsized = h.Lacks(trace.NoTimes), h.Lacks(trace.NoPayloads)
	_, info.Opened = a.sessions.outside(own.Path)
	if summary, known := a.sessions.library.Summary(own.Path); known {
		info.Pinned = pins.Has(&summary)
	}
	for _, t := range sources {
		info.Live, info.Stderr = info.Live || t.Live, info.Stderr+t.StderrCount()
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
	if own.err != nil {
		info.Notices = append(info.Notices, own.err.Error())
	}
	if own.Ending != nil && own.Ending.Failed() {
		info.Failure = &launchFailure{"The server " + own.Ending.String(), launch.Join(h.Launch.Argv), h.Launch.Dir, h.Launch.Path, slices.Clone(own.Stderr)}
	}
	return info, nil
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

func (a *App) pauseLoading(p pausing) (none, error) {
	a.sessions.mu.Lock()
	defer a.sessions.mu.Unlock()
	r, err := a.reading(p.Session)
	if err == nil {
		r.paused = p.Paused
		a.watcher.poke()
		a.changes.bump(&a.changes.now.Open)
	}
	return none{}, err
}
