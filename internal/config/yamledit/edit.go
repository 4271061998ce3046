package yamledit

import (
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

func (f *file) Replace(at document.Path, v document.Value) ([]splice.Text, error) {
	if f.tree == nil {
		if wantsBlock(v) {
			return []splice.Text{f.text.Append(f.block(v, 0)...)}, nil
		}
		return []splice.Text{f.text.Append(inline(v, 0, false))}, nil
	}
	n, err := f.editable(at)
	if err == nil {
		err = f.removable(at, n.children)
	}
	if err != nil {
		return nil, err
	}
	return []splice.Text{f.replace(n, v)}, nil
}

func (f *file) replace(n *node, v document.Value) splice.Text {
	text, written := f.text, inline(v, n.indent, n.inFlow)
	switch gap := text.Slice(n.slot, n.Start); {
	case n.isBlock() && (n.parent == nil || !text.StartsLine(n.open)):
		if wantsBlock(v) {
			written = strings.Join(f.block(v, f.column(n)), text.Ending(n.open))[f.column(n):]
		}
		return text.Replace(n.Start, n.End, written)
	case n.isBlock():
		for _, c := range slices.Backward(n.children) {
			text = text.RemoveLines(c.Span)
		}
		return f.fill(text, n, v)
	case n.inFlow && n.Start == n.End:
		return text.Replace(n.slot, n.slot, spaced(written))
	case !n.inFlow && (gap == "" && n.Start == n.End || gap == " "):
		return f.fill(text.Replace(n.slot, n.End, ""), n, v)
	}
	// The value stays where it is, so that the old one can come back to the same place.
	if written == "" {
		written = "null"
	}
	return text.Replace(n.Start, n.End, written)
}

// fill writes v in a text from which the value n has been taken.
func (f *file) fill(text splice.Text, n *node, v document.Value) splice.Text {
	switch {
	case !wantsBlock(v):
		return text.Replace(n.slot, n.slot, spaced(inline(v, n.indent, false)))
	case n.parent == nil:
		return text.AddLines(n.slot, f.block(v, 0)...)
	case n.parent.yaml.Kind == yaml.SequenceNode:
		return text.AddLines(n.slot, f.block(v, n.indent+2)...)
	}
	return text.AddLines(n.slot, f.block(v, n.indent+f.stepFor(v))...)
}

func (f *file) Add(at document.Path, after string, v document.Value) ([]splice.Text, error) {
	n, err := f.editable(at[:len(at)-1])
	if err != nil {
		return nil, err
	}
	index := n.index(after) + 1
	if index == 0 {
		index = len(n.children)
	}
	member := document.Object(document.Member{Name: at[len(at)-1].(string), Value: v})
	// A line after a block scalar that ends the file would add a line break to that
	// scalar, so the second proposal is one place earlier.
	return []splice.Text{f.insert(n, index, member), f.insert(n, max(index-1, 0), member)}, nil
}

func (f *file) Insert(list document.Path, index int, values []document.Value) ([]splice.Text, error) {
	n, err := f.editable(list)
	if err != nil {
		return nil, err
	}
	return []splice.Text{f.insert(n, index, document.Value{Kind: document.List, Items: values})}, nil
}

func (n *node) brackets() splice.Brackets {
	brackets := splice.Brackets{Open: n.open}
	for _, c := range n.children {
		brackets.Items = append(brackets.Items, c.Span)
	}
	return brackets
}

// opensUp reports whether n is a bare [] or {} that gives way to a block, because what
// goes into it takes several lines. A block that is emptied is written that way again.
func (f *file) opensUp(n *node, added document.Value) bool {
	rest := f.text.Slice(n.slot, f.text.LineEnd(n.slot))
	tall := func(v document.Value) bool { return wantsBlock(v) || isBlockScalar(v) }
	return !n.inFlow && n.parent != nil && (rest == " []" || rest == " {}") &&
		(slices.ContainsFunc(added.Items, tall) || len(added.Members) > 0 && tall(added.Members[0].Value))
}

// insert puts the items or members of added before the child at index.
func (f *file) insert(n *node, index int, added document.Value) splice.Text {
	if f.opensUp(n, added) {
		return f.replace(n, added)
	}
	if !n.isBlock() {
		return n.brackets().Insert(f.text, index, flowItems(added, n.indent)...)
	}
	column := f.column(n)
	lines := f.block(added, column)
	if index > 0 {
		return f.text.AddLines(n.children[index-1].End, lines...)
	}
	return f.text.Replace(n.open, n.open, strings.Join(append(lines, pad(column)), f.text.Ending(n.open))[column:])
}

func (f *file) Delete(at document.Path) ([]splice.Text, error) {
	n, err := f.editable(at[:len(at)-1])
	if err != nil {
		return nil, err
	}
	i := n.index(at[len(at)-1].(string))
	if i < 0 { // it comes from a merge key
		_, err := f.editable(at)
		return nil, err
	}
	return f.remove(at, n, i, i+1)
}

func (f *file) Remove(list document.Path, first, last int) ([]splice.Text, error) {
	n, err := f.editable(list)
	if err != nil {
		return nil, err
	}
	return f.remove(list, n, first, last)
}

// remove takes children out. Comments on lines between them stay.
func (f *file) remove(at document.Path, n *node, first, last int) ([]splice.Text, error) {
	if err := f.removable(at, n.children[first:last]); err != nil {
		return nil, err
	}
	switch {
	case !n.isBlock():
		return []splice.Text{n.brackets().Remove(f.text, first, last)}, nil
	case last-first == len(n.children):
		return []splice.Text{f.replace(n, document.Value{Kind: n.value.Kind})}, nil
	}
	text := f.text
	for i := last - 1; i >= first; i-- {
		switch c := n.children[i]; {
		case i > 0:
			text = text.RemoveLines(c.Span)
		case text.StartsLine(c.Start):
			text = text.Replace(text.LineStart(c.Start), text.NextLine(c.End), "")
		default: // it shares its line with a dash, which the next child takes over
			text = text.Replace(c.Start, text.Skip(text.NextLine(c.End), " "), "")
		}
	}
	return []splice.Text{text}, nil
}
