package diff

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
)

// A step is a member's name, or an element's index in brackets.
type step struct {
	name    string
	isIndex bool
}

// A path leads to a value, and through any JSON that a string on the way carries.
type path []step

// root starts a path, with room to grow.
func root(name string) path { return append(make(path, 0, 8), step{name: name}) }

// member and element share p's memory, so each result is good only until the next.
func (p path) member(name string) path { return append(p, step{name: name}) }
func (p path) element(i int) path      { return append(p, step{strconv.Itoa(i), true}) }

// key returns the name of the nearest member.
func (p path) key() string {
	for _, s := range slices.Backward(p) {
		if !s.isIndex {
			return s.name
		}
	}
	return ""
}

func (p path) String() string { return p.write(false) }

// pattern returns what ignores this field in every element of each list on the way,
// and under every name that is an id.
func (p path) pattern() string { return p.write(true) }

func (p path) write(anyIndex bool) string {
	var out strings.Builder
	for _, s := range p {
		switch {
		case s.isIndex && anyIndex:
			out.WriteString("[*]")
		case s.isIndex:
			out.WriteString("[" + s.name + "]")
		case anyIndex && findIDs(nil, s.name) != nil:
			out.WriteString(".*")
		case s.name == "" || strings.ContainsAny(s.name, ".[]\"*$ ") || strings.ContainsFunc(s.name, func(r rune) bool { return !strconv.IsPrint(r) }):
			out.WriteString("[" + strconv.Quote(s.name) + "]")
		default:
			out.WriteString("." + s.name)
		}
	}
	return strings.TrimPrefix(out.String(), ".")
}

// A Pattern picks paths: result.items[*].etag, or just etag. It matches the end
// of a path, and so everything below. * is any one name or index, and ** any number.
type Pattern struct {
	text  string
	steps []patternStep
}

type patternStep struct {
	name      string
	one, many bool
}

// ParsePattern also takes JSONPath's $ and .. and a JSON Pointer's slashes.
func ParsePattern(text string) (Pattern, error) {
	p, rest := Pattern{text: text}, strings.TrimSpace(text)
	if pointer, ok := strings.CutPrefix(rest, "/"); ok {
		rest = strings.ReplaceAll(pointer, "/", ".")
	}
	for rest = strings.TrimPrefix(rest, "$"); rest != ""; {
		var name string
		switch quoted, err := strconv.QuotedPrefix(strings.TrimPrefix(rest, "[")); {
		case strings.HasPrefix(rest, ".."):
			p.steps, rest = append(p.steps, patternStep{many: true}), rest[2:]
			continue
		case rest[0] == '.':
			rest = rest[1:]
			continue
		case rest[0] == '[' && err == nil && strings.HasPrefix(rest[1+len(quoted):], "]"):
			name, _ = strconv.Unquote(quoted)
			p.steps, rest = append(p.steps, patternStep{name: name}), rest[len(quoted)+2:]
			continue
		case rest[0] == '[':
			var closed bool
			if name, rest, closed = strings.Cut(rest[1:], "]"); !closed {
				return p, fmt.Errorf("the path %s lacks a closing ]", text)
			}
			name = strings.Trim(name, "'")
		default:
			end := strings.IndexAny(rest+".", ".[")
			name, rest = rest[:end], rest[end:]
		}
		p.steps = append(p.steps, patternStep{name, name == "*" || name == "", name == "**"})
	}
	if len(p.steps) == 0 {
		return p, fmt.Errorf("%q is not a path: write one such as result.items[*].etag", text)
	}
	return p, nil
}

// callsRoot starts a pattern that is for one tool, prompt or resource, as in calls.search.result.rank.
const callsRoot = "calls"

// within returns the rest of a pattern that starts by naming a call.
func (p Pattern) within(call string) (Pattern, bool) {
	if call == "" || len(p.steps) < 3 || p.steps[0].name != callsRoot || p.steps[1].name != call && !p.steps[1].one {
		return p, false
	}
	return Pattern{p.text, p.steps[2:]}, true
}

// matches compares from the end, and remembers only the last **, as a glob does.
func (p Pattern) matches(at path) bool {
	i, j, starI, starJ := len(p.steps), len(at), -1, 0
	for i > 0 {
		switch s := p.steps[i-1]; {
		case s.many:
			i--
			starI, starJ = i, j
		case j > 0 && (s.one || s.name == at[j-1].name):
			i, j = i-1, j-1
		case starI >= 0 && starJ > 0:
			starJ--
			i, j = starI, starJ
		default:
			return false
		}
	}
	return true
}
