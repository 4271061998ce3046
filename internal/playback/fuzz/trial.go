package fuzz

import (
	"slices"
	"strings"

	"sightglass/internal/protocol/mcp"
)

// A call is a request to make. Its arguments keep their variables, which are filled as it is sent.
type call struct {
	method, name, arguments string
	source                  int // the index of the recorded call that it came from, or -1
}

// subject names a call for people.
func (c call) subject() string {
	if c.method == mcp.CallTool {
		return c.name
	}
	return strings.TrimSpace(c.method + " " + c.name)
}

// A trial is one attempt on the server: some calls, and then a mutated one.
type trial struct {
	before    []call
	base      call
	mutations []mutation
	line      string // if not empty, it is sent in place of the last call
}

// last returns the base call with its mutations.
func (t trial) last() call {
	c := t.base
	for _, m := range t.mutations {
		c.arguments = m.apply(c.arguments)
	}
	return c
}

func (t trial) has(c class) bool {
	return slices.ContainsFunc(t.mutations, func(m mutation) bool { return m.class == c })
}

// change says how the trial differs from the recording.
func (t trial) change() string {
	if t.line != "" {
		return "the request's line is cut short"
	}
	var changes []string
	for _, m := range t.mutations {
		changes = append(changes, m.String())
	}
	if changes == nil {
		return "nothing is changed"
	}
	return strings.Join(changes, ", and ")
}

// mutable reports whether a call is one that a model makes, and not a listing or the protocol's upkeep.
func (c call) mutable() bool { return c.hasArguments() || c.method == mcp.ReadResource }

// savable reports whether a case can hold the trial: of a resource it has only the URI, as text.
func (t trial) savable() bool {
	if t.base.method != mcp.ReadResource {
		return true
	}
	arguments := parse(t.last().arguments)
	return len(arguments.Members()) == 1 && arguments.Get("uri").IsString()
}
