package fuzz

import (
	"slices"
	"strconv"
	"strings"

	"sightglass/internal/config/jsonedit"
)

// A path leads from the arguments to a value in them. A step is a member's name or an element's index.
type path []any

func (p path) to(step any) path { return append(slices.Clip(p), step) }

func (p path) String() string { return p.spell(strconv.Itoa) }

// field is String without indexes, so that a list's elements count as one.
func (p path) field() string { return p.spell(func(int) string { return "" }) }

func (p path) spell(index func(int) string) string {
	if len(p) == 0 {
		return "arguments"
	}
	var text strings.Builder
	for _, step := range p {
		switch step := step.(type) {
		case string:
			text.WriteString("." + step)
		case int:
			text.WriteString("[" + index(step) + "]")
		}
	}
	return strings.TrimPrefix(text.String(), ".")
}

// name returns the last member's name on the path.
func (p path) name() string {
	for _, step := range slices.Backward(p) {
		if name, ok := step.(string); ok {
			return name
		}
	}
	return ""
}

// within reports whether p is outer or leads through it.
func (p path) within(outer path) bool {
	return len(p) >= len(outer) && slices.Equal(p[:len(outer)], outer)
}

func (p path) find(n jsonedit.Node) jsonedit.Node {
	for _, step := range p {
		switch step := step.(type) {
		case string:
			n = n.Get(step)
		case int:
			elements := n.Elements()
			if n = (jsonedit.Node{}); step < len(elements) {
				n = elements[step]
			}
		}
	}
	return n
}

// parse returns the zero Node for text that is not JSON.
func parse(text string) jsonedit.Node {
	n, _ := jsonedit.Parse([]byte(text))
	return n
}

// An edit puts JSON at a path, or with no JSON removes what is there.
type edit struct {
	at   path
	json string
}

// apply leaves the arguments alone if the path no longer leads anywhere.
func (e edit) apply(arguments string) string {
	if len(e.at) == 0 {
		return e.json
	}
	parent := e.at[:len(e.at)-1].find(parse(arguments))
	switch step := e.at[len(e.at)-1].(type) {
	case string:
		switch {
		case e.json != "" && parent.IsObject():
			return string(parent.Set(step, e.json))
		case parent.Get(step).Exists():
			return string(parent.Delete(step))
		}
	case int:
		switch elements := parent.Elements(); {
		case step < len(elements) && e.json == "":
			return string(parent.Remove(step, step+1))
		case step < len(elements):
			return string(elements[step].Replace(e.json))
		case e.json != "" && parent.IsArray():
			return string(parent.Insert(len(elements), e.json))
		}
	}
	return arguments
}
