package proxy

import (
	"fmt"
	"io"

	"sightglass/internal/base/wait"
	"sightglass/internal/debuglog"
)

// warnings writes the proxy's own lines to stderr without ever making the
// caller wait: a client that does not read stderr must not stall the relay.
type warnings struct {
	lines chan string
	done  chan struct{}
}

func newWarnings(stderr io.Writer) *warnings {
	w := &warnings{lines: make(chan string, 16), done: make(chan struct{})}
	go func() {
		defer close(w.done)
		for line := <-w.lines; line != ""; line = <-w.lines {
			fmt.Fprintln(stderr, "sightglass:", line)
		}
	}()
	return w
}

func (w *warnings) add(line string) {
	if line != "" {
		debuglog.Note("warning", "text", line)
	}
	select {
	case w.lines <- line:
	default:
	}
}

// wait gives the lines added so far a moment to be written.
func (w *warnings) wait() {
	w.add("")
	wait.For(w.done, idleLimit)
}
