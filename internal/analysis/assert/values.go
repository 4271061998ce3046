package assert

import (
	"cmp"
	"fmt"
	"math"
	"strconv"
	"strings"
	"time"

	"sightglass/internal/base/phrase"
	"sightglass/internal/protocol/jsonrpc"
)

// A misfit is a value that its rule cannot take.
type misfit struct {
	line int
	text string // a clause that follows the rule's name
}

func (m *misfit) Error() string { return m.text }

func (n *node) wrong(want string) error {
	if n.shape == null {
		return &misfit{n.line, "needs " + want}
	}
	return &misfit{n.line, "needs " + want + ", not " + jsonrpc.Clip(n.String(), 60)}
}

// fold makes names equal whatever their letter case and joining style.
func fold(name string) string {
	return strings.ToLower(strings.NewReplacer("_", "", "-", "", " ", "").Replace(name))
}

func (n *node) tool() error {
	switch {
	case n.shape == number || n.shape == boolean:
		return n.wrong("a tool's name (in quotes, if it looks like another type)")
	case n.shape != text || strings.TrimSpace(n.text) == "":
		return n.wrong("a tool's name")
	}
	return nil
}

// tools takes one name, or a list of them.
func (n *node) tools() ([]*node, error) {
	// As one name this would match nothing, and tool_not_called would always pass.
	if n.shape == text && (strings.Contains(n.text, ",") || strings.Contains(n.text, "->")) {
		return nil, n.wrong("several names as a list, in [ and ]")
	}
	if len(n.each()) == 0 {
		return nil, n.wrong("at least one tool's name")
	}
	for _, item := range n.each() {
		if err := item.tool(); err != nil {
			return nil, err
		}
	}
	return n.each(), nil
}

// toolAnd takes a map of a tool and one other member.
func (n *node) toolAnd(other string) (tool string, value *node, err error) {
	if n.shape != object {
		return "", nil, n.wrong("tool and " + other + ", indented under it")
	}
	members := map[string]*node{}
	for _, item := range n.items {
		key := strings.Replace(fold(item.key), "arguments", "args", 1)
		switch {
		case key != "tool" && key != other:
			hint := strings.TrimSuffix(phrase.DidYouMean(item.key, []string{"tool", other}), ".")
			return "", nil, &misfit{item.line, fmt.Sprintf("has no %q (%s)", item.key, hint)}
		case members[key] != nil:
			return "", nil, &misfit{item.line, "has " + key + " twice"}
		}
		members[key] = item
	}
	if len(members) < 2 {
		return "", nil, &misfit{n.line, "needs both tool and " + other}
	}
	return members["tool"].text, members[other], members["tool"].tool()
}

// amount takes a number that is not negative, quoted or not.
func (n *node) amount() (float64, bool) {
	digits := n.number
	if n.shape == text && decimalPattern.Get().MatchString(n.text) {
		digits = n.text
	}
	value, err := strconv.ParseFloat(digits, 64)
	return value, err == nil && value >= 0
}

func (n *node) count() (int, error) {
	value, ok := n.amount()
	if !ok || value != math.Trunc(value) || value >= math.MaxInt32 {
		return 0, n.wrong("a whole number from 0 up")
	}
	return int(value), nil
}

func (n *node) duration() (time.Duration, error) {
	if value, ok := n.amount(); ok && value <= 1e12 {
		return time.Duration(math.Round(value * float64(time.Millisecond))), nil
	}
	if d, err := time.ParseDuration(strings.ToLower(strings.ReplaceAll(n.text, " ", ""))); err == nil && d >= 0 {
		return d, nil
	}
	return 0, n.wrong("a number of milliseconds, or a time such as 2s")
}

func (n *node) on() (bool, error) {
	switch word := strings.ToLower(n.text); {
	case n.shape == null || word == "true" || word == "yes" || word == "on":
		return true, nil
	case word == "false" || word == "no" || word == "off":
		return false, nil
	}
	return false, n.wrong("true or false")
}

// comparable refuses what no argument can equal, or what has two readings.
func (n *node) comparable() error {
	if n.shape == number && n.number == "" {
		return &misfit{n.line, "cannot take " + n.text + " as a number: write it in plain decimal, or in quotes if it is text"}
	}
	var err error
	named := map[string]bool{}
	for _, item := range n.items {
		if n.shape == object && named[item.key] {
			return &misfit{item.line, "has the argument " + quote(item.key) + " twice"}
		}
		named[item.key], err = true, cmp.Or(err, item.comparable())
	}
	return err
}
