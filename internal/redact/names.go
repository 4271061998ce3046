package redact

import (
	"bytes"
	"encoding/binary"
	"strings"
)

// shortName is the longest name that a nameKey holds whole.
const shortName = 16

// A nameKey is a short name as numbers: its size, and its two ends, which may overlap.
type nameKey struct {
	head, tail uint64
	size       uint8
}

// A verdict is what a name means to the redactor.
type verdict struct {
	secrecy secrecy
	role    role
	kept    bool // the user has said that its value is no secret
	suspect bool // the name may itself hold a secret or a home path
}

// recentNames remembers verdicts on short names, one for each hash. Every key of
// every message is looked up, and a map would be most of the cost of a small one.
type recentNames [256]struct {
	key     nameKey
	verdict verdict
}

func (r *Redactor) secrecyOf(name []byte) secrecy { return r.verdictOn(name).secrecy }

func (r *Redactor) verdictOn(name []byte) verdict {
	var key nameKey
	switch n := len(name); {
	case n > shortName:
		v := r.classified(name)
		v.suspect = true
		return v
	case n >= 8:
		key = nameKey{binary.LittleEndian.Uint64(name), binary.LittleEndian.Uint64(name[n-8:]), uint8(n)}
	case n >= 4:
		key = nameKey{uint64(binary.LittleEndian.Uint32(name)), uint64(binary.LittleEndian.Uint32(name[n-4:])), uint8(n)}
	case n > 0:
		key = nameKey{uint64(name[0]) | uint64(name[n/2])<<8, uint64(name[n-1]), uint8(n)}
	default:
		return verdict{}
	}
	const mix = 0x9E3779B97F4A7C15
	slot := &r.recent[(key.head*mix+key.tail)*mix>>56]
	if slot.key.head != key.head || slot.key.tail != key.tail || slot.key.size != key.size {
		slot.key, slot.verdict = key, r.classified(name)
		slot.verdict.suspect = r.suspects(name)
	}
	return slot.verdict
}

// suspects reports whether a short name is worth searching.
func (r *Redactor) suspects(name []byte) bool {
	return len(name) == shortName || r.shapes.next(name, 0) >= 0 || bytes.ContainsAny(name, `/\`) || r.isCustom(name) || r.known.isIn(name)
}

// classified judges a name, and remembers the verdict.
func (r *Redactor) classified(name []byte) verdict {
	const mostNames = 4096
	if len(name) > 2*longestName {
		return verdict{}
	}
	v, known := r.names[string(name)]
	if !known {
		if len(r.names) >= mostNames {
			clear(r.names)
		}
		key := string(name)
		v = verdict{secrecy: r.classify(key), role: roleOf(key)}
		v.kept = len(r.keep) > 0 && v.secrecy == public && r.keep[strings.Join(words(key), "")]
		r.names[key] = v
	}
	return v
}
