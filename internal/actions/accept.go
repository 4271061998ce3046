package actions

import (
	"context"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/library"
)

// Meant returns the entry that a user means by a server's name, an entry's id or a session.
// A name is never enough to choose among several entries that have changed.
func (v *Survey) Meant(ref string) (*Surveyed, error) {
	named := where(v.Entries, func(e *Surveyed) bool {
		return v.selected(e) && (strings.EqualFold(e.Name, ref) || e.Match.Entry != nil && (e.Match.Entry.Name == ref || e.Match.Entry.ID() == ref))
	})
	if exact := where(named, func(e *Surveyed) bool { return e.Name == ref }); len(exact) > 0 {
		named = exact
	}
	changed := where(named, func(e *Surveyed) bool { return len(e.Changes) > 0 })
	switch {
	case len(changed) > 1:
		return nil, v.several(ref, changed)
	case len(named) > 0:
		return slices.Concat(changed, named)[0], nil
	}
	l := v.configs.caller.Library()
	defer l.Close()
	path, err := l.Find(ref)
	if err != nil {
		return nil, err
	}
	var summary library.Summary
	if _, summary, err = v.configs.caller.describe(path); err != nil {
		return nil, err
	}
	if e, _ := v.Of(&summary); e != nil {
		return e, nil
	}
	return nil, fmt.Errorf("%s was not recorded from one of your clients on this machine, so Sightglass does not track its definitions", ref)
}

func (v *Survey) several(name string, changed []*Surveyed) error {
	var text strings.Builder
	for _, e := range changed {
		text.WriteString("\n  " + e.Label())
		if len(e.Sessions) > 0 {
			text.WriteString(", session " + e.Sessions[len(e.Sessions)-1].ID)
		}
	}
	const advice = "Choose one with --client, --config or --project, or give one of its sessions"
	return fmt.Errorf("several entries named %s have changed. %s:%s", name, advice, text.String())
}

// ChangeIDs returns the IDs of all the entry's changes, for Accept.
func (e *Surveyed) ChangeIDs() (ids []string) {
	for _, change := range e.Changes {
		ids = append(ids, change.ID)
	}
	return ids
}

// LastChanged returns the path of the last session that had a change of the entry's, and the row of that listing.
// The path is empty if the session has been deleted.
func (v *Survey) LastChanged(e *Surveyed) (path string, row int) {
	last := slices.MaxFunc(e.Changes, func(a, b *definitions.Change) int { return a.Last.Compare(b.Last) })
	s := e.session(last.Session)
	if s == nil {
		return "", -1
	}
	return v.Path(s), spotOf(last, s).Row
}

// ChangedEntries has the key of each entry whose definitions await the user. It reads what is new in the folder of sessions.
func (c *Configs) ChangedEntries() map[string]bool {
	ledger, changed := c.caller.Ledger(), map[string]bool{}
	defer ledger.Close()
	if ledger.Sync(context.Background()) == nil { // the overview says why a folder cannot be read
		for _, e := range c.Survey(ledger).Entries {
			changed[e.Key] = len(e.Changes) > 0
		}
	}
	return changed
}
