// Package proctree starts programs and ends what they leave. A Tree is ended whole,
// as after a trial. A Server is only what holds the pipes of the protocol.
package proctree

import (
	"cmp"
	"os"
	"time"

	"sightglass/internal/debuglog"
)

// grace is how long what is left of a tree gets between being asked to end and being killed.
const grace = time.Second

// WatcherCommand is the hidden command that ends what a killed owner had started. Only Unix needs it.
const WatcherCommand = "end-tree"

// A Command is a program to start. A nil file is the null device.
type Command struct {
	Program               string
	Argv                  []string
	Env                   []string
	Dir                   string
	Stdin, Stdout, Stderr *os.File
	// NoTerminal keeps an interactive shell from taking over the caller's terminal.
	NoTerminal bool

	shared bool   // the program stays in the caller's process group, or console
	line   string // on Windows, the command line as it is to be passed
}

// An Exit is how a process ended: by a signal, or else with a code.
type Exit struct {
	Code   int // for a signal, 128 plus its number, as shells report it
	Signal string
}

// A Tree is a started program and its descendants.
type Tree struct {
	pid  int
	exit Exit // set before done is closed
	done chan struct{}
	platform
}

// Start starts the program. The caller must later call End, Kill or Release.
func Start(c Command) (*Tree, error) {
	t := &Tree{done: make(chan struct{})}
	if err := t.start(c); err != nil {
		return nil, err
	}
	debuglog.Note("process started", "program", c.Program, "folder", c.Dir, "child", t.PID())
	go t.reap()
	return t, nil
}

func (t *Tree) reap() {
	t.exit = t.wait()
	debuglog.Note("process ended", "child", t.PID(), "code", t.exit.Code, "signal", t.exit.Signal)
	close(t.done)
}

// Pipes are the caller's ends of a started program's standard streams.
type Pipes struct{ Stdin, Stdout, Stderr *os.File }

// Close closes all three.
func (p Pipes) Close() {
	p.Stdin.Close()
	p.Stdout.Close()
	p.Stderr.Close()
}

// StartPiped is Start with a pipe for each standard stream.
func StartPiped(c Command) (t *Tree, pipes Pipes, err error) {
	pipes, err = piped(c, func(c Command) (err error) {
		t, err = Start(c)
		return err
	})
	return t, pipes, err
}

func piped(c Command, start func(Command) error) (Pipes, error) {
	var ours Pipes
	var errs [3]error
	c.Stdin, ours.Stdin, errs[0] = os.Pipe()
	ours.Stdout, c.Stdout, errs[1] = os.Pipe()
	ours.Stderr, c.Stderr, errs[2] = os.Pipe()
	defer Pipes{c.Stdin, c.Stdout, c.Stderr}.Close()
	err := cmp.Or(errs[:]...)
	if err == nil {
		err = start(c)
	}
	if err != nil {
		ours.Close()
	}
	return ours, err
}

// PID returns the id of the first process.
func (t *Tree) PID() int { return t.pid }

// Done is closed once the first process has ended. Others may live on.
func (t *Tree) Done() <-chan struct{} { return t.done }

// Wait returns how the first process ended.
func (t *Tree) Wait() Exit {
	<-t.done
	return t.exit
}

// A Process is one row of the system's table of processes.
type Process struct {
	PID, Parent, Group int
	Name               string
	// Started tells a process from a later one that got the same id. Its unit
	// is the system's own.
	Started int64
	Memory  int64 // resident bytes; 0 if unknown

	ignored uint64 // bit n-1 is set if it discards signal n
}

// Descendants returns the processes of table for which root is true, and all below them.
func Descendants(table []Process, root func(Process) bool) []Process {
	return below(table, root, func(_, _ Process) bool { return true })
}

// Attached is Descendants less those that have left their parent's process group, and all below those.
func Attached(table []Process, root func(Process) bool) []Process {
	return below(table, root, func(parent, child Process) bool { return child.Group == parent.Group })
}

func below(table []Process, root func(Process) bool, follow func(parent, child Process) bool) []Process {
	children := map[int][]Process{}
	var found []Process
	for _, p := range table {
		if root(p) {
			found = append(found, p)
		} else {
			children[p.Parent] = append(children[p.Parent], p)
		}
	}
	for i := 0; i < len(found); i++ {
		parent := found[i]
		for _, child := range children[parent.PID] {
			// An older child's real parent is dead, and the id reused.
			if child.Started >= parent.Started && follow(parent, child) {
				found = append(found, child)
			}
		}
		delete(children, parent.PID)
	}
	return found
}
