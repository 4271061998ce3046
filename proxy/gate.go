package proxy

import (
	"bytes"
	"sync/atomic"
)

// maxHeld is the longest line that a gate holds, unless it is strict. A longer one passes unjudged.
const maxHeld = 16 << 20

// A judge is given one line, with its ending if it has one, and returns what to
// forward in its place. It must not keep the line.
type judge func(line []byte) []byte

// A gate puts each line of a stream before a judge. With none, as in the zero
// gate, bytes pass as they are read and are not looked at. Only set and singly
// are safe for concurrent use.
type gate struct {
	strict bool // a line of any length is held and judged
	// singly has each line forwarded before the next is judged, so that what a
	// judge records falls in its place among them.
	singly  atomic.Bool
	next    atomic.Pointer[judge]
	current *judge // of the line under way; nil if that passes unjudged
	midLine bool
	held    []byte
	out     []byte
}

// set changes the judge, or with nil removes it, from the next line that starts.
func (g *gate) set(j judge) {
	if j == nil {
		g.next.Store(nil)
	} else {
		g.next.Store(&j)
	}
}

// pass takes one read, and returns what to forward, which is valid until the
// next call. The last read also ends a line that has no ending.
func (g *gate) pass(p []byte, last bool) []byte {
	if g.current == nil && g.next.Load() == nil {
		if len(p) > 0 {
			g.midLine = p[len(p)-1] != '\n'
		}
		return p
	}
	g.out = emptied(g.out)
	for part := range bytes.Lines(p) {
		if !g.midLine {
			g.current = g.next.Load()
		}
		g.midLine = part[len(part)-1] != '\n'
		if g.current == nil || !g.strict && len(g.held)+len(part) > maxHeld {
			g.out = append(append(g.out, g.held...), part...)
			g.current, g.held = nil, emptied(g.held)
		} else if g.held = append(g.held, part...); !g.midLine {
			g.release()
		}
	}
	if last && g.current != nil {
		g.release()
	}
	return g.out
}

// forward passes one read, and gives what comes out to send.
func (g *gate) forward(p []byte, last bool, send func([]byte) error) error {
	for {
		part := p
		if g.singly.Load() {
			if end := bytes.IndexByte(p, '\n'); end >= 0 {
				part = p[:end+1]
			}
		}
		p = p[len(part):]
		if out := g.pass(part, last && len(p) == 0); len(out) > 0 {
			if err := send(out); err != nil {
				return err
			}
		}
		if len(p) == 0 {
			return nil
		}
	}
}

func (g *gate) release() {
	g.out = append(g.out, (*g.current)(g.held)...)
	g.current, g.held = nil, emptied(g.held)
}

// emptied lets go of a buffer that one huge line grew.
func emptied(buf []byte) []byte {
	if cap(buf) > 16*readSize {
		return nil
	}
	return buf[:0]
}
