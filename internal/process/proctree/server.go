package proctree

import (
	"os"
	"sync"
	"time"
)

// A Server is a started program and whatever comes to hold its input or output.
// Unlike a Tree it leaves every other descendant alone, as a client does.
// Its methods are for one goroutine, except Done and Answered.
type Server struct {
	first    *Tree
	began    time.Time
	answered sync.Once
	serverPlatform
}

// StartServer starts the program with a pipe for each standard stream. The caller
// must later call Release. The server shares this process's terminal and the signals
// to its group, unless c.NoTerminal is set.
func StartServer(c Command) (*Server, Pipes, error) {
	s := &Server{began: time.Now()}
	c.shared = !c.NoTerminal
	pipes, err := piped(c, s.start)
	if err != nil {
		return nil, pipes, err
	}
	return s, pipes, nil
}

// PID returns the id of the first process.
func (s *Server) PID() int { return s.first.PID() }

// Done is closed once the first process has ended. If that was a launcher, the server may live on.
func (s *Server) Done() <-chan struct{} { return s.first.Done() }

// Wait returns how the first process ended.
func (s *Server) Wait() Exit { return s.first.Wait() }

// Answered notes that the server has sent a message. A process that is detached
// after the first one cannot be the server, though it may have inherited the pipes.
func (s *Server) Answered() { s.answered.Do(s.settle) }

// Stops reports whether sig usually asks a process to end.
func Stops(sig os.Signal) bool { return !userSignal(sig) }
