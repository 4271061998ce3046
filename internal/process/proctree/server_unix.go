//go:build unix

package proctree

import (
	"os"
	"os/signal"
	"slices"
	"sync"
	"syscall"
	"time"
)

type serverPlatform struct {
	mu      sync.Mutex // guards mark.Answered, watcher and witness
	mark    Mark
	watcher *watcher
	witness *watcher // in this process's group, if the server is; at first it is the watcher too

	helper  string // for the watcher
	shared  bool
	members []Process // as last surveyed
	// told is the last signal to stop that went beyond the first process. It reached every
	// member if toldAll is set, and else those in this process's group.
	told    os.Signal
	toldAll bool
	// unwilling are those that discarded SIGTERM before Terminate sent it.
	unwilling []Process
}

func (s *Server) start(c Command) (err error) {
	for _, end := range []*os.File{c.Stdin, c.Stdout} {
		if name := pipeName(os.Getpid(), int(end.Fd())); name != "" {
			s.mark.Pipes = append(s.mark.Pipes, name)
		}
	}
	s.first = &Tree{done: make(chan struct{})}
	if err := s.first.start(c); err != nil {
		return err
	}
	// Until it is waited for, even a launcher that has already exited keeps its id.
	first, _ := lookup(s.PID())
	s.mark.First, s.shared = Process{PID: s.PID(), Group: s.PID(), Started: first.Started}, c.shared
	if c.shared {
		s.mark.First.Group = syscall.Getpgrp()
	}
	go s.first.reap()
	return nil
}

// Mark returns what finds the server's processes.
func (s *Server) Mark() Mark {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.mark
}

func (s *Server) settle() {
	s.mu.Lock()
	defer s.mu.Unlock()
	s.mark.Answered = s.mark.First.Started + int64(time.Since(s.began)/startUnit) + 1
	s.watcher.tell(s.mark.words())
}

// Signal passes on a signal that this process has received, to those that have not had it.
// It goes to the first process only, as it would from a client: launchers such as npx pass
// it on, and a server that got it twice might skip its clean-up. Once the first
// process has ended it goes to the rest, and SIGKILL always does.
func (s *Server) Signal(sig os.Signal) {
	toGroup := s.groupSignal() == sig
	first, alive := Lookup(s.PID())
	toAll := !alive || !first.Is(s.Mark().First) || sig == os.Kill
	if Stops(sig) && (toAll || toGroup) {
		s.told, s.toldAll = sig, toAll
	}
	if !toAll {
		if !toGroup || first.Group != syscall.Getpgrp() {
			first.signal(sig)
		}
		return
	}
	for _, p := range s.survey() {
		if !toGroup || p.Group != syscall.Getpgrp() {
			p.signal(sig)
		}
	}
}

// Interrupted returns a signal to stop that was sent to the whole group and has not been given
// to Signal, or nil. The server can end of one before this process has heard of it.
func (s *Server) Interrupted() os.Signal {
	sig := s.groupSignal()
	if sig == nil || !Stops(sig) {
		return nil
	}
	s.told, s.toldAll = sig, false
	return sig
}

// Serving reports whether both pipes are still held, once the first process has ended.
func (s *Server) Serving() bool {
	mark := s.Mark()
	unheld := slices.Clone(mark.Pipes)
	for _, p := range s.survey() {
		held := mark.heldBy(p)
		unheld = slices.DeleteFunc(unheld, func(pipe string) bool { return slices.Contains(held, pipe) })
	}
	return len(unheld) == 0 && len(mark.Pipes) > 0
}

// Running reports whether any process of the server is left. It is cheap enough to poll.
func (s *Server) Running() bool {
	return slices.ContainsFunc(s.members, Process.Alive) || len(s.survey()) > 0
}

func (s *Server) survey() []Process {
	s.members = s.Mark().Members(Table())
	return s.members
}

// Terminate sends SIGTERM to what is left of the server, unless it is already acting on a signal to stop.
func (s *Server) Terminate() {
	for _, p := range s.survey() {
		reached := s.told != nil && (s.toldAll || p.Group == syscall.Getpgrp())
		if p.ignores(syscall.SIGTERM) {
			s.unwilling = append(s.unwilling, p)
		}
		if !reached || p.ignores(s.told) {
			p.signal(syscall.SIGTERM)
		}
	}
}

// KillUnwilling kills those of the server's processes that had told the system to discard SIGTERM. One
// that handled it may be saving its work, and is left to finish, even if it discards a second.
func (s *Server) KillUnwilling() {
	for _, p := range s.survey() {
		if slices.ContainsFunc(s.unwilling, p.Is) {
			p.signal(os.Kill)
		}
	}
}

func (p Process) ignores(sig os.Signal) bool {
	number, _ := sig.(syscall.Signal)
	return number > 0 && p.ignored&(1<<(number-1)) != 0
}

// underNohup reports whether p ignores a hang-up, and has not inherited that from this process.
func underNohup(p Process) bool { return p.ignores(syscall.SIGHUP) && !signal.Ignored(syscall.SIGHUP) }

func userSignal(sig os.Signal) bool { return sig == syscall.SIGUSR1 || sig == syscall.SIGUSR2 }
