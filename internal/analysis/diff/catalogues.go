package diff

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"github.com/tidwall/gjson"

	"sightglass/internal/formats/trace"
	"sightglass/internal/protocol/mcp"
)

// A catalogue is one of the lists that a server offers.
type catalogue struct{ noun, member, key string }

// catalogues are by the method that lists them.
var catalogues = map[string]catalogue{
	mcp.ListTools:     {"tool", "tools", "name"},
	mcp.ListPrompts:   {"prompt", "prompts", "name"},
	mcp.ListResources: {"resource", "resources", "uri"},
	mcp.ListTemplates: {"resource template", "resourceTemplates", "uriTemplate"},
}

// A Definition is a tool, prompt or resource that differs.
type Definition struct {
	Type    string   `json:"type"`
	Name    string   `json:"name"`
	Kind    Kind     `json:"status"`
	Changes []Change `json:"changes"`
	// Breaks has a clause for each change that can break a caller.
	Breaks []string `json:"breaking"`
}

func (c *Comparison) compareCatalogues() {
	for _, method := range slices.Backward(slices.Sorted(maps.Keys(catalogues))) {
		cat := catalogues[method]
		a, whyA := c.before.entries(method, cat)
		b, whyB := c.after.entries(method, cat)
		if whyA != "" || whyB != "" {
			// A replay of a few calls is not expected to list anything.
			if inA, inB := c.before.listings[method] != nil, c.after.listings[method] != nil; inA && inB || inA != inB && !c.partial() {
				side := "earlier session " + whyA
				if whyA == "" {
					side = "later session " + whyB
				}
				c.Notes = append(c.Notes, fmt.Sprintf("The %ss were not compared: the %s.", cat.noun, side))
			}
			continue
		}
		pairing := c.comparer(0, c.before.wholeClock(), c.after.wholeClock(), nil)
		pairing.Rules = Rules{Mode: Semantic}
		pairing.pairMembers(root(cat.member), a, b, func(was, is member) {
			if d := c.compareDefinition(cat, was.value, is.value); d.Kind != Unchanged {
				c.Definitions = append(c.Definitions, d)
			}
		})
	}
}

// entries returns the last listing in the order of its names, or else why there is none.
func (s *side) entries(method string, cat catalogue) ([]member, string) {
	l := s.listings[method]
	switch {
	case l == nil:
		return nil, "never listed them"
	case method == mcp.ListTools && s.Header.Lacks(trace.NoSchemas):
		return nil, "did not capture them"
	case !l.complete:
		return nil, "has only part of the list"
	}
	var all []member
	for _, page := range l.pages {
		kept, m := s.read(page)
		if kept == trace.Truncated || kept != trace.Whole && cat.noun != "tool" { // metadata keeps tools' definitions
			return nil, "did not capture them"
		}
		for _, entry := range m.Result.Get(cat.member).Array() {
			all = append(all, member{entry.Get(cat.key).String(), entry})
		}
	}
	slices.SortStableFunc(all, func(x, y member) int { return strings.Compare(x.name, y.name) })
	// A page that was asked for twice lists nothing new.
	all = slices.CompactFunc(all, func(x, y member) bool { return x.name == y.name })
	return all, ""
}

// hintDefaults are what a tool's annotations mean when they are left out.
var hintDefaults = map[string]gjson.Type{"readOnlyHint": gjson.False, "idempotentHint": gjson.False, "destructiveHint": gjson.True, "openWorldHint": gjson.True}

func (c *Comparison) compareDefinition(cat catalogue, a, b gjson.Result) Definition {
	d := Definition{Type: cat.noun, Name: b.Get(cat.key).String(), Kind: Unchanged, Changes: []Change{}, Breaks: []string{}}
	at := path{{name: cat.member}}
	w := c.comparer(len(c.pairs), c.before.wholeClock(), c.after.wholeClock(), nil)
	switch {
	case w.ignoring(at) != "" || w.ignoring(at.member(a.Get(cat.key).String())) != "" || w.ignoring(at.member(d.Name)) != "":
		if a.Raw != b.Raw {
			w.note(listIgnored, at.member(cmp.Or(d.Name, a.Get(cat.key).String())), a, b, "matches a pattern")
			c.countLeftOut(w)
		}
		return d
	case !a.Exists():
		d.Kind = Added
		return d
	case !b.Exists():
		d.Kind, d.Name = Removed, a.Get(cat.key).String()
		d.Breaks = append(d.Breaks, fmt.Sprintf("the %s `%s` is gone", cat.noun, d.Name))
		return d
	}
	// The values in a schema are the structure of what it describes.
	if w.Mode == Structural && cat.noun == "tool" {
		w.Mode = Semantic
	}
	w.compare(at.member(d.Name), c.plainDefinition(a), c.plainDefinition(b))
	c.countLeftOut(w)
	if d.Changes = orEmpty(w.Changes.Changes); len(d.Changes) > 0 {
		d.Kind, d.Breaks = Changed, orEmpty(breaks(d.Name, a, b))
	}
	return d
}

// countLeftOut adds what was ignored or not compared in a value that belongs to no call.
func (c *Comparison) countLeftOut(w *comparer) {
	c.Summary.Ignored, c.Ignored = c.Summary.Ignored+w.counts[listIgnored], append(c.Ignored, w.Ignored...)
	c.Summary.NotCompared += w.counts[listNotCompared]
	for _, field := range w.NotCompared {
		c.Notes = append(c.Notes, fmt.Sprintf("%s was not compared: it is %s.", field.Path, field.Reason))
	}
}

// plainDefinition takes out what makes no difference in the mode: the order of
// required names, hints that say the default, and for structure, prose.
func (c *Comparison) plainDefinition(v gjson.Result) gjson.Result {
	if c.rules.Mode == Strict {
		return v
	}
	var write func(v gjson.Result, key string, depth int) string
	write = func(v gjson.Result, key string, depth int) string {
		var parts []string
		switch {
		case depth > maxDepth || v.Type != gjson.JSON:
			return v.Raw
		case v.IsArray():
			for element := range v.Values() {
				parts = append(parts, write(element, "", depth+1))
			}
			if key == "required" || key == "enum" || key == "type" {
				slices.Sort(parts)
			}
			return "[" + strings.Join(parts, ",") + "]"
		}
		for name, member := range v.All() {
			prose := c.rules.Mode == Structural && member.Type == gjson.String && (name.Str == "description" || name.Str == "title")
			if usual, isHint := hintDefaults[name.Str]; prose || isHint && key == "annotations" && member.Type == usual {
				continue
			}
			// A property may have any name, even that of a keyword.
			below := name.Str
			if key == "properties" {
				below = ""
			}
			if plain := write(member, below, depth+1); (below != "annotations" || plain != "{}") && (below != "required" || plain != "[]") {
				parts = append(parts, name.Raw+":"+plain)
			}
		}
		return "{" + strings.Join(parts, ",") + "}"
	}
	return gjson.Parse(write(v, "", 0))
}
