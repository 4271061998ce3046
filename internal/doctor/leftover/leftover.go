// Package leftover finds server processes that have outlived their client, and
// ends those that are certainly a recorded server's.
package leftover

import (
	"cmp"
	"errors"
	"fmt"
	"os"
	"slices"
	"time"

	"sightglass/internal/process/proctree"
	"sightglass/internal/sessions/library"
)

// A Leftover is all that one server of one client has left running.
type Leftover struct {
	// Key identifies the leftover, and stays the same from one listing to the next.
	Key    string `json:"key"`
	Server string `json:"server"`
	Client string `json:"client"`
	PIDs   []int  `json:"pids"`
	Memory int64  `json:"memory"` // resident bytes; 0 if unknown
	// Since is when the oldest of its sessions began; zero if there is none.
	Since time.Time `json:"since,omitzero"`
	// Certain is set if a trace proves whose the processes are, and that no client can reach them.
	Certain bool `json:"certain"`

	processes []proctree.Process
}

// ErrUncertain is End's answer to a leftover that may be something else.
var ErrUncertain = errors.New("the process may not belong to a recorded server, so Sightglass does not end it")

// Find lists the leftovers of the sessions, and orphans that look like one of
// the commands, certain ones first. It starts nothing and signals nothing.
// Sessions need not be counted, but a counted one that ended costs no read.
func Find(sessions []library.Summary, commands ...Command) []Leftover {
	s := newSearch(proctree.Table())
	var doubtful []Leftover
	for i := range sessions {
		if sessions[i].Facts.Ending != nil {
			continue
		}
		if l := s.recorded(sessions[i].Path); l.Certain {
			s.add(l)
		} else if len(l.processes) > 0 {
			doubtful = append(doubtful, l)
		}
	}
	for _, l := range append(doubtful, s.unrecorded(commands)...) {
		s.add(l)
	}
	slices.SortFunc(s.found, func(a, b Leftover) int { return cmp.Compare(a.Key, b.Key) })
	return s.found
}

// End ends a certain leftover that Find returned, and waits until it is gone.
// Each process's identity is checked again just before it is signalled.
func End(l Leftover) error {
	err := ErrUncertain
	if l.Certain && len(l.processes) > 0 {
		err = proctree.EndProcesses(l.processes)
	}
	if err != nil {
		return fmt.Errorf("cannot end %s: %w", l.Server, err)
	}
	return nil
}

// A search holds one look at the system's processes.
type search struct {
	boot  string
	table []proctree.Process
	args  func(pid int) []string
	byPID map[int]proctree.Process
	taken map[int]bool // each process is listed once
	found []Leftover
}

func newSearch(table []proctree.Process) *search {
	s := &search{
		boot: proctree.Boot(), table: table, args: proctree.Args, taken: map[int]bool{0: true, 1: true, os.Getpid(): true},
		byPID: map[int]proctree.Process{},
	}
	for _, p := range table {
		s.byPID[p.PID] = p
	}
	return s
}

func (s *search) alive(p proctree.Process) bool { return s.byPID[p.PID].Is(p) }

// add joins l's processes, and all that is attached below them, to the others of its server.
func (s *search) add(l Leftover) {
	tree := proctree.Attached(s.table, func(p proctree.Process) bool { return slices.ContainsFunc(l.processes, p.Is) })
	if tree = slices.DeleteFunc(tree, func(p proctree.Process) bool { return s.taken[p.PID] }); len(tree) == 0 {
		return
	}
	kind := "uncertain"
	if l.Certain {
		kind = "certain"
	}
	l.Key, l.processes = fmt.Sprintf("%s %q %q", kind, l.Server, l.Client), nil
	i := slices.IndexFunc(s.found, func(other Leftover) bool { return other.Key == l.Key })
	if i < 0 {
		i, s.found = len(s.found), append(s.found, l)
	}
	all := &s.found[i]
	if !l.Since.IsZero() && l.Since.Before(all.Since) {
		all.Since = l.Since
	}
	for _, p := range tree {
		s.taken[p.PID] = true
		all.processes, all.PIDs, all.Memory = append(all.processes, p), append(all.PIDs, p.PID), all.Memory+p.Memory
	}
	slices.Sort(all.PIDs)
}
