package definitions

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
	"sightglass/internal/redact"
)

// A Kind is what became of a definition.
type Kind string

// The kinds.
const (
	Added   Kind = "added"
	Removed Kind = "removed"
	Changed Kind = "changed"
)

// A Difference is how one tool, or the instructions, differ between two listings.
type Difference struct {
	Tool  string       `json:"tool"` // empty for the instructions
	Kind  Kind         `json:"kind"`
	Edits []MemberDiff `json:"edits"`
	// LessRisk has the annotations that now claim less risk, such as "readOnlyHint is now true".
	LessRisk []string `json:"lessRisk"`
}

// A MemberDiff is the word diff of one member of a definition.
type MemberDiff struct {
	Member string `json:"member"`
	Words  []Run  `json:"words"`
}

// Sentence says what happened, up to its full stop.
func (d Difference) Sentence() string {
	subject := "The tool " + strconv.Quote(jsonrpc.Clip(d.Tool, 160))
	switch {
	case d.Tool == "":
		return "The server's instructions have changed"
	case d.Kind == Added:
		return subject + " is new"
	case d.Kind == Removed:
		return subject + " has been removed"
	}
	var members []string
	for _, e := range d.Edits {
		members = append(members, jsonrpc.Clip(e.Member, 60))
	}
	return subject + " has changed its " + phrase.List(members)
}

// A Comparer compares listings that may have been redacted by different rules. Its zero value is ready.
type Comparer struct {
	UserHome string        // which a recording may have as ~
	Key      func() []byte // under which secrets were hashed; may be nil
	// Assumed is set once a marker has been taken to stand for what the other side has in its place.
	Assumed bool
}

// Compare returns what differs, by the tools' names. A tool that is hidden on either side does not count.
func (c *Comparer) Compare(before, after *Listing) (all []Difference) {
	if !c.sameText(before.Instructions, after.Instructions) {
		all = append(all, Difference{Kind: Changed, Edits: []MemberDiff{newDiff("instructions", before.Instructions, after.Instructions)}, LessRisk: []string{}})
	}
	hidden := slices.Concat(before.Hidden, after.Hidden)
	old, now := byName(before, hidden), byName(after, hidden)
	for _, p := range pairUp(c, old, now) {
		was, is := old[p.before], now[p.after]
		if was != nil && is != nil && was.Raw == is.Raw {
			continue
		}
		if d := c.compareTools(was, is); len(d.Edits) > 0 {
			all = append(all, d)
		}
	}
	return all
}

// byName keeps every definition of a name that is listed more than once, since the model may be given any of them.
func byName(l *Listing, without []string) map[string]*Tool {
	tools, repeats := make(map[string]*Tool, len(l.Tools)), map[string]int{}
	for _, t := range l.Tools {
		switch {
		case slices.Contains(without, t.Name):
		case tools[t.Name] == nil:
			tools[t.Name] = t
		default:
			repeats[t.Name]++
			tools[t.Name+"\x00"+strconv.Itoa(repeats[t.Name])] = t
		}
	}
	return tools
}

// compareTools takes nil for a tool that is new, or has gone.
func (c *Comparer) compareTools(was, is *Tool) Difference {
	d := Difference{Tool: cmp.Or(is, was).Name, Kind: Changed, LessRisk: []string{}}
	before, after := normalMembers("{}"), normalMembers("{}")
	if was == nil {
		d.Kind = Added
	} else {
		before = normalMembers(was.Raw)
	}
	if is == nil {
		d.Kind = Removed
	} else {
		after = normalMembers(is.Raw)
	}
	for _, p := range pairUp(c, before, after) {
		member := cmp.Or(p.after, p.before)
		// A tool's name leads its difference already, and is shown only if there is nothing else.
		onlyName := len(before)+len(after) <= 3
		if !c.same(before[p.before], after[p.after]) && (member != "name" || onlyName) {
			d.Edits = append(d.Edits, newDiff(member, textOf(before[p.before]), textOf(after[p.after])))
		}
	}
	// The description is what the model reads most, so it comes first.
	if at := slices.IndexFunc(d.Edits, func(e MemberDiff) bool { return e.Member == "description" }); at > 0 {
		d.Edits = slices.Concat(d.Edits[at:at+1], d.Edits[:at], d.Edits[at+1:])
	}
	if d.Kind == Changed {
		d.LessRisk = lessRisk(before["annotations"].(map[string]any), after["annotations"].(map[string]any))
	}
	return d
}

func lessRisk(before, after map[string]any) []string {
	claims := []string{}
	for _, hint := range slices.Sorted(maps.Keys(defaultHints)) {
		safer := !defaultHints[hint].(bool)
		if after[hint] == safer && before[hint] != safer {
			claims = append(claims, hint+" is now "+strconv.FormatBool(safer))
		}
	}
	return claims
}

func textOf(value any) string {
	if text, isText := value.(string); isText || value == nil {
		return text
	}
	return string(jsonrpc.Encode(value))
}

func newDiff(member, before, after string) MemberDiff {
	return MemberDiff{Reveal(member), diffWords(Reveal(redact.Unlabel(before)), Reveal(redact.Unlabel(after)))}
}

// String marks what was removed [-so-], and what was added {+so+}.
func (e MemberDiff) String() string {
	var text strings.Builder
	text.WriteString(e.Member + ": ")
	for _, w := range e.Words {
		text.WriteString(w.String())
	}
	return text.String()
}
