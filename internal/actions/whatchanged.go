package actions

import (
	"maps"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/analysis/diff"
	"sightglass/internal/base/phrase"
	"sightglass/internal/config/history"
	"sightglass/internal/sessions/library"
)

// LastGood returns the session to set before one that failed: the last one of the same entry in
// which what now fails worked. The list is counted, and newest first.
func (c *Configs) LastGood(sessions []library.Summary, now library.Summary) (library.Summary, error) {
	return diff.LastGood(c.SameEntry(sessions, now), now)
}

// LikelyCause explains a comparison from its two sessions, and from the history of their entry.
func (c *Configs) LikelyCause(of *Comparison) diff.Cause {
	before, after := &of.summaries[0], &of.summaries[1]
	entry := c.Index().Which(after).Entry
	if entry == nil || !after.Real() || c.Index().Group(before) != c.Index().Group(after) {
		return of.LikelyCause()
	}
	histories, _ := c.Finder.Histories(c.Files) // one that cannot be read adds no evidence
	at := slices.IndexFunc(histories, func(h *configfinder.History) bool { return h.Path == entry.File.Path })
	if at < 0 {
		return of.LikelyCause()
	}
	return of.LikelyCause(envClauses(histories[at], entry, before.Started, after.Started)...)
}

// envClauses names the variables of an entry that were edited between two moments, and never their values.
// A version has the time at which it was noticed, so an outside edit was made at some time since the version before.
func envClauses(h *configfinder.History, entry *configfinder.Server, from, to time.Time) []string {
	versions := slices.Clone(h.Versions)
	if info, err := os.Stat(h.Path); err == nil && len(versions) > 0 && info.ModTime().Before(h.Latest().Time) {
		versions[len(versions)-1].Time = info.ModTime()
	}
	inForce := func(at time.Time) int {
		if next := slices.IndexFunc(versions, func(v history.Version) bool { return v.Time.After(at) }); next >= 0 {
			return next - 1
		}
		return len(versions) - 1
	}
	edited := func(first, second int) []string {
		if first < 0 || first >= second {
			return nil
		}
		now := h.Then(versions[second], entry)
		if second == len(versions)-1 { // the newest may have no copy yet
			now = entry
		}
		return editedVariables(h.Then(versions[first], entry), now)
	}
	was, is := inForce(from), inForce(to)
	if names := edited(was, is); len(names) > 0 {
		return []string{"its entry's `env` has changed in " + phrase.List(names)}
	}
	if is+1 < len(versions) && versions[is+1].Reason == history.Outside {
		if names := edited(is, is+1); len(names) > 0 {
			return []string{"its entry's `env` has changed in " + phrase.List(names) + " (perhaps only after the later session began)"}
		}
	}
	return nil
}

func editedVariables(before, after *configfinder.Server) []string {
	if before == nil || after == nil {
		return nil
	}
	names := map[string]bool{}
	was, is := before.Entry().Env, after.Entry().Env
	for _, pair := range slices.Concat(was, is) {
		if name, _, _ := strings.Cut(pair, "="); !slices.Contains(was, pair) || !slices.Contains(is, pair) {
			names[name] = true
		}
	}
	return slices.Sorted(maps.Keys(names))
}
