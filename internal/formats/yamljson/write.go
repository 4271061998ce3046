package yamljson

import (
	"bufio"
	"bytes"
	"cmp"
	"slices"
	"strings"

	"github.com/tidwall/gjson"
)

// A Writer writes the same text as the YAML library, a value at a time. Out keeps the first error.
type Writer struct {
	Out *bufio.Writer
	// Order sorts each object's names; nil keeps them as they are.
	Order func(a, b string) int
	// Indent is how many spaces each line starts with.
	Indent int

	midLine bool // what comes next follows a dash
}

// Member writes a key, and JSON as its value.
func (w *Writer) Member(name, json string) { w.member(name, gjson.Parse(json), 0) }

// Item writes JSON as an item of a list.
func (w *Writer) Item(json string) { w.marked("- ", gjson.Parse(json), 0) }

// Under writes a key, whose value is the members or the items that body writes. There must be one.
func (w *Writer) Under(name string, body func()) {
	w.begin(name + ":\n")
	w.nest(body)
}

// ItemOf writes an item of a list, with the members that body writes. There must be one.
func (w *Writer) ItemOf(body func()) { w.after("- ", body) }

func (w *Writer) put(text string) { _, _ = w.Out.WriteString(text) }

func (w *Writer) pad() {
	for range w.Indent {
		_ = w.Out.WriteByte(' ')
	}
}

func (w *Writer) begin(text string) {
	if !w.midLine {
		w.pad()
	}
	w.midLine = false
	w.put(text)
}

func (w *Writer) nest(body func()) {
	w.Indent += 2
	body()
	w.Indent -= 2
}

func (w *Writer) after(mark string, body func()) {
	w.begin(mark)
	w.midLine = true
	w.nest(body)
}

// isBlock reports whether a value takes a line for each of its members or items.
func isBlock(v gjson.Result, depth int) bool {
	if v.Type != gjson.JSON || depth > maxDepth {
		return false
	}
	inside := strings.TrimLeft(v.Raw[1:], " \t\r\n")
	return inside != "" && inside[0] != '}' && inside[0] != ']'
}

// marked writes a value after a dash, or after the marks of a long key and of its value.
func (w *Writer) marked(mark string, v gjson.Result, depth int) {
	if isBlock(v, depth) {
		w.after(mark, func() { w.block(v, depth) })
	} else {
		w.begin(mark)
		w.leaf(v, depth)
	}
}

func (w *Writer) member(name string, v gjson.Result, depth int) {
	const longestKey = 128
	if name = strings.ToValidUTF8(name, "\uFFFD"); len(name) > longestKey || strings.ContainsAny(name, "\n\r\u0085\u2028\u2029") {
		w.marked("? ", gjson.Result{Type: gjson.String, Str: name}, depth)
		w.marked(": ", v, depth)
		return
	}
	if !isPlain(name) {
		name = strings.TrimSuffix(string(Bytes(Text(name))), "\n")
	}
	if w.begin(name); isBlock(v, depth) {
		w.put(":\n")
		w.nest(func() { w.block(v, depth) })
	} else {
		w.put(": ")
		w.leaf(v, depth)
	}
}

func (w *Writer) block(v gjson.Result, depth int) {
	var unsorted [][2]string
	for name, member := range v.All() {
		switch {
		case v.IsArray():
			w.marked("- ", member, depth+1)
		case w.Order == nil:
			w.member(name.Str, member, depth+1)
		default:
			unsorted = append(unsorted, [2]string{strings.ToValidUTF8(name.Str, "\uFFFD"), member.Raw})
		}
	}
	slices.SortStableFunc(unsorted, func(a, b [2]string) int { return w.Order(a[0], b[0]) })
	for _, pair := range unsorted {
		w.member(pair[0], gjson.Parse(pair[1]), depth+1)
	}
}

// leaf ends the line. The library writes whatever may need quotes or more lines.
func (w *Writer) leaf(v gjson.Result, depth int) {
	switch {
	case v.Type == gjson.String && isPlain(v.Str):
		w.put(v.Str)
	case v.Type != gjson.String && v.Type != gjson.JSON:
		w.put(cmp.Or(v.Raw, "null"))
	case v.Raw == "{}" || v.Raw == "[]":
		w.put(v.Raw)
	default:
		encode(&indenter{Writer: w}, nodeAt(v, w.Order, depth))
		return
	}
	w.put("\n")
}

// isPlain is true only of text that the library writes as it is.
func isPlain(s string) bool {
	if s == "" || s[0]|0x20 < 'a' || s[0]|0x20 > 'z' {
		return false
	}
	for i := range len(s) {
		ends := i+1 == len(s)
		if c := s[i]; c < ' ' || c > '~' || c == ':' && (ends || s[i+1] == ' ') || c == ' ' && (ends || s[i+1] == '#') {
			return false
		}
	}
	return len(s) > len("false") || !slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "true", "false", "null"}, strings.ToLower(s))
}

// An indenter moves each line after the first, unless it is empty, to the Writer's level.
type indenter struct {
	*Writer
	atStart bool
}

func (d *indenter) Write(text []byte) (int, error) {
	for line := range bytes.Lines(text) {
		if d.atStart && line[0] != '\n' {
			d.pad()
		}
		_, _ = d.Out.Write(line)
		d.atStart = line[len(line)-1] == '\n'
	}
	return len(text), nil
}
