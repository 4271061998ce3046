package readable

import (
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/formats/trace"
	"sightglass/internal/redact"
)

// mostReasons is how many reasons a note gives.
const mostReasons = 8

// Removals collects why values were taken out of some records.
type Removals struct {
	reasons []string
	more    bool // there were other reasons besides
	named   bool // a name gave a value away
}

// Add takes a record. One that does not list its removals still has their kinds.
func (r *Removals) Add(record *trace.Record) {
	for _, m := range record.Removed {
		r.add(m)
	}
	for _, kind := range record.Redacted {
		if !slices.ContainsFunc(record.Removed, func(m redact.Removal) bool { return m.Kind == kind }) {
			r.add(redact.Removal{Kind: kind})
		}
	}
}

func (r *Removals) add(m redact.Removal) {
	switch reason := phrase.OneLine(m.Reason()); {
	case m.Kind == "" || slices.Contains(r.reasons, reason):
	case len(r.reasons) == mostReasons:
		r.more = true
	default:
		r.reasons, r.named = append(r.reasons, reason), r.named || m.Name != ""
	}
}

// Note says what was removed and why, or returns "" if nothing was.
func (r *Removals) Note() string {
	if len(r.reasons) == 0 {
		return ""
	}
	reasons := strings.Join(r.reasons, "; ")
	if r.more {
		reasons += "; and more"
	}
	note := "Parts were redacted before this was stored: " + reasons + ". The traffic itself was not changed."
	if r.named {
		note += " To keep a field's value from now on, add the field's name to the setting redact.keep."
	}
	return note
}
