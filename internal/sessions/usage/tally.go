package usage

import (
	"slices"
	"sort"
	"time"

	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/stats"
)

// When a tool is pointed out.
const (
	// One failure in four is often, once there are enough not to be chance.
	oftenShare, oftenFailures = 4, 3
	// Claude Code warns of a result of 10,000 tokens, and keeps one of 25,000 from the model. These are their bytes.
	largeOnAverage, largeOnce = 40_000, 100_000
)

// Figures sum up some calls of tools.
type Figures struct {
	Calls  int `json:"calls"`
	Failed int `json:"failed"`
	// Median is the median time of the calls that reached the server and have ended.
	Median  float64 `json:"medianMs"`
	P95     float64 `json:"p95Ms"`
	Output  int64   `json:"outputBytes"` // the size of all the answers together
	Largest int64   `json:"largestBytes"`
	// LastUsed is when the newest call began.
	LastUsed    time.Time `json:"lastUsed,omitzero"`
	LastSession string    `json:"lastSession,omitempty"` // the id of that call's session
	Days        []Day     `json:"days"`                  // one element for each day of the period, oldest first

	durations         []int64
	last              int64
	text, largestText int64
}

// A Day is the calls that began on one day.
type Day struct {
	Calls  int `json:"calls"`
	Failed int `json:"failed"`
}

// FailsOften reports whether at least a quarter of the calls failed, and at least three.
func (f *Figures) FailsOften() bool {
	return f.Failed >= oftenFailures && f.Failed*oftenShare >= f.Calls
}

// TooLarge reports whether the answers have too much text for a model, on average or at their largest.
func (f *Figures) TooLarge() bool {
	return f.text > largeOnAverage*int64(f.Calls) || f.largestText > largeOnce
}

// A Period is the time from some moment until now, in the days of that moment's zone.
type Period struct {
	From      time.Time
	midnights []int64 // at which each day but the first begins, in microseconds
}

// NewPeriod returns the period between two moments.
func NewPeriod(from, now time.Time) Period {
	p := Period{From: from}
	year, month, day := from.Date()
	for next := day + 1; ; next++ {
		midnight := time.Date(year, month, next, 0, 0, 0, 0, from.Location())
		if midnight.After(now) {
			return p
		}
		p.midnights = append(p.midnights, midnight.UnixMicro())
	}
}

// Holds reports whether a session was running at any time in the period.
func (p Period) Holds(s *Session) bool {
	return s.Live() || max(s.Started, s.Last) >= p.From.UnixMicro()
}

// NewFigures returns the figures of no call.
func (p Period) NewFigures() *Figures { return &Figures{Days: make([]Day, len(p.midnights)+1)} }

// Tally sums up the calls that began in the period: all together, and by tool.
func (p Period) Tally(sessions []*Session) (all *Figures, byTool map[string]*Figures) {
	all, byTool = p.NewFigures(), map[string]*Figures{}
	from := p.From.UnixMicro()
	for _, s := range sessions {
		for c := range s.Calls() {
			if c.Start < from {
				continue
			}
			own := byTool[s.Tools[c.Tool]]
			if own == nil {
				own = p.NewFigures()
				byTool[s.Tools[c.Tool]] = own
			}
			day := sort.Search(len(p.midnights), func(i int) bool { return p.midnights[i] > c.Start })
			all.add(c, day, s)
			own.add(c, day, s)
		}
	}
	all.finish()
	for _, f := range byTool {
		f.finish()
	}
	return all, byTool
}

func (f *Figures) add(c Call, day int, s *Session) {
	f.Calls++
	f.Days[day].Calls++
	if c.Failed {
		f.Failed++
		f.Days[day].Failed++
	}
	if c.Took >= 0 {
		f.durations = append(f.durations, c.Took)
	}
	f.Output, f.Largest = f.Output+c.Size, max(f.Largest, c.Size)
	f.text, f.largestText = f.text+c.Size-c.Media, max(f.largestText, c.Size-c.Media)
	if c.Start >= f.last {
		f.last, f.LastSession = c.Start, s.ID
	}
}

func (f *Figures) finish() {
	if f.Calls > 0 {
		f.LastUsed = time.UnixMicro(f.last)
	}
	if len(f.durations) > 0 {
		slices.Sort(f.durations)
		f.Median, f.P95 = session.Milliseconds(stats.Percentile(f.durations, 0.5)), session.Milliseconds(stats.Percentile(f.durations, 0.95))
	}
	f.durations = nil
}
