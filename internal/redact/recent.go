package redact

import (
	"encoding/binary"
	"math/bits"
)

const longestRecent = 127

// recentTexts remembers short texts in which no secret's name or shape was found. Such values come
// again and again: the names of tools, the types of content, and the states and labels in rows of results.
type recentTexts [64]recentText

type recentText struct {
	size  uint8
	bytes [longestRecent]byte
}

// slot returns the one place where a text of at least four bytes can be kept.
func (r *recentTexts) slot(text []byte) *recentText {
	const mix = 0x9E3779B1
	head, tail := binary.LittleEndian.Uint32(text), binary.LittleEndian.Uint32(text[len(text)-4:])
	at, _ := bits.Mul32((head*mix+tail+uint32(len(text)))*mix, uint32(len(r)))
	return &r[at]
}

func (t *recentText) holds(text []byte) bool { return string(t.bytes[:t.size]) == string(text) }

func (t *recentText) keep(text []byte) { t.size = uint8(copy(t.bytes[:], text)) }
