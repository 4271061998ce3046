package document

import (
	"bytes"
	"slices"
)

// An Excerpt is a small document that holds one value of a large one, written exactly as it is there.
// Editing the value in it gives the bytes that editing the large one would, at a cost that does not depend on the rest.
type Excerpt struct {
	// Start and End are where the value's lines are in the large text.
	Start, End int
	// Head and Tail stand in for what comes before and after those lines.
	Head, Tail string
	At         Path // of the value in the excerpt
}

// An Excerpter is a Document that can make excerpts. It has none for a value that is entangled with the text around it.
type Excerpter interface {
	Excerpt(at Path) (Excerpt, bool)
}

// Text returns the small document, given the large one.
func (x Excerpt) Text(whole []byte) []byte {
	return slices.Concat([]byte(x.Head), whole[x.Start:x.End], []byte(x.Tail))
}

// Lines returns what takes the place of the value's lines, given the small document after an edit.
// It reports false if the edit went beyond them.
func (x Excerpt) Lines(edited []byte) ([]byte, bool) {
	lines, hasHead := bytes.CutPrefix(edited, []byte(x.Head))
	lines, hasTail := bytes.CutSuffix(lines, []byte(x.Tail))
	return lines, hasHead && hasTail
}
