package proxy

import (
	"io"
	"strings"
	"time"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/relay/record"
)

// A diversion takes what is not JSON-RPC off the server's stdout.
type diversion struct {
	recorder *record.Recorder
	lines    chan []byte // for stderr; nil ends them
	done     chan struct{}
	stalled  bool // the client is not reading stderr
}

func newDiversion(recorder *record.Recorder, stderr io.Writer) *diversion {
	d := &diversion{recorder: recorder, lines: make(chan []byte, 16), done: make(chan struct{})}
	go func() {
		defer close(d.done)
		for line := <-d.lines; line != nil; line = <-d.lines {
			_, _ = stderr.Write(line) // the trace has it anyway
		}
	}()
	return d
}

func (d *diversion) judge(line []byte) []byte {
	noise, message := jsonrpc.SplitNoise(string(line))
	if noise != "" {
		text := []byte(strings.TrimSuffix(noise, "\n") + "\n")
		d.recorder.Tap(record.Diverted, text)
		d.send(text)
	}
	return line[len(line)-len(message):]
}

// send drops a line rather than let an unread stderr hold up the messages behind it.
func (d *diversion) send(line []byte) {
	select {
	case d.lines <- line:
		d.stalled = false
		return
	default:
	}
	if !d.stalled {
		select {
		case d.lines <- line:
		case <-time.After(lastOutput):
			d.stalled = true
		}
	}
}

// wait gives the lines sent so far a moment to be written.
func (d *diversion) wait() {
	deadline := time.After(lastOutput)
	for lines := d.lines; ; {
		select {
		case lines <- nil:
			lines = nil
		case <-d.done:
			return
		case <-deadline:
			return
		}
	}
}
