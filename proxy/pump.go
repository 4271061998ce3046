package proxy

import (
	"io"
	"os"
	"sync/atomic"
	"time"

	"sightglass/internal/process/proctree"
	"sightglass/internal/relay/record"
)

const (
	readSize = 64 << 10 // what a pipe holds
	// idleLimit is how long, in all, a pump may wait for more output once the
	// server has ended. Time spent writing to a slow client does not count.
	idleLimit = 200 * time.Millisecond
	idleTick  = 10 * time.Millisecond
)

// A pump copies one stream, read by read, so a partial line passes at once
// unless its gate has a judge.
type pump struct {
	reading atomic.Bool
	done    chan struct{}
}

// pumpEnds says what to do when a pump's source ends, or its destination breaks.
// With no broken function the pump goes on reading, and only records.
// The read function, if any, is called after each read and before the gate.
type pumpEnds struct {
	read        func([]byte)
	eof, broken func()
}

func startPump(recorder *record.Recorder, stream record.Stream, from io.Reader, to io.Writer, g *gate, ends pumpEnds) *pump {
	p := &pump{done: make(chan struct{})}
	go func() {
		defer close(p.done)
		buf := make([]byte, readSize)
		send := func(out []byte) error {
			recorder.Tap(stream, out)
			if _, err := to.Write(out); ends.broken != nil {
				return err
			}
			return nil
		}
		for {
			p.reading.Store(true)
			n, err := from.Read(buf)
			p.reading.Store(false)
			if n > 0 && ends.read != nil {
				ends.read(buf[:n])
			}
			if g.forward(buf[:n], err != nil, send) != nil {
				ends.broken()
				return
			}
			if err != nil {
				recorder.EOF(stream)
				if ends.eof != nil {
					ends.eof()
				}
				return
			}
		}
	}()
	return p
}

// drain waits until the pumps end or run dry, or until the deadline or a signal
// to stop. It reports whether such a signal came.
func drain(signals <-chan os.Signal, deadline <-chan time.Time, pumps ...*pump) (stopped bool) {
	for _, p := range pumps {
		for idle := time.Duration(0); idle < idleLimit; {
			select {
			case <-p.done:
				idle = idleLimit
			case sig := <-signals:
				if proctree.Stops(sig) {
					return true
				}
			case <-deadline:
				return false
			case <-time.After(idleTick):
				if p.reading.Load() {
					idle += idleTick
				}
			}
		}
	}
	return false
}
