package library

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"strings"
	"time"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
	"sightglass/internal/sessions/session"
)

// A NotFoundError says that no session fits a reference, as yet.
type NotFoundError string

func (e NotFoundError) Error() string { return string(e) }

// Find returns the path of the session that a user means: a file, an id, a
// server's name (its newest session) or the start of an id. An empty
// reference means the newest session.
func (l *Library) Find(ref string) (string, error) {
	info, err := os.Stat(ref)
	isFile := err == nil && !info.IsDir()
	// A bare word is first a server's name: a server's program often lies nearby under the same one.
	if isFile && strings.ContainsAny(ref, `./\`) {
		return ref, nil
	}
	if err := l.Scan(); err != nil {
		return "", err
	}
	where := l.Dir
	if l.Client != "" {
		where += " for " + l.Client
	}
	found := Pick(l.Selected(), ref)
	switch {
	case isFile && (len(found) == 0 || found[0].ID != ref && !strings.EqualFold(found[0].Name, ref)):
		return ref, nil
	case len(found) == 1:
		return found[0].Path, nil
	case len(found) > 1:
		return "", fmt.Errorf("%q is the start of %d session ids, such as %s and %s: give more of the id", ref, len(found), found[0].ID, found[1].ID)
	case ref == "":
		return "", NotFoundError(fmt.Sprintf("there are no sessions in %s yet: wrap a server, or try `sightglass demo`", where))
	}
	return "", NotFoundError(fmt.Sprintf("no session in %s has the server name or id %q, and it is not a file: `sightglass sessions` lists the sessions", where, ref))
}

// NewestWithCalls is Find for a server's name, or none, that passes over the sessions in which the client only
// connected, as it does after each restart. It counts those. If it finds no other, it returns the newest of all.
func (l *Library) NewestWithCalls(name string) (s Summary, idle int, found bool) {
	path, err := l.Find(name)
	newest, known := l.Summary(path)
	if err != nil || !known || name != "" && !strings.EqualFold(newest.Name, name) {
		return s, 0, false
	}
	for _, s := range l.Selected() {
		if s.Name != newest.Name || s.Origin != newest.Origin {
			continue
		}
		if hasCalls(s.Path) {
			return s, idle, true
		}
		idle++
	}
	return newest, idle, false
}

// hasCalls reads a session only as far as its first call of a tool, a prompt or a resource.
// NewestActive is NewestWithCalls for finding what went wrong, so it also stops at a session that failed before any call.
// The library must have been counted.
func (l *Library) NewestActive(name string) (Summary, bool) {
	withCalls, idle, _ := l.NewestWithCalls(name)
	if idle == 0 {
		return Summary{}, false
	}
	for _, s := range l.Selected() {
		if s.Name != withCalls.Name || s.Origin != withCalls.Origin {
			continue
		}
		if s.Trouble() != "" || s.Facts.Unanswered > 0 || !s.Facts.Answered && s.Facts.Calls > 0 || hasCalls(s.Path) {
			return s, true
		}
	}
	return Summary{}, false
}

func hasCalls(path string) (has bool) {
	s, err := session.Open(path, session.Observer{Started: func(c *session.Call) { has = has || c.From == trace.Client && mcp.IsWork(c.Method) }})
	if err != nil {
		return false
	}
	defer s.Close()
	for more := true; more && !has; {
		more, _ = s.Advance(64) // what cannot be read holds no call
	}
	return has
}

// Selected is List, less the sessions of other clients if Client is set.
func (l *Library) Selected() []Summary {
	return slices.DeleteFunc(l.List(), func(s Summary) bool { return !l.Selects(&s) })
}

// Selects reports whether a session is among those that Selected returns.
func (l *Library) Selects(s *Summary) bool {
	return l.Client == "" || strings.EqualFold(s.Client, l.Client)
}

// Pick returns the session that an id or a server's name means, or else each whose id starts so.
// A replay or a mock never takes the place of a real session of that name.
func Pick(newestFirst []Summary, ref string) []Summary {
	for _, matches := range []func(Summary) bool{
		func(s Summary) bool { return ref == "" || s.ID == ref },
		func(s Summary) bool { return s.Real() && s.Name == ref },
		func(s Summary) bool { return s.Real() && strings.EqualFold(s.Name, ref) },
		func(s Summary) bool { return strings.EqualFold(s.Name, ref) },
	} {
		if at := slices.IndexFunc(newestFirst, matches); at >= 0 {
			return newestFirst[at : at+1]
		}
	}
	return slices.DeleteFunc(slices.Clone(newestFirst), func(s Summary) bool { return !strings.HasPrefix(s.ID, strings.ToLower(ref)) })
}

// ErrLive means that a proxy is still recording a session.
var ErrLive = errors.New("it is still being recorded")

// Deleting must come before any run of calls of Delete, and its result must be called after them.
func (l *Library) Deleting() (done func()) {
	if l.Preserve == nil {
		return func() {}
	}
	return l.Preserve()
}

// Delete removes a session of this library that is over.
func (l *Library) Delete(path string) error {
	it := l.items[path]
	if it == nil || it.err != nil {
		return fmt.Errorf("%s is not a session in %s", path, l.Dir)
	}
	if f, err := os.Open(path); err == nil {
		live := trace.Live(f)
		if f.Close(); live {
			return fmt.Errorf("cannot delete the session of %s: %w", it.Name, ErrLive)
		}
	}
	l.forget(path)
	l.cache.dirty = true
	return os.Remove(path)
}

// MostMerged is how many sessions are interleaved at most.
const MostMerged = 24

// Alongside returns the sessions that the same client ran at about the same time
// as the given one, which is among them: the nearest MostMerged, oldest first.
// A replay or a mock is no part of that, and stands alone.
func (l *Library) Alongside(anchor Summary) []Summary {
	const slack = time.Hour
	client := func(s *Summary) string { return cmp.Or(s.Client, s.Facts.Client.Name) }
	// How long one session had been over when the other began.
	apart := func(s *Summary) time.Duration {
		first, second := s, &anchor
		if anchor.Started.Before(s.Started) {
			first, second = second, first
		}
		if first.Live {
			return 0
		}
		end := first.Modified
		if first.Counted {
			end = first.Facts.Last
		}
		return max(second.Started.Sub(end), 0)
	}
	var near []*Summary
	for s := range l.All() {
		alike := s.Origin == anchor.Origin && (s.Real() || s.Origin == trace.FromImport)
		if alike && s.Path != anchor.Path && client(s) == client(&anchor) && apart(s) <= slack {
			near = append(near, s)
		}
	}
	slices.SortStableFunc(near, func(a, b *Summary) int { return cmp.Compare(apart(a), apart(b)) })
	all := []Summary{anchor}
	for _, s := range near[:min(len(near), MostMerged-1)] {
		all = append(all, *s)
	}
	slices.SortFunc(all, func(a, b Summary) int { return cmp.Or(a.Started.Compare(b.Started), cmp.Compare(a.Path, b.Path)) })
	return all
}
