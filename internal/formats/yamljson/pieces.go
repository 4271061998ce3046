package yamljson

import (
	"bytes"
	"errors"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
)

// errCut means that the library did not read a piece as what it was taken for.
var errCut = errors.New("the text cannot be cut there")

var alias = lazy.Regexp(`\*[\w-]+`)

// deepestCut bounds how often a text is searched for its entries. No recorded message is that deep.
const deepestCut = 140

// pieces reads a large text. Small entries of a collection go to the library in runs, and a large one is cut in turn.
type pieces struct {
	*Reader
	Lists
	text         []byte
	size         int
	line, lineAt int // the line that one place in the text is on
	anchors      map[string]*yaml.Node
	anchored     int      // how many have been met
	spent        [][2]int // the spans that the rest of the text can be parsed without
}

// A level says what becomes of a collection's entries.
type level struct {
	depth int
	key   string // of the nearest member
	nodes bool   // they are kept as nodes or taken, and not as JSON
}

// below returns the level of an entry's value.
func (p *pieces) below(l level, parent, child collection, key string) level {
	isItem := parent.kind == yaml.SequenceNode && child.kind == yaml.MappingNode
	isKept := parent.kind == yaml.MappingNode && (key == "<<" || child.kind == yaml.SequenceNode && strings.EqualFold(key, p.Kept))
	return level{l.depth + 1, key, l.nodes && (l.depth == 0 || isItem || isKept)}
}

func (p *pieces) document() (Document, error) {
	from, to := firstDocument(p.text)
	c := collectionAt(p.text[:to], from, false)
	if c.kind != yaml.MappingNode {
		return Document{}, errCut
	}
	// Only a text's own start can have the marker of its first document.
	start := 0
	if from > 0 && p.text[from-1] == '-' {
		start = from
	}
	root, err := p.piece("", start, c.from, c.stub())
	if err != nil || root.Kind != c.kind || start > 0 && !c.flow && lineStart(p.text, c.from) < start {
		return Document{}, errCut
	}
	end, err := p.fill(root, c, level{nodes: true})
	if err != nil {
		return Document{}, err
	} else if skip(p.text[:to], end) < to {
		return Document{}, errCut
	}
	lines := breaks(p.text[:to])
	if len(p.text)-skip(p.text, nextLine(p.text, to)) > pieceSize { // so much can only be another document
		return Document{root, lines + 1}, nil
	}
	rest, err := whole(strings.NewReader("{}\n" + string(p.text[to:])))
	if err != nil {
		return Document{}, errCut
	} else if rest.Second > 0 {
		rest.Second += lines - 1
	}
	return Document{root, rest.Second}, nil
}

// fill gives a node the entries of a collection, and returns where that ends.
func (p *pieces) fill(n *yaml.Node, c collection, l level) (end int, err error) {
	into := filling{pieces: p, node: n, level: l}
	n.Content = nil
	delete(p.anchors, n.Anchor) // it is defined again once it is whole
	run, entry := c.from, c.from
	flush := func(to int, read func(c collection, from, to int, l level) (*yaml.Node, error)) {
		if run < to && err == nil {
			anchored, spent := p.anchored, len(p.spent)
			var entries *yaml.Node
			if entries, err = read(c, run, to, l); err == nil {
				err = into.add(entries)
			}
			if err == nil && run > c.from && anchored == p.anchored && (!c.flow || p.text[to-1] == ',') {
				p.spent = append(p.spent[:spent], [2]int{run, to})
			}
		}
		run = to
	}
	for end = range c.ends(p.text) {
		if end-entry > p.size {
			flush(entry, p.run)
			flush(end, p.large)
		} else if end-run > p.size || run == c.from {
			flush(end, p.run)
		}
		if entry = end; err != nil {
			return 0, err
		}
	}
	_, closing := c.brackets()
	if end == 0 || !bytes.HasPrefix(p.text[end:c.to], []byte(closing)) {
		return 0, errCut
	} else if flush(end, p.run); err != nil {
		return 0, err
	}
	if n.Anchor != "" && p.anchors[n.Anchor] == nil && !into.takes() {
		p.anchors[n.Anchor] = n
	}
	return end + len(closing), into.finish()
}

// entries parses some of a collection's entries, with a text to follow them.
func (p *pieces) entries(c collection, from, to int, ending string) (*yaml.Node, error) {
	before, after := c.brackets()
	if !c.flow && from == c.from {
		before = strings.Repeat(" ", c.column)
	}
	n, err := p.piece(before, from, to, ending+after)
	if err != nil || n.Kind != c.kind || n.Anchor != "" || n.Style&yaml.TaggedStyle != 0 || (n.Style&yaml.FlowStyle != 0) != c.flow {
		return nil, errCut
	}
	return n, nil
}

func (p *pieces) run(c collection, from, to int, _ level) (*yaml.Node, error) {
	return p.entries(c, from, to, "")
}

// large parses one entry, with a stub in place of a value that can be cut, and then that value.
func (p *pieces) large(c collection, from, to int, l level) (*yaml.Node, error) {
	text, inner := p.text[:to], collection{}
	at := c.valueOf(text, from)
	if at >= 0 {
		inner = collectionAt(text, at, c.flow)
	}
	if inner.kind == 0 || l.depth >= deepestCut {
		if isScalar := at >= 0 && inner.kind == 0 && !bytes.HasPrefix(text[inner.from:], []byte("!")); to-from > MaxWhole && !isScalar {
			return nil, errCut
		}
		return p.run(c, from, to, l)
	}
	entry, err := p.entries(c, from, inner.from, inner.stub())
	if err != nil || len(entry.Content) != map[yaml.Kind]int{yaml.SequenceNode: 1, yaml.MappingNode: 2}[c.kind] {
		return nil, errCut
	}
	value, key := entry.Content[len(entry.Content)-1], l.key
	if c.kind == yaml.MappingNode {
		key = entry.Content[0].Value
	}
	if value.Kind != inner.kind {
		return nil, errCut
	}
	end, err := p.fill(value, inner, p.below(l, c, inner, key))
	if err != nil {
		return nil, err
	}
	if end = skip(text, end); end < to && (!c.flow || text[end] != ',') {
		return nil, errCut
	}
	return entry, nil
}
