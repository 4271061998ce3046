package redact

import (
	"bytes"
	"encoding/binary"
	"iter"
	"slices"
)

// The bounds on the secrets that are remembered from the traffic.
const (
	// mostSeen is how many spellings are kept. Once there are more, the older half is forgotten.
	mostSeen     = 4096
	shortestSeen = 6
	longestSeen  = 1024
)

// A literal is one spelling of a known secret.
type literal struct {
	text []byte
	kind string
	// alone limits a short secret, a word or a number to where it stands by itself,
	// since it could be part of a longer name by chance.
	alone     bool
	generated bool // it cannot be a name by chance
}

const (
	gramSize   = 4 // also the length of the shortest literal
	widestStep = 9
	filterBits = 17
)

// known finds any number of literals in one pass. It reads four bytes at every step-th
// offset of a text, and so indexes each literal by as many runs of four at its end.
type known struct {
	literals []literal
	seen     int // how many of them came from the traffic
	has      map[string]bool
	step     int
	filter   *[1 << filterBits / 8]uint8
	byGram   map[uint32][]gramPlace
}

// A gramPlace is where in which literal a run of four bytes is.
type gramPlace struct{ literal, offset int32 }

func slotOf(gram uint32) uint32 { return gram * 0x9E3779B1 >> (32 - filterBits) }

// add reports whether the literal is new.
func (k *known) add(l literal) bool {
	if k.has[string(l.text)] || len(l.text) < gramSize {
		return false
	}
	if k.has == nil {
		*k = known{has: map[string]bool{}, step: widestStep, filter: new([1 << filterBits / 8]uint8), byGram: map[uint32][]gramPlace{}}
	}
	k.has[string(l.text)], k.step = true, min(k.step, len(l.text)-gramSize+1)
	for offset := max(len(l.text)-gramSize-widestStep+1, 0); offset+gramSize <= len(l.text); offset++ {
		gram := binary.LittleEndian.Uint32(l.text[offset:])
		k.filter[slotOf(gram)/8] |= 1 << (slotOf(gram) % 8)
		// Secrets that end alike would each be compared wherever that ending turns up.
		const mostAlike = 32
		alike := k.byGram[gram]
		if len(alike) >= mostAlike {
			if oldest := slices.IndexFunc(alike, func(p gramPlace) bool { return k.literals[p.literal].kind == KindSeen }); oldest >= 0 {
				alike = slices.Delete(alike, oldest, oldest+1)
			}
		}
		k.byGram[gram] = append(alike, gramPlace{int32(len(k.literals)), int32(offset)})
	}
	if k.literals = append(k.literals, l); l.kind == KindSeen {
		k.seen++
	}
	if k.seen > mostSeen {
		k.forget(mostSeen / 2)
	}
	return true
}

// forget drops the oldest literals that came from the traffic.
func (k *known) forget(count int) {
	all := k.literals
	*k = known{}
	for _, l := range all {
		if l.kind == KindSeen && count > 0 {
			count--
		} else {
			k.add(l)
		}
	}
}

// next returns the first offset from i on, in steps, whose four bytes may be in a literal, or -1.
func (k *known) next(text []byte, i int) int {
	filter, step := k.filter, k.step
	for ; i+gramSize <= len(text); i += step {
		if slot := slotOf(binary.LittleEndian.Uint32(text[i : i+gramSize])); filter[slot/8]&(1<<(slot%8)) != 0 {
			return i
		}
	}
	return -1
}

// in yields the start of each literal in text. One may come more than once.
func (k *known) in(text []byte) iter.Seq2[int, *literal] {
	return func(yield func(int, *literal) bool) {
		if k.filter == nil {
			return
		}
		for i := k.next(text, 0); i >= 0; i = k.next(text, i+k.step) {
			for _, p := range k.byGram[binary.LittleEndian.Uint32(text[i:])] {
				l, start := &k.literals[p.literal], i-int(p.offset)
				if start < 0 || !bytes.HasPrefix(text[start:], l.text) || l.alone && !standsAlone(text, start, start+len(l.text)) {
					continue
				}
				if !yield(start, l) {
					return
				}
			}
		}
	}
}

func (k *known) isIn(text []byte) bool {
	for range k.in(text) {
		return true
	}
	return false
}

func standsAlone(text []byte, start, end int) bool {
	return startsWord(text, start) && (start == 0 || text[start-1] != '_') && (end == len(text) || !is(text[end], alnumByte) && text[end] != '_')
}

// findKnown finds what is particular to this user: known secrets, patterns and the home folder.
// In a name that the protocol relies on, only a generated secret is looked for.
func (r *Redactor) findKnown(text []byte, isName bool) {
	first := len(r.spans)
	for start, l := range r.known.in(text) {
		if isName && !l.generated {
			continue
		}
		// A run of one byte holds a literal made of it at every offset, which is one removal.
		if n := len(r.spans) - 1; n >= first && r.spans[n].start <= start && start < r.spans[n].end {
			r.spans[n].end = max(r.spans[n].end, start+len(l.text))
			continue
		}
		r.add(start, start+len(l.text), l.kind)
	}
	for _, pattern := range r.patterns {
		for _, match := range pattern.FindAllIndex(text, -1) {
			if match[0] < match[1] {
				r.add(match[0], match[1], KindCustom)
			}
		}
	}
	for _, home := range r.homes {
		for start := range occurrences(text, home) {
			// /home/sam is not the start of /home/samantha, nor the end of /mnt/home/sam.
			if end := start + len(home); runOf(text, end, tokenByte) == end && startsWord(text, start) {
				r.spans = append(r.spans, span{start: start, end: end, kind: KindHome, with: "~"})
			}
		}
	}
}

// occurrences yields the start of each copy of needle in text.
func occurrences(text, needle []byte) iter.Seq[int] {
	return func(yield func(int) bool) {
		for from := 0; len(text)-from >= len(needle); {
			i := bytes.Index(text[from:], needle)
			if i < 0 || !yield(from+i) {
				return
			}
			from += i + len(needle)
		}
	}
}
