package diff

import (
	"errors"
	"fmt"
	"slices"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// ErrNeverWorked means that a server has no good session to compare with.
var ErrNeverWorked = errors.New("it has no earlier session that went well")

// WorkedBefore returns the earlier sessions of the same server in which some call worked. It reads no trace.
func WorkedBefore(sessions []library.Summary, now library.Summary) []library.Summary {
	return slices.DeleteFunc(slices.Clone(sessions), func(s library.Summary) bool {
		worked := s.Facts.Answered && s.Facts.Calls > s.Facts.Failed+s.Facts.Unanswered
		return s.Name != now.Name || s.Path == now.Path || s.Started.After(now.Started) || !worked
	})
}

// LastGood picks, from a counted list that is newest first, the last session in which what fails in the
// given one worked, whatever else failed there. If it never did, that is the last in which the server ran well.
func LastGood(sessions []library.Summary, now library.Summary) (library.Summary, error) {
	earlier, records := WorkedBefore(sessions, now), map[string]record{}
	recordAt := func(path string) record {
		if records[path] == nil {
			records[path] = recordOf(path)
		}
		return records[path]
	}
	// What never works in the session matters more than what failed once, as with a mistyped path.
	for _, alsoWorks := range []bool{false, true} {
		var failing []string
		for name, t := range recordAt(now.Path) {
			if t.failed && t.worked == alsoWorks {
				failing = append(failing, name)
			}
		}
		for _, s := range earlier {
			if slices.ContainsFunc(failing, func(name string) bool { return recordAt(s.Path)[name].worked }) {
				return s, nil
			}
		}
	}
	// A server that fails as a whole is set against one that did not, or else against one that got as far as working.
	for _, mayHaveDied := range []bool{false, true} {
		for _, s := range earlier {
			if (mayHaveDied || s.Trouble() == "") && recordAt(s.Path).hasSuccess() {
				return s, nil
			}
		}
	}
	return library.Summary{}, fmt.Errorf("cannot compare %s: %w", now.Name, ErrNeverWorked)
}

// A record says how each tool, prompt, resource and other method fared in one session.
type record map[string]struct{ worked, failed bool }

func (r record) hasSuccess() bool {
	for _, t := range r {
		if t.worked {
			return true
		}
	}
	return false
}

func recordOf(path string) record {
	r := record{}
	s, err := session.Open(path, session.Observer{Settled: func(c *session.Call) {
		// Clients ask every server for features that it may not have.
		onlyAsking := c.Method == mcp.Discover || c.Code == mcp.CodeMethodNotFound && c.Name == ""
		if c.Kind == session.KindCall && c.From == trace.Client && !onlyAsking {
			t := r[c.Title()]
			t.worked, t.failed = t.worked || c.Status == session.OK, t.failed || c.Status == session.Failed || c.Unanswered
			r[c.Title()] = t
		}
	}})
	if err == nil {
		_ = s.ReadAll() // what could be read will do
		s.Close()
	}
	return r
}
