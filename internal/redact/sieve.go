package redact

import (
	"math/bits"
	"strings"
	"sync"
)

// A sieve finds where one of many prefixes may start, for one look-up a byte however
// many there are. It is a shift-or search for their first bytes.
//
// The prefixes are sorted into eight groups. A word has eight lanes, each for
// one possible start, and each lane has a bit for each group, which is set once
// a byte rules that group out at that start.
type sieve struct {
	// rulesOut[k][c] is what byte c rules out when it is the kth of a step.
	rulesOut [step][256]uint64
}

const (
	window = 5 // how many bytes of a prefix are compared
	step   = 4 // how many starts are settled at once
	// settled are the lanes whose starts have met a whole window of bytes.
	settled = 1<<(8*step) - 1
)

// A mesh is a sieve in the making: for each byte at each place in the window, the groups that allow it.
type mesh [window][256]uint8

// allow adds a prefix to a group, which lets through any mix of its prefixes.
func (m *mesh) allow(prefix string, group int) {
	for i := range window {
		if i < len(prefix) {
			m[i][prefix[i]] |= 1 << group
			continue
		}
		for c := range 256 {
			m[i][c] |= 1 << group
		}
	}
}

func (s *sieve) build(allowed *mesh) {
	for c := range 256 {
		var lanes uint64
		for i := range window {
			lanes = lanes<<8 | uint64(^allowed[i][c])
		}
		for k := range step {
			s.rulesOut[k][c] = lanes << (8 * k)
		}
	}
}

type shapeSieve struct {
	sieve
	shapes  []shape
	byFirst [256][]uint8 // indexes in shapes
}

var sharedShapes = sync.OnceValue(func() *shapeSieve {
	s := &shapeSieve{shapes: knownShapes()}
	var allowed mesh
	for n, shape := range s.shapes {
		s.byFirst[shape.prefix[0]] = append(s.byFirst[shape.prefix[0]], uint8(n))
		// Grouping by where the first capital or sign is keeps mixes from spelling ordinary words.
		group := strings.IndexFunc(shape.prefix, func(c rune) bool { return c < 'a' || c > 'z' })
		switch {
		case group < 0 && len(shape.prefix) < window:
			group = 1 // it lets any last bytes through, so it joins the smallest group
		case group < 0 || group >= window:
			group = window + n%(8-window)
		}
		allowed.allow(shape.prefix, group)
	}
	s.build(&allowed)
	return s
})

// next returns the first offset from i on at which a prefix may start, or -1.
func (s *sieve) next(text []byte, i int) int {
	t := &s.rulesOut
	// The lowest lane is for the start that is window-1 bytes before i.
	state := uint64(settled)
	for ; i+2*step <= len(text); i += 2 * step {
		b := (*[2 * step]byte)(text[i : i+2*step])
		first := state | t[0][b[0]] | t[1][b[1]] | t[2][b[2]] | t[3][b[3]]
		second := t[0][b[4]] | t[1][b[5]] | t[2][b[6]] | t[3][b[7]] | first>>(8*step)
		if uint32(first&second) != settled {
			return i - (window - 1) + bits.TrailingZeros64(^(first&settled|second<<(8*step)))/8
		}
		state = second >> (8 * step)
	}
	for ; i < len(text); i++ {
		if state |= t[0][text[i]]; uint8(state) != 0xff {
			return i - (window - 1)
		}
		state >>= 8
	}
	return -1 // no secret with its prefix is shorter than the window
}

// mayEnd reports whether a prefix that is shorter than the window may be among the last bytes of text, where next cannot see it.
func (s *sieve) mayEnd(text []byte) bool {
	var padded [2 * step]byte
	copy(padded[:], text[max(len(text)-(window-1), 0):])
	return s.next(padded[:], 0) >= 0
}

// findShapes looks for each shape apart from the others, so that one secret
// cannot swallow the prefix of the next.
func (r *Redactor) findShapes(text []byte, base int) {
	r.resume = r.resume[:0]
	for i := r.shapes.next(text, 0); i >= 0; i = r.shapes.next(text, i+1) {
		for _, n := range r.shapes.byFirst[text[i]] {
			s := &r.shapes.shapes[n]
			body := i + len(s.prefix)
			if body > len(text) || s.prefix[2] != text[i+2] || string(text[i:body]) != s.prefix {
				continue
			}
			if len(r.resume) == 0 {
				r.resume = append(r.resume, make([]int, len(r.shapes.shapes))...)
			}
			if i < r.resume[n] {
				continue
			}
			start, end := s.find(text, i, body)
			if r.resume[n] = end; start < end {
				r.add(base+start, base+end, s.kind)
			}
		}
	}
}
