package diff

import (
	"github.com/tidwall/gjson"

	"sightglass/internal/protocol/jsonrpc"
)

// Kind is what became of a call, a tool or a value.
type Kind string

// The kinds.
const (
	Added     Kind = "added"
	Removed   Kind = "removed"
	Changed   Kind = "changed"
	Unchanged Kind = "unchanged"
)

// A Change is one value that differs, or that could not be compared.
type Change struct {
	Path   string `json:"path"`
	Kind   Kind   `json:"kind"`
	Before string `json:"before"` // JSON, cut if it is long; empty if there was none
	After  string `json:"after"`
	// Lines is the line and word diff of a long text.
	Lines []TextLine `json:"lines,omitempty"`
	// Reason says why it was ignored, or not compared.
	Reason string `json:"reason,omitempty"`
	// Pattern is what would ignore this field, in the calls of this tool only.
	Pattern string `json:"pattern,omitempty"`
}

// Changes is the outcome of comparing values. Each list holds at most maxChanges.
type Changes struct {
	Changes     []Change `json:"changes"`
	Ignored     []Change `json:"ignored"`
	NotCompared []Change `json:"notCompared"`
	// More is how many further changes are not listed.
	More int `json:"more,omitempty"`

	counts [3]int // of each list, in full
}

const (
	maxChanges = 200
	maxShown   = 400 // bytes of a value
)

const (
	listChanged = iota
	listIgnored
	listNotCompared
)

func (c *comparer) note(list int, at path, a, b gjson.Result, reason string) *Change {
	c.counts[list]++
	to := [...]*[]Change{&c.Changes.Changes, &c.Ignored, &c.NotCompared}[list]
	if c.counting || len(*to) == maxChanges {
		c.More += btoi(list == listChanged)
		return nil
	}
	change := Change{Path: at.String(), Kind: Changed, Before: shown(a), After: shown(b), Reason: reason}
	if !a.Exists() && b.Exists() {
		change.Kind = Added
	} else if a.Exists() && !b.Exists() {
		change.Kind = Removed
	}
	if list == listChanged {
		change.Pattern = c.scoped(at.pattern())
	}
	*to = append(*to, change)
	return &(*to)[len(*to)-1]
}

func shown(v gjson.Result) string {
	if v.Type == gjson.JSON && len(v.Raw) < 16*maxShown {
		return jsonrpc.Clip(v.Get("@ugly").Raw, maxShown)
	}
	return jsonrpc.Clip(v.Raw, maxShown)
}

// mark notes a change that holds in every mode, unless a pattern ignores it.
func (c *comparer) mark(at path, a, b gjson.Result) {
	if pattern := c.ignoring(at); pattern != "" {
		c.note(listIgnored, at, a, b, "matches "+pattern)
	} else {
		c.note(listChanged, at, a, b, "")
	}
}

// text returns a JSON string.
func text(s string) gjson.Result { return gjson.Parse(jsonrpc.Quote(s)) }
