//go:build unix

package proctree

import (
	"os"
	"strconv"
	"time"
)

// apartAfter is how long one shell is both watcher and witness. A second would compete with the server's start,
// but only a watcher outside this process's group outlives a signal to that group.
const apartAfter = 250 * time.Millisecond

// Watch has helper, a sightglass binary, end the server if this process dies first, even by SIGKILL.
func (s *Server) Watch(helper string) (err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.helper = helper
	if s.watcher, err = s.startShell(s.mark.words(), s.shared); s.shared {
		s.witness = s.watcher
		time.AfterFunc(apartAfter, func() {
			s.mu.Lock()
			defer s.mu.Unlock()
			s.setWatcherApart()
		})
	}
	return err
}

func (s *Server) startShell(orders string, shared bool) (*watcher, error) {
	return watch(s.helper, strconv.Itoa(s.PID()), orders, shared)
}

// setWatcherApart hands the witness's orders, if it still has them, to a watcher in a session of its own.
func (s *Server) setWatcherApart() {
	if s.watcher == nil || s.watcher != s.witness {
		return
	}
	if apart, err := s.startShell(s.mark.words(), false); err == nil {
		s.witness.tell("")
		s.watcher = apart
	}
}

// groupSignal returns a signal that this process's whole group has been sent since the last call, or nil.
// Such a signal ends the witness, so another takes its place.
func (s *Server) groupSignal() os.Signal {
	s.mu.Lock()
	defer s.mu.Unlock()
	last := s.witness
	if last == nil || last.lives() {
		return nil
	}
	if s.setWatcherApart(); s.watcher == last {
		s.watcher = nil
	}
	s.witness, _ = s.startShell("", true) // without one, every signal is passed on
	return last.release()
}

// Release gives the server up, and leaves running whatever is.
func (s *Server) Release() {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.witness != s.watcher {
		s.witness.release()
	}
	s.watcher.release()
	s.watcher, s.witness = nil, nil
}
