//go:build unix

package proctree

import (
	"fmt"
	"os"
	"strconv"
	"strings"
	"syscall"
)

// A watcher ends what its owner started if the owner dies first, even by SIGKILL. It is a shell
// waiting on a pipe, which costs far less than a second copy of this program.
//
// One in its owner's process group is a witness. It shows which signals went to the whole group, as
// Ctrl-C does: it dies of them. Go cannot otherwise tell who a signal was meant for.
type watcher struct {
	pid     int
	leash   *os.File // each line replaces the orders, which are carried out when it closes
	replies *os.File // has a line for each question mark on the leash
}

// The trap is there because bash would ignore SIGQUIT, and other shells would dump core.
const watcherScript = `trap 'exit 131' QUIT; orders=$3
while read -r line; do if [ "$line" = '?' ]; then echo; else orders=$line; fi; done
[ -z "$orders" ] || "$1" ` + WatcherCommand + ` $orders || kill -s KILL -- "$2"`

// watch starts a watcher that gives its orders to helper's WatcherCommand. If that cannot run, it kills target,
// which is a process's id or a group's negated. Unless it is to share this process's group, it gets a session of its own.
func watch(helper, target, orders string, shared bool) (*watcher, error) {
	w := new(watcher)
	shell := Command{Program: "/bin/sh", Argv: []string{"sh", "-c", watcherScript, "watcher", helper, target, orders}, Dir: "/", NoTerminal: !shared, shared: shared}
	pipes, err := piped(shell, func(c Command) (err error) {
		c.Stderr = nil
		w.pid, err = c.spawn()
		return err
	})
	if err != nil {
		return nil, err
	}
	pipes.Stderr.Close()
	w.leash, w.replies = pipes.Stdin, pipes.Stdout
	return w, nil
}

func (w *watcher) tell(orders string) {
	if w != nil {
		_, _ = w.leash.WriteString(orders + "\n")
	}
}

// lives reports whether the watcher still answers, and so has had no signal.
func (w *watcher) lives() bool {
	w.tell("?")
	_, err := w.replies.Read(make([]byte, 1))
	return err == nil
}

// release ends the watcher with its orders undone, and returns the signal that had ended it first, or nil.
func (w *watcher) release() os.Signal {
	if w == nil {
		return nil
	}
	w.tell("")
	w.leash.Close()
	defer w.replies.Close()
	if code := waitFor(w.pid).Code; code > 128 {
		return syscall.Signal(code - 128)
	}
	return nil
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
