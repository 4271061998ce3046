package diff

import (
	"strings"
	"time"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/snapshot"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// maxDepth is where two values stop being taken apart, since each level reads all below it again.
const maxDepth = 64

// A comparer walks two values.
type comparer struct {
	Rules
	Changes
	// evidence judges the candidates for noise. Without it, they are all noise if byShape is set, and else none is.
	*evidence
	byShape bool
	// written is set if a side is a snapshot, whose placeholders say what is noise.
	written bool
	// around holds the moments near which a time is left out of a digest, as likely to follow the clock.
	around [2]time.Time
	// supplied holds the ids of the session that a digest is of. It may be nil.
	supplied idIndex
	// counting is set when only the counts are wanted.
	counting bool
	// repeated is set for a result whose text is its structured content again.
	repeated bool
}

func btoi(b bool) int {
	if b {
		return 1
	}
	return 0
}

func (c *comparer) compare(at path, a, b gjson.Result) {
	if a.Raw == b.Raw && !strings.Contains(a.Raw, redact.Marker) && !c.hasPlaceholder(a.Raw) {
		return
	}
	if pattern := c.ignoring(at); pattern != "" {
		if a.Raw != b.Raw || c.hasPlaceholder(a.Raw) {
			c.note(listIgnored, at, a, b, "matches "+pattern)
		}
		return
	}
	switch noise := c.noiseOf(at, a, b); {
	case a.Str == redact.Marker && couldBeSecret(b) || b.Str == redact.Marker && couldBeSecret(a):
		c.note(listNotCompared, at, a, b, "redacted")
	case noise != "":
		c.note(listIgnored, at, a, b, noise)
	case typeOf(a) != typeOf(b) || a.Type != b.Type && c.Mode != Structural:
		c.note(listChanged, at, a, b, "")
	case len(at) > maxDepth:
		if a.Raw != b.Raw {
			c.note(listChanged, at, a, b, "")
		}
	case a.IsObject():
		c.members(at, membersOf(make([]member, 0, 8), a), membersOf(make([]member, 0, 8), b))
	case a.IsArray():
		c.arrays(at, a, b)
	case a.Type == gjson.String && b.Type == gjson.String:
		c.strings(at, a, b)
	case c.Mode != Structural && (a.Type != gjson.Number || jsonrpc.CanonicalNumber(a.Raw) != jsonrpc.CanonicalNumber(b.Raw)):
		c.note(listChanged, at, a, b, "")
	}
}

func (c *comparer) hasPlaceholder(text string) bool {
	return c.written && snapshot.HasPlaceholder(text)
}

// couldBeSecret reports whether a value can be what the other side has redacted.
func couldBeSecret(v gjson.Result) bool {
	return v.Exists() && !IsBlank(v.String()) && (v.Type != gjson.String || passesForSecret(v.Str))
}

// noiseOf returns the kind of noise by which two numbers differ, or two handles.
func (c *comparer) noiseOf(at path, a, b gjson.Result) string {
	if c.Mode != Semantic || a.Type != b.Type || a.Type == gjson.JSON || a.Raw == b.Raw {
		return ""
	}
	if a.Type == gjson.Number {
		if noise := c.noiseBetween(at, a.Raw, b.Raw); noise != "" {
			return noise
		}
	}
	// A number or a short word is a handle only where its key says so.
	if len(c.Handles) > 0 && (NamesHandle(at.key()) || LooksRandom(a.String())) && c.earlier(at.key(), b.String()) == a.String() {
		return "handle"
	}
	return ""
}

func typeOf(v gjson.Result) byte {
	switch {
	case !v.Exists():
		return 0
	case v.Type == gjson.Number || strings.HasPrefix(v.Str, "<<"+snapshot.Number):
		return '0'
	case v.Type == gjson.False:
		return 't'
	}
	return v.Raw[0]
}
