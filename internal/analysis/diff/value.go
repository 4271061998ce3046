package diff

import (
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// maxDepth is where two values stop being taken apart, since each level reads all below it again.
const maxDepth = 64

// A comparer walks two values.
type comparer struct {
	Rules
	Changes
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
	if a.Raw == b.Raw && !strings.Contains(a.Raw, redact.Marker) {
		return
	}
	if pattern := c.ignoring(at); pattern != "" {
		if a.Raw != b.Raw {
			c.note(listIgnored, at, a, b, "matches "+pattern)
		}
		return
	}
	switch noise := c.noiseOf(at, a, b); {
	case a.Exists() && b.Exists() && (a.Str == redact.Marker || b.Str == redact.Marker):
		c.note(listNotCompared, at, a, b, "redacted")
	case noise != "":
		c.note(listIgnored, at, a, b, noise)
	case typeOf(a) != typeOf(b):
		c.note(listChanged, at, a, b, "")
	case len(at) > maxDepth:
		if a.Raw != b.Raw {
			c.note(listChanged, at, a, b, "")
		}
	case a.IsObject():
		c.members(at, membersOf(make([]member, 0, 8), a), membersOf(make([]member, 0, 8), b))
	case a.IsArray():
		c.arrays(at, a, b)
	case a.Type == gjson.String:
		c.strings(at, a, b)
	case c.Mode != Structural && (a.Type != gjson.Number || jsonrpc.CanonicalNumber(a.Raw) != jsonrpc.CanonicalNumber(b.Raw)):
		c.note(listChanged, at, a, b, "")
	}
}

func (c *comparer) noiseOf(at path, a, b gjson.Result) string {
	if c.Mode != Semantic {
		return ""
	}
	if noise := noisyValue(at.key(), a); noise != "" && noise == noisyValue(at.key(), b) {
		return noise
	}
	if len(c.Handles) > 0 && a.Type == b.Type && a.Type != gjson.JSON && a.Raw != b.Raw {
		// A number or a short word is a handle only where its key says so.
		if was, isHandle := c.Handles[b.String()]; isHandle && was == a.String() && (NamesHandle(at.key()) || LooksRandom(was)) {
			return "handle"
		}
	}
	return ""
}

func typeOf(v gjson.Result) byte {
	switch {
	case !v.Exists():
		return 0
	case v.Type == gjson.Number:
		return '0'
	case v.Type == gjson.False:
		return 't'
	}
	return v.Raw[0]
}
