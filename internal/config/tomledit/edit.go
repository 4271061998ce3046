package tomledit

import (
	"cmp"
	"slices"

	"sightglass/internal/config/document"
	"sightglass/internal/config/splice"
)

const spreadOut = "it is written as tables or dotted keys, where a single value is needed"

// ourHeader marks a header that is there only for the pair under it, and goes when that does.
const ourHeader = " # added by Sightglass"

func (f *file) Replace(at document.Path, v document.Value) ([]splice.Text, error) {
	if err := writable(v); err != nil {
		return nil, err
	}
	if !f.root.Exists() {
		lines := sections(nil, v)
		if len(lines) == 0 {
			return []splice.Text{f.text}, nil
		} else if f.text == "" && lines[0] == "" {
			lines = lines[1:]
		}
		return []splice.Text{f.text.Append(lines...)}, nil
	}
	n := f.node(at)
	if n.End == 0 {
		return nil, splice.Refuse(spreadOut)
	}
	return []splice.Text{f.text.Replace(n.Start, n.End, inline(v))}, nil
}

func (f *file) Add(at document.Path, after string, v document.Value) ([]splice.Text, error) {
	if err := writable(v); err != nil {
		return nil, err
	}
	table, name := at[:len(at)-1], at[len(at)-1].(string)
	b, i := f.lastPair(table, table.To(after))
	if b == nil {
		b, i = f.lastPair(table, table)
	}
	own, section := f.own(table), f.lastSection(table)
	line := key(name) + " = " + inline(v)
	var text splice.Text
	switch {
	case v.Kind == document.Map && section != nil && (len(table) == 0 || section != own || b == nil || nested(v)):
		text = f.addSections(section, sections(at, v))
	case b != nil:
		text = f.addBeside(b, i, at, v)
	case own == nil: // only the headers of its sub-tables make the table
		text = f.addSections(section, []string{"", "[" + key(table...) + "]" + ourHeader, line})
	case own.inline:
		text = own.brackets().Insert(f.text, 0, line)
	case len(table) == 0:
		text = f.text.Replace(0, 0, line+f.text.Ending(0))
	default:
		text = f.text.AddLines(own.End, f.text.Indent(own.Start)+line)
	}
	return []splice.Text{text}, nil
}

func nested(table document.Value) bool {
	return slices.ContainsFunc(table.Members, func(m document.Member) bool { return m.Value.Kind >= document.List })
}

// addBeside puts a pair after another, with the same dotted prefix and indentation.
func (f *file) addBeside(b *body, i int, at document.Path, v document.Value) splice.Text {
	p, equals := b.pairs[i], " = "
	if p.keys[len(p.keys)-1].End+1 == p.value {
		equals = "="
	}
	line := f.text.Slice(p.Start, p.keys[len(at)-1-len(b.path)].Start) + key(at[len(at)-1]) + equals + inline(v)
	if b.inline {
		return b.brackets().Insert(f.text, i+1, line)
	}
	return f.text.AddLines(p.End, f.text.Indent(p.Start)+line)
}

// addSections puts lines after a section, and after the comments that close it.
func (f *file) addSections(after *body, lines []string) splice.Text {
	end, next := after.last(), f.text.NextLine(after.last())
	for f.text.At(f.text.Skip(next, " \t")) == '#' {
		end, next = next, f.text.NextLine(next)
	}
	if f.text.At(f.text.Skip(next, " \t")) == '[' { // the comments are about the next section
		end = after.last()
	}
	return f.text.AddLines(end, lines...)
}

func (f *file) Delete(at document.Path) ([]splice.Text, error) {
	pieces := f.pieces(at)
	p, table := pieces[len(pieces)-1], at[:len(at)-1]
	if len(pieces) > 1 {
		rest, err := parse(f.cut(p))
		if err != nil {
			return nil, splice.Refuse(spreadOut)
		}
		return rest.Delete(at)
	}
	if p.pair == whole {
		// The second proposal keeps a table that nothing but this header made.
		return []splice.Text{f.cut(p), f.text.Replace(p.Start, p.End, "["+key(table...)+"]")}, nil
	}
	if b := p.body; len(b.pairs) == 1 && len(b.path) == len(table) && f.text.Slice(b.End, f.text.LineEnd(b.End)) == ourHeader && !b.inline {
		p = piece{splice.Span{Start: p.body.Start, End: p.End}, p.body, whole}
	}
	return []splice.Text{f.cut(p), f.text.Replace(p.Start, p.End, key(table[len(p.body.path):]...)+" = {}")}, nil
}

// cut takes out a piece, and the blank line that sets a section off.
func (f *file) cut(p piece) splice.Text {
	if p.body.inline {
		return p.body.brackets().Remove(f.text, p.pair, p.pair+1)
	}
	if start := f.text.LineStart(p.Start); p.pair == whole && start > 0 {
		if above := f.text.LineStart(start - 1); f.text.LineEnd(above) == above {
			p.Start = above
		}
	}
	return f.text.RemoveLines(p.Span)
}

func (f *file) array(list document.Path) (splice.Brackets, error) {
	n := f.node(list)
	brackets := splice.Brackets{Open: n.Start}
	if n.End == 0 {
		return brackets, splice.Refuse("it is written as an array of tables, where a list in brackets is needed")
	}
	for _, item := range n.items {
		brackets.Items = append(brackets.Items, item.Span)
	}
	return brackets, nil
}

func (f *file) Insert(list document.Path, index int, values []document.Value) ([]splice.Text, error) {
	brackets, err := f.array(list)
	if err := cmp.Or(err, writable(values...)); err != nil {
		return nil, err
	}
	return []splice.Text{brackets.Insert(f.text, index, inlineAll(values)...)}, nil
}

func (f *file) Remove(list document.Path, first, last int) ([]splice.Text, error) {
	brackets, err := f.array(list)
	if err != nil {
		return nil, err
	}
	return []splice.Text{brackets.Remove(f.text, first, last)}, nil
}
