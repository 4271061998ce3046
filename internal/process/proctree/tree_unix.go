//go:build unix

package proctree

import (
	"errors"
	"os"
	"os/signal"
	"slices"
	"strconv"
	"syscall"
	"time"

	"golang.org/x/sys/unix"
)

type platform struct {
	group   group
	watcher *watcher
}

func (t *Tree) start(c Command) error {
	pid, err := c.spawn()
	if errors.Is(err, syscall.ENOEXEC) && !isBinary(c.Program) {
		// Clients start programs with execvp, which gives a script with no #! line to sh.
		c.Program, c.Argv = "/bin/sh", append([]string{"/bin/sh", c.Program}, c.Argv[1:]...)
		pid, err = c.spawn()
	}
	t.pid, t.group.id = pid, pid
	return err
}

func (t *Tree) wait() Exit { return waitFor(t.pid) }

func isBinary(program string) bool {
	f, err := os.Open(program)
	if err != nil {
		return true
	}
	defer f.Close()
	head := make([]byte, 128)
	n, _ := f.Read(head)
	return slices.Contains(head[:n], 0)
}

// Watch has helper, a sightglass binary, end the tree if this process dies
// first, even by SIGKILL. With no helper the process group is killed.
func (t *Tree) Watch(helper string) (err error) {
	if !t.group.safe() {
		return errors.New("the server has no process group of its own")
	}
	t.watcher, err = watch(helper, strconv.Itoa(-t.group.id), strconv.Itoa(t.group.id), false)
	return err
}

// Terminate asks every process in the tree to end.
func (t *Tree) Terminate() { t.group.signalBelow(syscall.SIGTERM) }

// End ends whatever is left of the tree: politely, and then by force.
func (t *Tree) End() {
	t.group.end()
	t.Release()
}

// Kill ends the tree by force.
func (t *Tree) Kill() {
	t.group.survey()
	t.group.signal(syscall.SIGKILL)
	t.Release()
}

// Release gives up the tree, and leaves it running.
func (t *Tree) Release() {
	t.watcher.release()
	t.watcher = nil
}

// A group is a process group, and the descendants that have left it.
type group struct {
	id      int
	members []Process // as last surveyed
}

// safe guards against ids that mean every process, or the caller itself.
func (g *group) safe() bool { return g.id > 1 && g.id != syscall.Getpgrp() }

func (g *group) populated() bool { return g.safe() && syscall.Kill(-g.id, 0) == nil }

// survey finds the living members. Zombies do not count.
func (g *group) survey() {
	if !g.populated() && len(g.members) == 0 {
		return
	}
	known := g.members
	g.members = slices.DeleteFunc(Descendants(Table(), func(p Process) bool {
		return g.safe() && p.Group == g.id ||
			slices.ContainsFunc(known, func(k Process) bool { return k.PID == p.PID && k.Started == p.Started })
	}), func(p Process) bool { return p.PID <= 1 || p.PID == os.Getpid() })
}

func (g *group) signal(sig syscall.Signal) {
	if g.safe() {
		_ = syscall.Kill(-g.id, sig)
	}
	for _, p := range g.members {
		if p.Group != g.id {
			_ = syscall.Kill(p.PID, sig)
		}
	}
}

func (g *group) signalBelow(sig syscall.Signal) {
	g.survey()
	for _, p := range g.members {
		if p.PID != g.id {
			_ = syscall.Kill(p.PID, sig)
		}
	}
}

func (g *group) end() {
	if g.survey(); len(g.members) == 0 && !g.populated() {
		return
	}
	g.signal(syscall.SIGTERM)
	for deadline := time.Now().Add(grace); time.Now().Before(deadline); time.Sleep(20 * time.Millisecond) {
		if g.survey(); len(g.members) == 0 {
			break
		}
	}
	g.signal(syscall.SIGKILL)
}

// Notify relays the signals that a client may mean for its server. One that
// this process was told to ignore stays ignored, and the server inherits that.
func Notify(c chan<- os.Signal) {
	for _, sig := range []os.Signal{syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGQUIT, syscall.SIGUSR1, syscall.SIGUSR2} {
		if !signal.Ignored(sig) {
			signal.Notify(c, sig)
		}
	}
	// A broken stdout must be an error to handle, not the end of the proxy.
	signal.Notify(make(chan os.Signal, 1), syscall.SIGPIPE)
}

// SignalName returns a name such as SIGTERM.
func SignalName(sig os.Signal) string {
	if number, ok := sig.(syscall.Signal); ok && unix.SignalName(number) != "" {
		return unix.SignalName(number)
	}
	return sig.String()
}

// Mirror ends this process by the same signal, if there was one and Go can die
// of it quietly. Otherwise it returns, and the caller exits with e.Code.
func (e Exit) Mirror() {
	switch sig := unix.SignalNum(e.Signal); sig {
	case syscall.SIGTERM, syscall.SIGINT, syscall.SIGHUP, syscall.SIGKILL:
		signal.Reset(sig)
		_ = syscall.Kill(os.Getpid(), sig)
		time.Sleep(grace)
	}
}
