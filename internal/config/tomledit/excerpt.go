package tomledit

import (
	"slices"

	"sightglass/internal/config/document"
)

// Excerpt takes a member whose sections and pairs follow one another, outside any inline table or array.
func (f *file) Excerpt(at document.Path) (document.Excerpt, bool) {
	if slices.ContainsFunc(at, func(step any) bool { _, named := step.(string); return !named }) {
		return document.Excerpt{}, false
	}
	text, pieces := f.text, f.pieces(at)
	for i, p := range pieces {
		if p.body.inline || i > 0 && text.Token(pieces[i-1].End) != p.Start {
			return document.Excerpt{}, false
		}
	}
	first := pieces[0]
	x := document.Excerpt{Start: text.LineStart(first.Start), End: text.NextLine(pieces[len(pieces)-1].End), At: at}
	if x.Start > 0 {
		ending := text.Ending(x.Start - 1)
		if x.Head = "#" + ending; first.pair != whole {
			x.Head += text.Slice(first.body.Start, first.body.End) + ending
		}
		if above := text.LineStart(x.Start - 1); text.LineEnd(above) == above { // a section that is deleted takes this line with it
			x.Head += ending
		}
	}
	// Where a new section goes depends on the comments that follow, and on whether a header follows them.
	for text.At(text.Skip(x.End, " \t")) == '#' {
		x.End = text.NextLine(x.End)
	}
	if text.At(text.Skip(x.End, " \t")) == '[' {
		x.Tail = "[after-the-excerpt]"
	}
	return x, true
}
