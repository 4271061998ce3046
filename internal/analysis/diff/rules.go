package diff

import (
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
	// Call is the tool, prompt or resource whose values are compared, for the patterns that name one.
	Call string
}

// earlier returns a text of the later session with the earlier one's handles.
// That a UUID, a time or a path was sent back is no evidence that it is noise, so those stay.
func (r Rules) earlier(key, text string) string {
	if len(r.Handles) == 0 {
		return text
	} else if was, isHandle := r.Handles[text]; isHandle && IsPlainID(text) && IsPlainID(was) {
		return was
	}
	return ReplacePieces(key, text, func(piece, _ string) string {
		if was := r.Handles[piece]; was != "" && IsPlainID(piece) && IsPlainID(was) {
			return was
		}
		return piece
	})
}

// IsPlainID reports whether a handle is there at all, and is none of the kinds that have evidence of their own.
func IsPlainID(value string) bool {
	if strings.Trim(value, "0123456789") == "" {
		return value != ""
	}
	return !IsBlank(value) && !slices.ContainsFunc(noiseIn(nil, "", value), func(s noiseSpan) bool { return s.name != KindToken && s.end-s.start == len(value) })
}

// scoped returns a pattern that holds only for the call that is compared.
func (r Rules) scoped(pattern string) string {
	if r.Call == "" {
		return pattern
	}
	return path{{name: callsRoot}, {name: r.Call}}.String() + "." + pattern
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
	matches := func(p Pattern) bool {
		return p.matches(at) || inner != nil && (p.matches(append(append(buffer[:0], at[0]), inner...)) ||
			c.repeated && p.matches(append(append(buffer[:0], firstText...), inner...)))
	}
	for _, p := range c.Ignore {
		if rest, isOwn := p.within(c.Call); matches(p) || isOwn && matches(rest) {
			return p.text
		}
	}
	return ""
}

var firstText = path{{name: "result"}, {name: "content"}, {"0", true}, {name: "text"}}
