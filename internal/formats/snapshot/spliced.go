package snapshot

import (
	"bytes"
	"cmp"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/formats/yamljson"
)

// An editor replaces runs of a text's lines.
type editor struct {
	text    []byte
	starts  []int32 // where each line does, and where the last one ends
	ending  string
	splices []splice
}

// A splice puts members in the place of the lines from one index up to another.
type splice struct {
	from, to, indent int
	members          mapping
}

// spliced returns the text with new lines for what has changed, or nil.
func spliced(text []byte, was, is *File) []byte {
	e, done := editor{text: text, starts: make([]int32, 1, bytes.Count(text, []byte("\n"))+2), ending: "\n"}, 0
	for line := range bytes.Lines(text) {
		e.starts = append(e.starts, e.starts[e.lines()]+int32(len(line)))
	}
	if bytes.HasSuffix(e.line(0), []byte("\r\n")) {
		e.ending = "\r\n"
	}
	take := func(key string, items *yaml.Node) {
		if strings.EqualFold(key, "calls") {
			editCalls(items.Content, done, was, is, e.mapping)
			done += len(items.Content)
		}
	}
	root, err := rootOf(text, yamljson.NewReader(len(text)), yamljson.Lists{Take: take, Restart: func() { e.splices, done = nil, 0 }})
	if err != nil {
		return nil
	}
	editTree(root, was, is, e.mapping)
	slices.SortStableFunc(e.splices, func(a, b splice) int { return cmp.Or(a.from-b.from, a.to-b.to) })
	return e.result()
}

func (e *editor) lines() int        { return len(e.starts) - 1 }
func (e *editor) line(i int) []byte { return e.text[e.starts[i]:e.starts[i+1]] }

// mapping is an edit.
func (e *editor) mapping(n *yaml.Node, was, is mapping) {
	if n.Kind != yaml.MappingNode || n.Style != 0 {
		return
	}
	indent := n.Content[0].Column - 1
	for _, c := range changes(was, is) {
		if own := member(n, c.key); own != nil {
			from, to := e.extent(own[0])
			e.splices = append(e.splices, splice{from, to, indent, c.now})
		} else if c.isNew {
			_, end := e.extent(n.Content[len(n.Content)-2])
			e.splices = append(e.splices, splice{end, end, indent, c.now})
		}
	}
}

// extent returns the indexes of the lines that a key and its value take.
func (e *editor) extent(key *yaml.Node) (from, to int) {
	from, to = min(key.Line, e.lines())-1, min(key.Line, e.lines())
	for i := to; i < e.lines(); i++ {
		text := bytes.TrimLeft(e.line(i), " ")
		switch indent := len(e.line(i)) - len(text); {
		case len(bytes.TrimSpace(text)) == 0 || text[0] == '#' && indent < key.Column:
		case indent >= key.Column || indent == key.Column-1 && bytes.HasPrefix(text, []byte("- ")):
			to = i + 1
		default:
			return from, to
		}
	}
	return from, to
}

func (e *editor) result() []byte {
	var parts [][]byte
	done := 0
	keep := func(to int) {
		kept := e.text[e.starts[done]:e.starts[to]]
		if parts = append(parts, kept); len(kept) > 0 && kept[len(kept)-1] != '\n' {
			parts = append(parts, []byte(e.ending))
		}
	}
	for _, s := range e.splices {
		if s.from < done {
			return nil
		}
		keep(s.from)
		fresh := e.indented(s.members, s.indent)
		if done = s.to; s.from < s.to && len(fresh) > 0 {
			copy(fresh[:s.indent], e.line(s.from)) // any dash
		}
		parts = append(parts, fresh)
	}
	keep(e.lines())
	return bytes.Join(parts, nil)
}

func (e *editor) indented(m mapping, indent int) []byte {
	text := m.bytes(indent)
	if e.ending != "\n" {
		return bytes.ReplaceAll(text, []byte("\n"), []byte(e.ending))
	}
	return text
}
