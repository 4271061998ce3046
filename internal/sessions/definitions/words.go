package definitions

import (
	"strings"

	"github.com/aymanbagabas/go-udiff/lcs"

	"sightglass/internal/base/lazy"
)

// A Run is some words that were added, removed, or with no Kind kept.
type Run struct {
	Kind Kind   `json:"kind,omitempty"`
	Text string `json:"text"`
}

func (w Run) String() string {
	switch w.Kind {
	case Added:
		return "{+" + w.Text + "+}"
	case Removed:
		return "[-" + w.Text + "-]"
	}
	return w.Text
}

// contextWords is how many unchanged words and spaces are shown on each side of a change.
const contextWords = 24

var wordPattern = lazy.Regexp(`(?s)<U\+[0-9A-F]+>|[\pL\pM\pN_]+|\s+|.`)

// diffWords shortens what is unchanged, and never what has changed.
func diffWords(before, after string) []Run {
	a, b := wordPattern.Get().FindAllString(before, -1), wordPattern.Get().FindAllString(after, -1)
	words, done := []Run{}, 0
	add := func(kind Kind, run []string) {
		if len(run) > 0 {
			words = append(words, Run{kind, strings.Join(run, "")})
		}
	}
	for _, d := range joined(lcs.DiffLines(a, b)) {
		add("", shortened(a[done:d.Start], done > 0 || len(words) > 0, true))
		add(Removed, a[d.Start:d.End])
		add(Added, b[d.ReplStart:d.ReplEnd])
		done = d.End
	}
	add("", shortened(a[done:], true, false))
	return words
}

// joined makes one change of those that only a space keeps apart, so that a rewritten phrase reads as a phrase.
func joined(diffs []lcs.Diff) (all []lcs.Diff) {
	for _, d := range diffs {
		if last := len(all) - 1; last >= 0 && d.Start-all[last].End <= 1 {
			all[last].End, all[last].ReplEnd = d.End, d.ReplEnd
		} else {
			all = append(all, d)
		}
	}
	return all
}

// shortened keeps of an unchanged run the ends that touch a change.
func shortened(run []string, start, end bool) []string {
	if len(run) <= 2*contextWords {
		return run
	}
	var kept []string
	if start {
		kept = append(kept, run[:contextWords]...)
	}
	if kept = append(kept, "…"); end {
		kept = append(kept, run[len(run)-contextWords:]...)
	}
	return kept
}
