package actions

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"slices"
	"strings"
	"time"

	"sightglass/internal/analysis/inbox"
	"sightglass/internal/analysis/lint"
	"sightglass/internal/sessions/definitions"
)

// A Cause is a group of failures, or an entry's changed definitions, and what the user has done about it.
type Cause struct {
	inbox.Group
	// Dismissed is set if the user dismissed the failure, and it has not happened since.
	Dismissed bool                  `json:"dismissed,omitempty"`
	Changes   []*definitions.Change `json:"changes,omitempty"`

	Entry string `json:"-"` // the survey's key, if it has Changes
}

// Causes adds to an inbox's groups the changed definitions of a survey, which may be nil. Those come first, and
// the cured last. It is never nil.
func (c Caller) Causes(groups []inbox.Group, v *Survey) []Cause {
	causes, dismissed := []Cause{}, c.dismissals()
	if v != nil {
		for _, e := range where(v.Entries, func(e *Surveyed) bool { return len(e.Changes) > 0 }) {
			causes = append(causes, v.causeOf(e))
		}
	}
	for _, g := range groups {
		until, is := dismissed[g.Key]
		causes = append(causes, Cause{Group: g, Dismissed: is && !g.Last.After(until)})
	}
	slices.SortFunc(causes, func(a, b Cause) int {
		return cmp.Or(a.rank()-b.rank(), b.Last.Compare(a.Last), cmp.Compare(a.Key, b.Key))
	})
	return causes
}

func (c Cause) rank() int {
	switch {
	case c.Kind == inbox.Changed:
		return 0
	case c.Cured.IsZero():
		return 1
	}
	return 2
}

// causeOf keeps its key for as long as the same members of the same tools await the user, so that
// a server which writes the time into a description is one cause. Its Last is when the newest change was first seen.
func (v *Survey) causeOf(e *Surveyed) Cause {
	g := inbox.Group{Kind: inbox.Changed, Server: e.Name, Client: cmp.Or(e.Client, e.ClientName), Rule: lint.DriftRule, Fix: lint.AcceptAdvice(e.Name)}
	g.Session, g.Row = v.LastChanged(e)
	var sentences []string
	oldest := e.Changes[0].First
	for _, change := range e.Changes {
		if change.First.After(g.Last) {
			g.Last = change.First
		}
		if change.First.Before(oldest) {
			oldest = change.First
		}
		for _, d := range change.Differences {
			sentences = append(sentences, d.Sentence()+".")
		}
	}
	slices.Sort(sentences)
	sentences = slices.Compact(sentences)
	g.Key, g.Count = fmt.Sprintf("%.8x", sha256.Sum256(fmt.Append(nil, e.Key, oldest.UnixMicro(), sentences))), len(e.Changes)
	const mostNamed = 3
	if g.Message = strings.Join(sentences[:min(len(sentences), mostNamed)], " "); len(sentences) > mostNamed {
		g.Message += fmt.Sprintf(" And %d more.", len(sentences)-mostNamed)
	}
	return Cause{Group: g, Changes: e.Changes, Entry: e.Key}
}

// News picks out each cause once, when it first happens after a moment.
type News struct {
	Since time.Time
	told  map[string]bool
}

// Take returns the causes that have not been told, oldest first. What fails in a replay, a mock or the demo is no news.
func (n *News) Take(causes []Cause) []Cause {
	if n.told == nil {
		n.told = map[string]bool{}
	}
	fresh := where(causes, func(c Cause) bool { return c.Last.After(n.Since) && !c.Dismissed && !c.Experiment && !n.told[c.Key] })
	for _, c := range fresh {
		n.told[c.Key] = true
	}
	slices.SortFunc(fresh, func(a, b Cause) int { return a.Last.Compare(b.Last) })
	return fresh
}
