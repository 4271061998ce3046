package app

import (
	"cmp"
	"errors"
	"slices"
	"sync"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/library"
	"sightglass/internal/session"
	"sightglass/internal/timeline"
)

const (
	// slice is how many records are read with the lock held.
	slice = 4096
	// maxOpen is how many sessions stay indexed, for a quick way back.
	maxOpen = 4
)

var errNoSession = errors.New("this session is no longer in the folder")

// sessions is the folder of sessions, and the timelines of those being looked at.
type sessions struct {
	mu      sync.Mutex
	library *library.Library
	open    []*timeline.Timeline // the most recently used last
}

func (s *sessions) list() []library.Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.library.List()
}

func (s *sessions) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.library.Close()
	for _, t := range s.open {
		t.Close()
	}
}

func (a *App) scanSessions() {
	s := &a.sessions
	a.watcher.watchSessions(s.library.Dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	_ = s.library.Scan() // an unreadable folder lists as empty
	a.changes.bump(&a.changes.now.Library)
}

// readSessions reads until the deadline, what is being looked at first. It
// reports whether work is left, and whether a proxy is recording.
func (a *App) readSessions(touched []string, deadline time.Time) (more, live bool) {
	s := &a.sessions
	listChanged, openChanged := len(touched) > 0, false
	for more = true; more && time.Now().Before(deadline); touched = nil {
		s.mu.Lock()
		for _, path := range touched {
			s.library.Notice(path)
		}
		more, live = false, false
		s.open = slices.DeleteFunc(s.open, func(t *timeline.Timeline) bool {
			changed, err := t.Read(slice)
			openChanged, more, live = openChanged || changed || err != nil, more || t.More, live || t.Live
			if errors.Is(err, session.ErrRewritten) {
				t.Close()
			}
			return errors.Is(err, session.ErrRewritten)
		})
		budget := 10 * time.Millisecond
		if more {
			budget = 0
		}
		changed, left := s.library.Count(time.Now().Add(budget))
		listChanged, more, live = listChanged || changed, more || left, live || s.library.AnyLive()
		s.mu.Unlock()
	}
	if openChanged {
		a.changes.bump(&a.changes.now.Open)
	}
	if listChanged {
		a.changes.bump(&a.changes.now.Library)
		a.noteLaunches()
	}
	return more, live
}

// withTimeline calls use with the lock held.
func withTimeline[Reply any](a *App, path string, use func(*timeline.Timeline) (Reply, error)) (reply Reply, err error) {
	s := &a.sessions
	s.mu.Lock()
	defer s.mu.Unlock()
	var t *timeline.Timeline
	if at := slices.IndexFunc(s.open, func(t *timeline.Timeline) bool { return t.Path == path }); at >= 0 {
		t = s.open[at]
		s.open = slices.Delete(s.open, at, at+1)
	} else {
		if !slices.ContainsFunc(s.library.List(), func(s library.Summary) bool { return s.Path == path }) {
			return reply, errNoSession
		}
		if t, err = timeline.Open(path); err != nil {
			return reply, err
		}
		_, _ = t.Read(slice) // readSessions meets any error again
		a.watcher.poke()
	}
	if s.open = append(s.open, t); len(s.open) > maxOpen {
		s.open[0].Close()
		s.open = slices.Delete(s.open, 0, 1)
	}
	return use(t)
}

type sessionQuery struct {
	Limit int `json:"limit"`
}

type sessionList struct {
	Sessions []sessionItem `json:"sessions"`
	Total    int           `json:"total"`
	Live     int           `json:"live"`
	Newest   string        `json:"newest"`
}

type sessionItem struct {
	Path    string `json:"path"`
	Name    string `json:"name"`
	Client  string `json:"client"`
	Started int64  `json:"started"` // milliseconds since 1970
	Live    bool   `json:"live"`
	Failed  int64  `json:"failed"`
	Trouble string `json:"trouble"`
}

func (a *App) listSessions(q sessionQuery) (sessionList, error) {
	all := a.sessions.list()
	list := sessionList{Total: len(all)}
	for _, s := range all {
		if list.Newest == "" {
			list.Newest = s.Path
		}
		if s.Live {
			list.Live++
		}
		if s.Live || len(list.Sessions) < q.Limit {
			list.Sessions = append(list.Sessions, sessionItem{s.Path, s.Name, clientName(s.Client, s.Facts.Client.Name), s.Started.UnixMilli(), s.Live, s.Facts.Failed, s.Trouble()})
		}
	}
	return list, nil
}

// clientName prefers the client whose config named the server to what the client calls itself.
func clientName(id, ownName string) string {
	if slices.Contains(configfinder.ClientIDs(), id) {
		return configfinder.ClientByID(id).Name
	}
	return cmp.Or(ownName, id)
}
