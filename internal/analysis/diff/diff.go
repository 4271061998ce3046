// Package diff compares two sessions: their calls, aligned by what they are, and
// their tools, versions, launches and findings. It is the one diff engine.
package diff

import (
	"cmp"
	"context"
	"os"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sightglass/internal/analysis/lint"
	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
)

// Options say how to compare.
type Options struct {
	Rules
	Lint lint.Options
	// Replay is set if the later session is a replay of the earlier one, or with Reversed the earlier of the later.
	// Only the calls that were played are compared, and Sightglass's own launch and conduct are no news.
	Replay   *trace.Replay
	Reversed bool
	// Rows, if set, are the only calls that are compared: one of the earlier session, and one of the later.
	Rows *[2]int
	// Runtime names the interpreter that a launch ran on, such as "Node 22". It may be nil.
	Runtime func(trace.Launch) string
	// Progress hears what share of the files has been read. It may be nil.
	Progress func(share float64)
}

// Summary counts tool calls, resource reads and prompt gets, and fields within them.
type Summary struct {
	Added       int `json:"added"`
	Removed     int `json:"removed"`
	Changed     int `json:"changed"`
	Unchanged   int `json:"unchanged"`
	Ignored     int `json:"ignored"`     // fields that differ, and are noise or match a pattern
	NotCompared int `json:"notCompared"` // fields that a side lacks
}

// A Comparison keeps both files open, to read a call's changes when they are asked for.
type Comparison struct {
	Summary     Summary
	Definitions []Definition // tools, prompts and resources that differ
	Facts       []Fact
	Findings    []FindingDiff
	// Ignored lists the fields of definitions that Summary.Ignored counts.
	Ignored []Change
	// Notes say what else could not be compared.
	Notes []string

	before, after *side
	rules         Rules
	replay        *trace.Replay
	pairs         []pair
	evidence      sessionEvidence
}

// Compare reads two traces. The caller must Close the result.
func Compare(ctx context.Context, before, after string, o Options) (*Comparison, error) {
	o.Mode = cmp.Or(o.Mode, Semantic)
	var played [2]func(row int) bool
	if o.Replay != nil {
		o.Handles, played = o.Replay.Handles, [2]func(int) bool{playedBy(o.Replay), nil}
	}
	if o.Reversed {
		o.Handles, played = map[string]string{}, [2]func(int) bool{nil, played[0]}
		for live, recorded := range o.Replay.Handles {
			o.Handles[recorded] = live
		}
	}
	if o.Rows != nil {
		played = [2]func(int) bool{func(row int) bool { return row == o.Rows[0] }, func(row int) bool { return row == o.Rows[1] }}
	}
	c := &Comparison{rules: o.Rules, replay: o.Replay}
	var sizes [2]int64
	for i, path := range []string{before, after} {
		if info, err := os.Stat(path); err == nil {
			sizes[i] = info.Size()
		}
	}
	size := sizes[0] + sizes[1]
	var read atomic.Int64
	progress := func(n int64) {
		if done := read.Add(n); o.Progress != nil && size > 0 {
			o.Progress(min(float64(done)/float64(size), 1))
		}
	}
	var errs [2]error
	var reading sync.WaitGroup
	earlier := o
	earlier.Handles = nil
	reading.Go(func() { c.before, errs[0] = readSide(ctx, before, sizes[0], earlier, played[0], progress) })
	c.after, errs[1] = readSide(ctx, after, sizes[1], o, played[1], progress)
	reading.Wait()
	if err := cmp.Or(errs[:]...); err != nil {
		c.Close()
		return nil, err
	}
	if c.before.Header.Capture == trace.Metadata || c.after.Header.Capture == trace.Metadata {
		c.before.forgetArguments()
		c.after.forgetArguments()
	}
	c.identifyBySecrets()
	c.level()
	c.pairs = align(c.before, c.after)
	c.swapConcurrent()
	c.gatherEvidence()
	// Whether ids pair one to one, and times keep to one zone, is known only once all have been met.
	crossed := c.evidence.cross(c.judge(ctx))
	if mixed := c.evidence.zoning.Settle(); crossed || mixed {
		c.judge(ctx)
	}
	if c.compareCatalogues(); len(c.pairs) == 0 && o.Replay != nil && !c.partial() {
		c.Notes = append(c.Notes, "The session has no calls of a tool, a prompt or a resource.")
	}
	if c.NoTraffic() {
		c.Notes = append(c.Notes, "One of the sessions has no messages, so there is nothing to compare.")
	}
	c.compareFacts(o.Runtime)
	if !c.partial() && !c.before.isSnapshot() && !c.after.isSnapshot() { // else they would differ for what was left out
		c.compareFindings(o.Replay != nil)
	}
	if err := ctx.Err(); err != nil {
		c.Close()
		return nil, err
	}
	return c, nil
}

