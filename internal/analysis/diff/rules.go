package diff

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"sightglass/internal/base/phrase"
)

// Mode says what counts as a difference.
type Mode string

// The modes.
const (
	Structural Mode = "structural" // keys, types and shapes
	Semantic   Mode = "semantic"   // values, without noise
	Strict     Mode = "strict"     // everything but request ids and the order of keys
)

// ParseMode reads a mode's name.
func ParseMode(name string) (Mode, error) {
	modes := []string{string(Structural), string(Semantic), string(Strict)}
	if !slices.Contains(modes, strings.ToLower(name)) {
		return "", fmt.Errorf("%q is not a mode. %s", name, phrase.DidYouMean(name, modes))
	}
	return Mode(strings.ToLower(name)), nil
}

// Rules say how values are compared.
type Rules struct {
	Mode   Mode
	Ignore []Pattern
	// Handles pairs values that the later server made up with those that the earlier one did.
	Handles map[string]string
}

// earlier returns a text of the later session with the earlier one's handles.
func (r Rules) earlier(key, text string) string {
	if len(r.Handles) == 0 {
		return text
	} else if was, isHandle := r.Handles[text]; isHandle {
		return was
	}
	return ReplacePieces(key, text, func(piece, _ string) string { return cmp.Or(r.Handles[piece], piece) })
}

// ignoring returns the pattern that matches a path, or "". A pattern may name a
// field of a result as under content[0].text, under structuredContent, or under neither.
func (c *comparer) ignoring(at path) string {
	if len(c.Ignore) == 0 {
		return ""
	}
	var inner path
	if len(at) > 2 && at[0].name == "result" && at[1].name == "structuredContent" {
		inner = at[2:]
	} else if len(at) > 4 && at[0].name == "result" && at[2].isIndex && at[3].name == "text" {
		inner = at[4:]
	}
	var buffer [16]step
	for _, p := range c.Ignore {
		if p.matches(at) || inner != nil && (p.matches(append(append(buffer[:0], at[0]), inner...)) ||
			c.repeated && p.matches(append(append(buffer[:0], firstText...), inner...))) {
			return p.text
		}
	}
	return ""
}

var firstText = path{{name: "result"}, {name: "content"}, {"0", true}, {name: "text"}}
