package redact

import (
	"bytes"
	"crypto/hmac"
	"crypto/sha256"
	"encoding/hex"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Removal says what one marker stands for. It is zero for a marker that was in the text already.
type Removal struct {
	Kind string `json:"kind,omitempty"`
	Name string `json:"name,omitempty"` // the field, variable or flag that gave the value away
	// Hash is equal for equal values under one key. It has 16 hex digits, and the first 6 identify the key.
	Hash string `json:"hash,omitempty"`
}

// The lengths of a hash and of the part of it that identifies the key, in hex digits.
const (
	hashSize  = 16
	keyIDSize = 6
)

// Reason says, as a phrase for a person, why the value was removed.
func (m Removal) Reason() string {
	switch {
	case m.Kind == KindField && m.Name != "":
		return "the value of “" + m.Name + "”"
	case m.Kind == KindField:
		return "a value beside a secret's name"
	case m.Kind == KindEnv:
		return "a secret from the server's environment or command"
	case m.Kind == KindSeen:
		return "a secret that was seen elsewhere in the session"
	case m.Kind == KindCustom:
		return "a match of one of your patterns"
	case m.Kind == KindHome:
		return "your home folder"
	case m.Kind == KindState:
		return "the state of a request, which is kept as a hash"
	case m.Kind == kindURL:
		return "the password in an address"
	case m.Kind == kindURLKey:
		return "a key in an address"
	}
	return "a value with the shape of a secret (" + m.Kind + ")"
}

// Removed returns a Removal for each marker in the last result of JSON or Text, in order,
// or nothing if that call removed nothing.
func (r *Redactor) Removed() []Removal { return r.removed }

// RemovedAfter is Removed for a text that had been redacted before, whose markers keep their removals.
func (r *Redactor) RemovedAfter(earlier []Removal) []Removal {
	if len(r.removed) == 0 {
		return earlier
	}
	all, next := slices.Clone(r.removed), 0
	for i := range all {
		if all[i].Kind != "" {
			continue
		}
		if next < len(earlier) {
			all[i] = earlier[next]
		}
		next++
	}
	if len(earlier) > 0 && next != len(earlier) {
		return r.removed // a new removal covers an old marker, so the rest cannot be placed
	}
	return all
}

func (r *Redactor) noteMarkers(kept []byte) {
	for range bytes.Count(kept, []byte(Marker)) {
		r.removed = append(r.removed, Removal{})
	}
}

func (r *Redactor) noteRemoval(src []byte, s span) {
	if !strings.Contains(s.with, Marker) {
		return
	}
	m := Removal{Kind: s.kind, Hash: r.hash(s.value(src))}
	if name := []byte(s.name); len(name) <= longestName && !scrambled(name) && !r.isCustom(name) && !r.known.isIn(name) {
		m.Name = s.name
	}
	r.removed = append(r.removed, m)
}

// value returns what a span holds, however JSON spelt it.
func (s span) value(src []byte) []byte {
	value := src[s.start:s.end]
	for n := 0; n < s.escapes && bytes.IndexByte(value, '\\') >= 0; n++ {
		value = []byte(gjson.Parse(`"` + string(value) + `"`).Str)
	}
	return value
}

func (r *Redactor) hash(value []byte) string {
	if r.key != nil {
		r.mac, r.key = hmac.New(sha256.New, r.key()), nil
		r.keyID = hex.EncodeToString(r.mac.Sum(nil))[:keyIDSize]
	}
	if r.mac == nil || bytes.Contains(value, []byte(Marker)) {
		return ""
	}
	r.mac.Reset()
	r.mac.Write(value)
	return r.keyID + hex.EncodeToString(r.mac.Sum(nil))[:hashSize-keyIDSize]
}

// Comparable reports whether two hashes were made under one key, so that they differ only if their values do.
func Comparable(a, b string) bool {
	return IsHash(a) && IsHash(b) && a[:keyIDSize] == b[:keyIDSize]
}

// IsHash reports whether a text has the form of a Removal's hash.
func IsHash(text string) bool {
	return len(text) == hashSize && strings.Trim(text, "0123456789abcdef") == ""
}