func playedBy(r *trace.Replay) func(row int) bool {
	return func(row int) bool {
		_, listed := slices.BinarySearch(r.Rows, row)
		return listed || r.Rows == nil && row < r.Until
	}
}

// partial reports whether one session is a replay of only some of the other's calls.
func (c *Comparison) partial() bool { return c.replay != nil && c.replay.Rows != nil }

func (c *Comparison) gatherEvidence() {
	c.evidence = sessionEvidence{shifts: shifts{}, idsBefore: c.before.ids, idsNow: c.after.ids, crossed: map[[2]uint64]bool{}}
	c.evidence.shifts.add(0, c.before.Header.Time, c.after.Header.Time)
	for row, p := range c.pairs {
		if p.a >= 0 && p.b >= 0 {
			c.evidence.shifts.add(int32(row), time.Unix(0, c.before.calls[p.a].began), time.Unix(0, c.after.calls[p.b].began))
		}
	}
}

// judge gives each pair its kind, on every core, and returns the ids that it took for noise.
func (c *Comparison) judge(ctx context.Context) (allMet []idPair) {
	c.Summary = Summary{}
	const batch = 1024
	var next atomic.Int64
	var mu sync.Mutex
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			before, after := c.before.Cursor(), c.after.Cursor()
			for start := int(next.Add(batch)) - batch; start < len(c.pairs) && ctx.Err() == nil; start = int(next.Add(batch)) - batch {
				var ignored, notCompared int
				var met []idPair
				for i := start; i < min(start+batch, len(c.pairs)); i++ {
					switch p := &c.pairs[i]; {
					case p.a < 0:
						p.kind = Added
					case p.b < 0:
						p.kind = Removed
					default:
						counts := c.comparePair(i, &met, before, after).counts
						ignored, notCompared = ignored+counts[listIgnored], notCompared+counts[listNotCompared]
						p.ignored, p.notCompared = counts[listIgnored] > 0, counts[listNotCompared] > 0
						p.kind = []Kind{Unchanged, Changed}[min(counts[listChanged], 1)]
					}
				}
				mu.Lock()
				c.Summary.Ignored, c.Summary.NotCompared = c.Summary.Ignored+ignored, c.Summary.NotCompared+notCompared
				allMet = append(allMet, met...)
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	s := &c.Summary
	for _, p := range c.pairs {
		s.Added, s.Removed = s.Added+btoi(p.kind == Added), s.Removed+btoi(p.kind == Removed)
		s.Changed, s.Unchanged = s.Changed+btoi(p.kind == Changed), s.Unchanged+btoi(p.kind == Unchanged)
	}
	return allMet
}

// Different reports whether anything differs that counts: latency, the launch,
// versions and names never do, so that a baseline from another machine compares.
func (c *Comparison) Different() bool {
	different := c.Summary.Added+c.Summary.Removed+c.Summary.Changed+len(c.Definitions) > 0
	for _, f := range c.Facts {
		different = different || f.Counts
	}
	for _, f := range c.Findings {
		different = different || f.Counts
	}
	return different
}

// NoTraffic reports whether a session has no message at all. Finding no difference then proves nothing.
func (c *Comparison) NoTraffic() bool { return c.before.Messages == 0 || c.after.Messages == 0 }

// Verdict says whether the sessions differ. It is a plain "No differences." only if every value was compared.
func (c *Comparison) Verdict() string {
	switch {
	case c.Different():
		return Differ
	case c.Summary.NotCompared > 0 || len(c.Notes) > 0:
		return SameAsFarAsKnown
	case c.rules.Mode == Structural:
		return "No differences in structure; values were not compared."
	case c.Summary.Ignored > 0:
		return "No differences apart from what was ignored."
	}
	return "No differences."
}

// The verdicts that a caller may reach from evidence of its own.
const (
	Differ           = "The sessions differ."
	ReplayFailed     = "The replay failed, although nothing differs from the recording."
	SameAsFarAsKnown = "No differences in what could be compared."
)

// LeftOut counts the values that were ignored or not compared, as a phrase. It is empty if there were none.
func (s Summary) LeftOut() string {
	var parts []string
	if s.Ignored > 0 {
		parts = append(parts, phrase.Count(s.Ignored, "field")+" ignored")
	}
	if s.NotCompared > 0 {
		parts = append(parts, phrase.Count(s.NotCompared, "field")+" not compared")
	}
	return strings.Join(parts, ", ")
}

// Headers returns the first line of each trace.
func (c *Comparison) Headers() (before, after trace.Header) { return c.before.Header, c.after.Header }

// Close closes both files.
func (c *Comparison) Close() {
	for _, s := range []*side{c.before, c.after} {
		if s != nil {
			s.Close()
		}
	}
}
