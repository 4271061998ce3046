package proxy

import (
	"bytes"
	"sync/atomic"

	"sightglass/internal/protocol/jsonrpc"
)

// maxHeld is the longest line that a gate holds for a judge that is not strict. A longer one passes unjudged.
const maxHeld = 16 << 20

// A judge is given one line, with its ending if it has one, and returns what to
// forward in its place. It must not keep the line.
type judge func(line []byte) []byte

// A bench is a judge, and what becomes of a line that is too long for it.
type bench struct {
	judge judge
	// refuse, if set, makes it strict: a line over maxJudgedBody is withheld, and refuse is given its outline.
	refuse func(outline []byte)
}

// A gate puts each line of a stream before a judge. With none, as in the zero
// gate, bytes pass as they are read and are not looked at. Only set, setStrict and singly
// are safe for concurrent use.
type gate struct {
	// singly has each line forwarded before the next is judged, so that what a
	// judge records falls in its place among them.
	singly  atomic.Bool
	next    atomic.Pointer[bench]
	current *bench // of the line under way; nil if that passes unjudged
	midLine bool
	held    []byte
	outline *jsonrpc.Outline // in place of held, for a line that will be refused
	out     []byte
}

// set changes the judge, or with nil removes it, from the next line that starts.
func (g *gate) set(j judge) {
	if j == nil {
		g.next.Store(nil)
	} else {
		g.next.Store(&bench{judge: j})
	}
}

// setStrict is set for a judge that no line may get past.
func (g *gate) setStrict(j judge, refuse func(outline []byte)) { g.next.Store(&bench{j, refuse}) }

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
		if g.current == nil || g.current.refuse == nil && len(g.held)+len(part) > maxHeld {
			g.out = append(append(g.out, g.held...), part...)
			g.current, g.held = nil, emptied(g.held)
		} else if g.hold(part); !g.midLine {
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

func (g *gate) hold(part []byte) {
	if g.outline == nil && len(g.held)+len(part) > maxJudgedBody {
		g.outline = new(jsonrpc.Outline)
		g.outline.Feed(g.held)
		g.held = nil
	}
	if g.outline != nil {
		g.outline.Feed(part)
	} else {
		g.held = append(g.held, part...)
	}
}

func (g *gate) release() {
	if g.outline != nil {
		g.current.refuse(g.outline.Bytes())
	} else {
		g.out = append(g.out, g.current.judge(g.held)...)
	}
	g.current, g.held, g.outline = nil, emptied(g.held), nil
}

// emptied lets go of a buffer that one huge line grew.
func emptied(buf []byte) []byte {
	if cap(buf) > 16*readSize {
		return nil
	}
	return buf[:0]
}
