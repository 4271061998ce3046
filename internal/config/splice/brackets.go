package splice

import "strings"

// Brackets is a list or a map whose items stand between brackets, with commas
// between them and perhaps one after the last. Remove undoes Insert byte for byte.
type Brackets struct {
	Open  int // the position of the opening bracket
	Items []Span
}

// separator returns what goes between two items, judged by those that are there.
func (b Brackets) separator(t Text) string {
	model := b.Items[min(1, len(b.Items)-1)].Start
	switch {
	case t.StartsLine(model):
		return "," + t.Ending(model) + t.Indent(model)
	case t[model-1] == ',':
		return ","
	}
	return ", "
}

// comma returns the position of the comma that follows an item, or -1.
func (b Brackets) comma(t Text, item int) int {
	if at := t.Token(b.Items[item].End); t.At(at) == ',' {
		return at
	}
	return -1
}

// Insert puts items before the one at index, or at the end, laid out like their neighbours.
func (b Brackets) Insert(t Text, index int, items ...string) Text {
	if len(b.Items) == 0 {
		return t.Replace(b.Open+1, b.Open+1, strings.Join(items, ", "))
	}
	between := b.separator(t)
	joined := strings.Join(items, between)
	if index < len(b.Items) {
		start := b.Items[index].Start
		return t.Replace(start, start, joined+between)
	}
	last := b.Items[index-1]
	if t.StartsLine(last.Start) && t.At(t.Skip(last.End, ", \t")) == '#' { // the comment stays beside its item
		switch comma := b.comma(t, index-1); {
		case comma < 0:
			return t.AddLines(last.End, t.Indent(last.Start)+joined).Replace(last.End, last.End, ",")
		case comma < t.LineEnd(last.End):
			return t.AddLines(last.End, t.Indent(last.Start)+joined+",")
		}
	}
	return t.Replace(last.End, last.End, between+joined)
}

// Remove takes out the items from first up to, but not including, last. Comments stay.
func (b Brackets) Remove(t Text, first, last int) Text {
	if last < len(b.Items) {
		for i := last - 1; i >= first; i-- {
			t = b.removeLeading(t, i)
		}
		return t
	}
	for i := last - 1; i >= first; i-- {
		t = b.removeLast(t, i)
	}
	return t
}

// removeLeading takes out an item that another follows, and its comma.
func (b Brackets) removeLeading(t Text, i int) Text {
	item, comma := b.Items[i], b.comma(t, i)
	if comma < 0 {
		return t
	}
	t = t.Replace(comma, comma+1, "")
	next, gap := t.Skip(item.End, " \t\r\n"), ""
	if t.At(next) == '#' && t[item.Start-1] > ' ' {
		gap = " "
	}
	return t.Replace(item.Start, next, gap)
}

// removeLast takes out the last item. The one before it inherits its trailing comma, or its lack of one.
func (b Brackets) removeLast(t Text, i int) Text {
	item, trailing := b.Items[i], b.comma(t, i)
	if i > 0 && !strings.Contains(t.Slice(b.Items[i-1].End, item.Start), "#") {
		return t.Replace(b.Items[i-1].End, item.End, "")
	}
	if trailing >= 0 {
		t = t.Replace(trailing, trailing+1, "")
	}
	if t.StartsLine(item.Start) && t.Skip(item.End, " \t") == t.LineEnd(item.End) {
		t = t.RemoveLines(item)
	} else {
		t = t.Replace(item.Start, item.End, "")
	}
	if i > 0 && trailing < 0 {
		if comma := b.comma(t, i-1); comma >= 0 {
			t = t.Replace(comma, comma+1, "")
		}
	}
	return t
}
