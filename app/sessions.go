package app

import (
	"errors"
	"fmt"
	"slices"
	"sync"
	"time"

	"sightglass/internal/debuglog"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

const (
	// slice is how many records are read with the lock held.
	slice = 4096
	// Sessions that are no longer looked at stay indexed, for a quick way back,
	// until there are more of them, or of their records, than this.
	maxOpen, maxOpenRecords = library.MostMerged + 8, 400_000
)

var errNoSession = errors.New("this session is no longer in the folder")

// sessions is the folder of sessions, and the timelines of those being looked at.
type sessions struct {
	watcher  *watcher
	changes  *changes
	moved    chan struct{} // wakes the judging
	surveyor *surveyor

	mu      sync.Mutex
	library *library.Library
	opened  []library.Summary // files from elsewhere that the user opened, newest first
	sides   []library.Summary // of the snapshot's run that Compare last showed
	logged  []library.Summary // the failed starts that were found in clients' logs
	open    []*reading        // the most recently used last
	views   []*view           // the same

	lastOverview *overview
	launches     string // as noteLaunches last saw them
}

// A reading is a timeline that is kept up to date.
type reading struct {
	*timeline.Timeline
	paused bool
	err    error
}

func (s *sessions) list() []library.Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.library.List()
}

func (s *sessions) newest(most int) []library.Summary {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.library.Newest(most)
}

// stream lends the library a session that is being read here anyway.
func (s *sessions) stream(path string) (stream *session.Stream, more bool) {
	for _, r := range s.open {
		if r.Path == path && !r.paused && r.err == nil {
			return r.Stream, r.More
		}
	}
	return nil, false
}

func (s *sessions) close() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.library.Close()
	s.drop(func(*reading) bool { return true })
}

// drop closes timelines, and the views that use them.
func (s *sessions) drop(unwanted func(*reading) bool) {
	s.open = slices.DeleteFunc(s.open, func(r *reading) bool {
		if !unwanted(r) {
			return false
		}
		r.Close()
		s.views = slices.DeleteFunc(s.views, func(v *view) bool { return slices.Contains(v.Sources, r.Timeline) })
		return true
	})
}

func (s *sessions) scan() {
	s.watcher.watchSessions(s.library.Dir)
	s.mu.Lock()
	defer s.mu.Unlock()
	defer s.poke()
	defer s.surveyor.poke()
	debuglog.Failure("listing the sessions", s.library.Scan()) // an unreadable folder lists as empty
	s.changes.announce()
}

// read reads until the deadline, what is being looked at first. It
// reports whether work is left, and whether a proxy is recording.
func (s *sessions) read(touched []string, deadline time.Time) (more, live bool) {
	// A file that came or went changes what is merged, and whether an open one is still there.
	listChanged, openChanged := len(touched) > 0, len(touched) > 0
	for first := true; first || more && time.Now().Before(deadline); first, touched = false, nil {
		s.mu.Lock()
		for _, path := range touched {
			s.library.Notice(path)
		}
		more, live = false, false
		for _, r := range s.open {
			if !r.paused && r.err == nil {
				var changed bool
				changed, r.err = r.Read(slice)
				openChanged, more, live = openChanged || changed || r.err != nil, more || r.More, live || r.Live
			}
		}
		s.drop(func(r *reading) bool { return errors.Is(r.err, session.ErrRewritten) })
		budget := 10 * time.Millisecond
		if more {
			budget = 0
		}
		changed, left := s.library.Count(time.Now().Add(budget))
		listChanged, more, live = listChanged || changed, more || left, live || s.library.AnyLive()
		s.mu.Unlock()
	}
	if openChanged || listChanged {
		s.poke()
		s.changes.announceProgress()
	}
	if listChanged {
		s.surveyor.poke()
		s.noteLaunches()
	}
	return more, live
}

func (s *sessions) poke() {
	select {
	case s.moved <- struct{}{}:
	default:
	}
}

// noteLaunches tells the page when a session begins, fails or ends, which is more than progress.
func (s *sessions) noteLaunches() {
	var state string
	const recent = 50
	for _, one := range s.newest(recent) {
		state += fmt.Sprint(one.ID, one.Live, one.Trouble())
	}
	if state != s.launches {
		s.launches = state
		s.changes.announce()
	}
}

// outside finds a file that is open, but is not in the folder.
func (s *sessions) outside(path string) (library.Summary, bool) {
	for _, summary := range slices.Concat(s.opened, s.sides, s.logged) {
		if summary.Path == path {
			return summary, true
		}
	}
	return library.Summary{}, false
}

// summary finds a session that the page may read: one in the folder, or one that the user opened.
func (s *sessions) summary(path string) (library.Summary, bool) {
	if summary, known := s.outside(path); known {
		return summary, true
	}
	return s.library.Summary(path)
}

// find returns the summary of a session that the page may read. One that is open stays so after its file has gone.
func (s *sessions) find(path string) (library.Summary, error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	summary, known := s.summary(path)
	if at := slices.IndexFunc(s.open, func(r *reading) bool { return r.Path == path }); !known && at >= 0 {
		summary.Describe(s.open[at].Header)
	} else if !known {
		return summary, errNoSession
	}
	return summary, nil
}

// permit returns an error unless the page may read the session.
func (s *sessions) permit(path string) error {
	_, err := s.find(path)
	return err
}

// reading is called with the lock held.
func (s *sessions) reading(path string) (*reading, error) {
	if at := slices.IndexFunc(s.open, func(r *reading) bool { return r.Path == path }); at >= 0 {
		r := s.open[at]
		s.open = append(slices.Delete(s.open, at, at+1), r)
		return r, nil
	}
	if _, known := s.summary(path); !known {
		return nil, errNoSession
	}
	t, err := timeline.Open(path)
	if err != nil {
		return nil, err
	}
	r := &reading{Timeline: t}
	_, r.err = t.Read(slice)
	s.open = append(s.open, r)
	s.watcher.poke()
	return r, nil
}

// evict makes room, sparing the given number of the most recently used.
func (s *sessions) evict(spare int) {
	records, keep := 0, 0
	for _, r := range slices.Backward(s.open) {
		if records += len(r.Lines()); keep >= spare && (keep >= maxOpen || records > maxOpenRecords || r.More) {
			break
		}
		keep++
	}
	old := slices.Clone(s.open[:len(s.open)-keep])
	s.drop(func(r *reading) bool { return slices.Contains(old, r) })
}

// withTimeline calls use with the lock held.
func withTimeline[Reply any](s *sessions, path string, use func(*timeline.Timeline) (Reply, error)) (reply Reply, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	r, err := s.reading(path)
	if err != nil {
		return reply, err
	}
	return use(r.Timeline)
}

// A subject is what the Sessions screen shows: one session, or with it the others of its client.
type subject struct {
	Session string `json:"session"` // its path
	Merged  bool   `json:"merged"`
}

// sources is called with the lock held. The subject's own reading is given apart too.
func (s *sessions) sources(of subject) (own *reading, all []*timeline.Timeline, err error) {
	if own, err = s.reading(of.Session); err != nil {
		return nil, nil, err
	}
	all = []*timeline.Timeline{own.Timeline}
	if of.Merged {
		if anchor, known := s.summary(of.Session); known {
			all = nil
			for _, other := range s.library.Alongside(anchor) {
				if r, err := s.reading(other.Path); err == nil {
					all = append(all, r.Timeline)
				}
			}
		}
	}
	if s.evict(len(all)); s.lastOverview != nil && !slices.Equal(s.lastOverview.sources, all) {
		s.lastOverview = nil // it would keep closed timelines in memory
	}
	return own, all, nil
}
