package yamljson

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/phrase"
	"sightglass/internal/base/yamlversion"
)

const (
	// pieceSize is about how much of a text the library is given at once.
	pieceSize = 32 << 10
	// MaxWhole is the most that it is given where a text cannot be cut, unless that is one scalar.
	MaxWhole = 4 << 20
)

// ErrTooMuch means that more than MaxWhole would have to be parsed at once.
var ErrTooMuch = errors.New("it has a mistake, or over " + phrase.Size(MaxWhole) + " that cannot be read in parts: " +
	"look for an open quote, a %TAG directive, a tag on a large value, or a quoted text whose lines are not indented")

// A Document is a text that has been parsed.
type Document struct {
	// Root is nil for a text with no document.
	Root *yaml.Node
	// Second is the line on which another document starts, or 0.
	Second int
}

// Lists says what Parse does with the lists of a large document. It may leave any of them in the tree all the same.
type Lists struct {
	// Take gets the items of the root's lists, some at a time and in order. Those are left out of the tree.
	Take func(key string, items *yaml.Node)
	// Restart is called if the text has to be parsed again, which undoes all that was taken.
	Restart func()
	// Kept is a key of those items whose list has nodes whatever its size, as do that list's items.
	// Any other large value is only JSON.
	Kept string
}

// Parse gives a text to the library a piece at a time. A large list or mapping has no content, and only JSON reads it.
func (r *Reader) Parse(text []byte, lists Lists) (Document, error) {
	return r.parse(text, lists, pieceSize)
}

func (r *Reader) parse(text []byte, lists Lists, size int) (Document, error) {
	if text = yamlversion.Blank(text); len(text) <= size {
		return whole(bytes.NewReader(text))
	}
	text = bytes.TrimPrefix(text, []byte("\uFEFF"))
	left, p := r.left, &pieces{Reader: r, Lists: lists, text: text, size: size, line: 1, anchors: map[string]*yaml.Node{}}
	d, err := p.document()
	if !errors.Is(err, errCut) {
		return d, err
	}
	// Either the text has a mistake or it was cut in the wrong place. Without what has been read, a mistake is soon met.
	_, err = whole(p.unread())
	if err != nil && !strings.HasSuffix(err.Error(), ErrTooMuch.Error()) { // the library keeps only the text of a reader's error
		return Document{}, err
	} else if len(text) > MaxWhole {
		return Document{}, fmt.Errorf("from line %d on, %w", p.line, ErrTooMuch)
	}
	r.left = left
	lists.Restart()
	return whole(bytes.NewReader(text))
}

func whole(text io.Reader) (d Document, err error) {
	var first, second yaml.Node
	decoder := yaml.NewDecoder(text)
	switch err := decoder.Decode(&first); {
	case errors.Is(err, io.EOF):
		return d, nil
	case err != nil:
		return d, err
	}
	if d.Root = first.Content[0]; decoder.Decode(&second) == nil && second.Content[0].ShortTag() != "!!null" {
		d.Second = second.Line
	}
	return d, nil
}

// unread returns the text with blank lines in place of what has been read and is not needed for the rest.
func (p *pieces) unread() io.Reader {
	var parts []io.Reader
	from, left := 0, MaxWhole
	for _, span := range append(p.spent, [2]int{len(p.text), len(p.text)}) {
		if span[0]-from > left {
			return io.MultiReader(append(parts, bytes.NewReader(p.text[from:from+left]), refusal{})...)
		}
		parts = append(parts, bytes.NewReader(p.text[from:span[0]]), strings.NewReader(strings.Repeat("\n", breaks(p.text[span[0]:span[1]]))))
		from, left = span[1], left-(span[0]-from)
	}
	return io.MultiReader(parts...)
}

type refusal struct{}

func (refusal) Read([]byte) (int, error) { return 0, ErrTooMuch }

// piece parses a part of the text, between two strings on its first and last lines. Its aliases lead to the anchors of earlier pieces.
func (p *pieces) piece(before string, from, to int, after string) (*yaml.Node, error) {
	text, names := p.text[from:to], p.aliasesIn(p.text[from:to])
	p.line, p.lineAt = p.line+breaks(p.text[p.lineAt:from]), from
	// The library keeps anchors from one document to the next, so a first one stands in for those that are needed.
	standIns := "["
	for _, name := range names {
		standIns += fmt.Sprintf("&%s 0,", name)
	}
	var first, second, third yaml.Node
	decoder := yaml.NewDecoder(io.MultiReader(strings.NewReader(standIns+"]\n---\n"+before), bytes.NewReader(text), strings.NewReader(after)))
	if decoder.Decode(&first) != nil || decoder.Decode(&second) != nil || !errors.Is(decoder.Decode(&third), io.EOF) {
		return nil, errCut
	}
	earlier := map[*yaml.Node]*yaml.Node{}
	for _, standIn := range first.Content[0].Content {
		earlier[standIn] = p.anchors[standIn.Anchor]
	}
	p.adopt(second.Content[0], p.line-3, earlier)
	return second.Content[0], nil
}

// aliasesIn returns the earlier anchors that a text may refer to.
func (p *pieces) aliasesIn(text []byte) (names []string) {
	if len(p.anchors) == 0 {
		return nil
	}
	seen := map[string]bool{}
	for _, found := range alias.Get().FindAll(text, -1) {
		if name := string(found[1:]); p.anchors[name] != nil && !seen[name] {
			names, seen[name] = append(names, name), true
		}
	}
	return names
}

// adopt gives a piece's nodes their lines in the whole text, and notes their anchors.
func (p *pieces) adopt(n *yaml.Node, lines int, earlier map[*yaml.Node]*yaml.Node) {
	if n.Line += lines; n.Anchor != "" {
		p.anchors[n.Anchor] = n
		p.anchored++
	}
	if target := earlier[n.Alias]; target != nil {
		n.Alias = target
	}
	for _, child := range n.Content {
		p.adopt(child, lines, earlier)
	}
}
