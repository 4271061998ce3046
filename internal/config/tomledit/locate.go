package tomledit

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

// within reports whether path is outer, or leads on from it.
func within(path, outer document.Path) bool {
	return len(path) >= len(outer) && slices.Equal(path[:len(outer)], outer)
}

// node returns the value at a path that exists.
func (f *file) node(at document.Path) *node {
	n := f.tree
	for _, step := range at {
		if name, named := step.(string); named {
			n = n.members[name]
		} else {
			n = n.items[step.(int)]
		}
	}
	return n
}

// A piece is one of the places in which a value is written: a pair, or a whole section.
type piece struct {
	splice.Span
	body *body
	pair int // an index in the body, or whole
}

const whole = -1

// pieces returns the pairs and sections that make up the member at a path, in the order they are written.
func (f *file) pieces(at document.Path) []piece {
	var found []piece
	for _, b := range f.node(at).bodies {
		switch {
		case within(b.path, at) && !b.inline && len(b.path) > 0:
			found = append(found, piece{splice.Span{Start: b.Start, End: b.last()}, b, whole})
		case within(at, b.path) && len(at) > len(b.path):
			for i, p := range b.pairs {
				if within(p.path, at) {
					found = append(found, piece{p.Span, b, i})
				}
			}
		}
	}
	return found
}

// last returns where a section's last pair ends, or else its header.
func (b *body) last() int {
	if len(b.pairs) == 0 {
		return b.End
	}
	return b.pairs[len(b.pairs)-1].End
}

func (b *body) brackets() splice.Brackets {
	brackets := splice.Brackets{Open: b.Start}
	for _, p := range b.pairs {
		brackets.Items = append(brackets.Items, p.Span)
	}
	return brackets
}

// own returns the section or inline table that has exactly this path, or nil.
func (f *file) own(table document.Path) *body {
	if i := slices.IndexFunc(f.bodies, func(b *body) bool { return slices.Equal(b.path, table) }); i >= 0 {
		return f.bodies[i]
	}
	return nil
}

// lastSection returns the last section that is the table or lies below it, or nil.
func (f *file) lastSection(table document.Path) *body {
	for _, b := range slices.Backward(f.bodies) {
		if !b.inline && within(b.path, table) {
			return b
		}
	}
	return nil
}

// lastPair returns the last pair at or below a path, of those beside which a member of table can go.
func (f *file) lastPair(table, below document.Path) (*body, int) {
	for _, b := range slices.Backward(f.bodies) {
		for i, p := range slices.Backward(b.pairs) {
			if within(table, b.path) && len(p.path) > len(table) && within(p.path, below) {
				return b, i
			}
		}
	}
	return nil, 0
}

func (f *file) Root() document.Value { return f.root }

func (f *file) Source(at document.Path) (string, int) {
	if len(at) == 0 {
		return string(f.text), 1
	}
	if n := f.node(at); n.End > 0 {
		return f.text.Slice(n.Start, n.End), f.line(n.Start)
	}
	pieces := f.pieces(at)
	texts := make([]string, len(pieces))
	for i, p := range pieces {
		texts[i] = f.text.Slice(p.Start, p.End)
	}
	return strings.Join(texts, f.text.Ending(pieces[0].Start)), f.line(pieces[0].Start)
}
