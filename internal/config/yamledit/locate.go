package yamledit

import (
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/config/splice"
)

// The parser tells only where a value starts, and counts in characters. So the
// text is walked beside the tree, which says what must come next.

// locate finds a value that is the next thing after from.
func (f *file) locate(y *yaml.Node, parent *node, from, indent int) *node {
	n := &node{yaml: y, parent: parent, slot: from, indent: indent}
	n.inFlow = parent != nil && parent.yaml.Style&yaml.FlowStyle != 0
	f.nodes[y] = n
	end := f.properties(n)
	if isEmpty(y) {
		n.Start, n.open, n.End = min(n.Start, end), end, end
		return n
	}
	n.open = f.text.Token(end)
	switch {
	case y.Kind == yaml.AliasNode:
		n.End = f.expect(n.open, "*"+y.Value)
		if n.target = f.nodes[y.Alias]; n.target != nil {
			n.target.shared = true
		}
	case y.Kind != yaml.ScalarNode:
		n.End = f.locateChildren(n)
	case y.Style&(yaml.SingleQuotedStyle|yaml.DoubleQuotedStyle) != 0:
		n.End = f.quotedEnd(n.open)
	case y.Style&(yaml.LiteralStyle|yaml.FoldedStyle) != 0:
		n.End = f.blockScalarEnd(n)
	default:
		n.End = f.wordsEnd(n.open, y.Value)
	}
	return n
}

// expect returns the position after s, which should stand at i.
func (f *file) expect(i int, s string) int {
	if !strings.HasPrefix(f.text.Slice(i, len(f.text)), s) {
		f.lost = true
		return i
	}
	return i + len(s)
}

// properties reads a value's anchor and tag, and returns where they end.
func (f *file) properties(n *node) int {
	end := n.slot
	anchored := n.yaml.Anchor != ""
	tagged := n.yaml.Style&yaml.TaggedStyle != 0 || n.yaml.Kind == yaml.ScalarNode
	for n.Start = f.text.Token(end); ; {
		switch at := f.text.Token(end); {
		case anchored && f.text.At(at) == '&':
			if anchored, end = false, f.expect(at, "&"+n.yaml.Anchor); at == n.Start {
				n.slot, n.Start = end, f.text.Token(end)
			}
		// The parser does not report a bare !. After an empty value, one that is not indented is the next key's.
		case tagged && f.text.At(at) == '!' && (!isEmpty(n.yaml) || n.yaml.Style != 0 || at-f.text.LineStart(at) > n.indent):
			for tagged, end = false, at; f.text.At(end) > ' '; {
				end++
			}
		default:
			return end
		}
	}
}

func (f *file) locateChildren(n *node) (end int) {
	isMap, flow := n.yaml.Kind == yaml.MappingNode, n.yaml.Style&yaml.FlowStyle != 0
	bracketed := flow && (!isMap || f.text.At(n.open) == '{') // [a: b] holds a map without braces
	end, indent := n.open, n.indent
	if bracketed {
		end = min(end+1, len(f.text))
	} else if !flow {
		indent = f.column(n)
		f.learnStep(n)
	}
	for content := n.yaml.Content; len(content) > 0; content = content[1:] {
		c := child{Span: splice.Span{Start: f.text.Token(end)}}
		switch {
		case isMap:
			if end = c.Start; f.text.At(end) == '?' && f.text.At(end+1) <= ' ' {
				end++
			}
			c.key, content = f.locate(content[0], n, end, indent), content[1:]
			if end = c.key.End; f.text.At(f.text.Token(end)) == ':' {
				end = f.text.Token(end) + 1
			} else if !flow && f.text.At(c.Start) != '?' { // only those keys can go without a colon
				f.lost = true
			}
		case !flow:
			end = f.expect(c.Start, "-")
		}
		c.value = f.locate(content[0], n, end, indent)
		c.End, end = c.value.End, c.value.End
		n.children = append(n.children, c)
		if comma := f.text.Token(end); bracketed && f.text.At(comma) == ',' {
			end = comma + 1
		}
	}
	switch {
	case !bracketed:
		return end
	case isMap:
		return f.expect(f.text.Token(end), "}")
	}
	return f.expect(f.text.Token(end), "]")
}

// column returns how far a block's keys or dashes are from the left.
func (f *file) column(n *node) int { return n.open - f.text.LineStart(n.open) }

// learnStep notes the indentation of the first map and the first list under a key.
func (f *file) learnStep(n *node) {
	step := &f.step
	if n.yaml.Kind == yaml.SequenceNode {
		step = &f.listStep
	}
	if *step < 0 && n.parent != nil && n.parent.yaml.Kind == yaml.MappingNode {
		*step = f.column(n) - n.indent
	}
}

func (f *file) quotedEnd(open int) int {
	quote := f.text.At(open)
	for i := open + 1; i < len(f.text); i++ {
		switch c := f.text[i]; {
		case quote == '"' && c == '\\', quote == '\'' && c == quote && f.text.At(i+1) == quote:
			i++
		case c == quote:
			return i + 1
		}
	}
	f.lost = true
	return open
}

// wordsEnd returns where a scalar without escapes ends. Only its white space differs from its value.
func (f *file) wordsEnd(end int, value string) int {
	for word := range strings.FieldsFuncSeq(value, func(r rune) bool { return strings.ContainsRune(" \t\r\n", r) }) {
		end = f.expect(f.text.Skip(end, " \t\r\n"), word)
	}
	return end
}

// blockScalarEnd returns the end of the last line that counts in a | or > scalar.
func (f *file) blockScalarEnd(n *node) int {
	end := f.text.LineEnd(f.wordsEnd(f.text.LineEnd(n.open), n.yaml.Value))
	// Lines of white space at its end count as far as the value holds them.
	tail := n.yaml.Value[len(strings.TrimRight(n.yaml.Value, " \t\n")):]
	for range strings.Count(strings.TrimSuffix(tail, "\n"), "\n") {
		end = f.text.LineEnd(f.text.NextLine(end))
	}
	return end
}
