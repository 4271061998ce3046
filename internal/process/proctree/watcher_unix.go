//go:build unix

package proctree

import (
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"syscall"
)

// A watcher ends what its owner started if the owner dies first, even by SIGKILL. It is a shell
// waiting on a pipe, which costs far less than a second copy of this program.
type watcher struct {
	shell *exec.Cmd
	leash *os.File // each line replaces the orders, which are carried out when it closes
}

// watch starts a watcher that gives its orders to helper's WatcherCommand. If
// that cannot run, it kills target, which is a process's id or a group's negated.
func watch(helper, target, orders string) (*watcher, error) {
	const script = `orders=$3; while read -r line; do orders=$line; done; [ -z "$orders" ] || "$1" ` + WatcherCommand + ` $orders || kill -s KILL -- "$2"`
	in, leash, err := os.Pipe()
	if err != nil {
		return nil, err
	}
	defer in.Close()
	shell := Command{Program: "/bin/sh", Argv: []string{"sh", "-c", script, "watcher", helper, target, orders}, Dir: "/", Stdin: in}.build()
	// Its own session keeps it out of reach of a signal to the owner's group.
	shell.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
	if err := shell.Start(); err != nil {
		leash.Close()
		return nil, err
	}
	return &watcher{shell, leash}, nil
}

func (w *watcher) tell(orders string) {
	if w != nil {
		_, _ = w.leash.WriteString(orders + "\n")
	}
}

func (w *watcher) release() {
	if w != nil {
		w.tell("")
		w.leash.Close()
		_ = w.shell.Wait()
	}
}

func (m Mark) words() string {
	return fmt.Sprintf("%d %d %d %d %s", m.First.PID, m.First.Group, m.First.Started, m.Answered, strings.Join(m.Pipes, " "))
}

// EndWatched is WatcherCommand's work. Its arguments are a tree's process group, or a server's Mark.
func EndWatched(args []string) error {
	if len(args) == 1 {
		id, err := strconv.Atoi(args[0])
		if err == nil {
			(&group{id: id}).end()
		}
		return err
	}
	var m Mark
	if _, err := fmt.Sscan(strings.Join(args, " "), &m.First.PID, &m.First.Group, &m.First.Started, &m.Answered); err != nil {
		return err
	}
	m.Pipes = args[4:]
	// The error names what belongs to another user, which nothing here can end.
	_ = endAll(func() []Process { return m.Members(Table()) })
	return nil
}
