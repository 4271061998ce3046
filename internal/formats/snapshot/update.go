package snapshot

import (
	"bytes"
	"fmt"
	"os"
	"reflect"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/bom"
	"sightglass/internal/base/safewrite"
	"sightglass/internal/formats/yamljson"
)

// Update makes the file at a path, which must still read as was, read as f, which has
// the same calls. It rewrites only the members that differ, and so keeps comments,
// encoding, line endings and layout. A file that cannot be edited by its lines loses its spacing.
func (f *File) Update(path string, was *File) error {
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	text := bom.Decode(before)
	if !readsAs(text, was.Bytes()) {
		return safewrite.ErrChanged
	}
	// A file stays in its format for as long as that can say what it holds.
	if _, placeholders := Split(fmt.Sprint(*f)); slices.ContainsFunc(placeholders, func(p Placeholder) bool { return p.Detail != "" }) {
		f.Version = Version
	}
	after := f.Bytes()
	for _, edit := range []func([]byte, *File, *File) []byte{spliced, retyped} {
		if edited := edit(text, was, f); readsAs(edited, after) {
			after = edited
			break
		}
	}
	return safewrite.Replace(path, before, encodedLike(before, after))
}

func readsAs(text, canonical []byte) bool {
	f, err := Parse(text)
	return err == nil && bytes.Equal(f.Bytes(), canonical)
}

// eachMapping passes each call that has changed, and then the file's head, with two versions of it.
func eachMapping(root *yaml.Node, was, is *File, edit func(n, was, is *yaml.Node)) {
	if calls := member(root, "calls"); calls != nil && len(was.Calls) == len(is.Calls) {
		for i, item := range calls[1].Content {
			if !reflect.DeepEqual(was.Calls[i], is.Calls[i]) {
				edit(item, was.Calls[i].node(), is.Calls[i].node())
			}
		}
	}
	headOf := func(f File) *yaml.Node { f.Calls = nil; return f.node() }
	edit(root, headOf(*was), headOf(*is))
}

// written returns a key and its value as YAML, or "" for nil.
func written(pair []*yaml.Node) string {
	if pair == nil {
		return ""
	}
	return string(yamljson.Bytes(&yaml.Node{Kind: yaml.MappingNode, Content: pair}))
}

// An editor replaces runs of a text's lines.
type editor struct {
	lines  []string // with their endings
	ending string
}

func spliced(text []byte, was, is *File) []byte {
	root, err := rootOf(text)
	if err != nil {
		return nil
	}
	e := editor{slices.Collect(strings.Lines(string(text))), "\n"}
	if strings.HasSuffix(e.lines[0], "\r\n") {
		e.ending = "\r\n"
	}
	if last := &e.lines[len(e.lines)-1]; !strings.HasSuffix(*last, "\n") {
		*last += e.ending
	}
	out := slices.Clone(e.lines)
	eachMapping(root, was, is, func(n, was, is *yaml.Node) { e.mapping(out, n, was, is) })
	return []byte(strings.Join(out, ""))
}

// mapping edits the members of n that differ between two versions of it. Each of out's strings takes the place of one line.
func (e editor) mapping(out []string, n, was, is *yaml.Node) {
	if n.Kind != yaml.MappingNode || n.Style != 0 {
		return
	}
	indent := n.Content[0].Column - 1
	_, end := e.extent(n.Content[len(n.Content)-2])
	var added string
	for pair := range slices.Chunk(slices.Concat(was.Content, is.Content), 2) {
		old, fresh := e.indented(member(was, pair[0].Value), indent), e.indented(member(is, pair[0].Value), indent)
		switch own := member(n, pair[0].Value); {
		case old == fresh:
		case own == nil && old == "":
			added += fresh
		case own != nil:
			from, to := e.extent(own[0])
			clear(out[from:to])
			if fresh != "" {
				out[from] = e.lines[from][:min(indent, len(e.lines[from]))] + fresh[indent:] // after any dash
			}
		}
	}
	out[end-1] += added
}

// extent returns the indexes of the lines that a key and its value take.
func (e editor) extent(key *yaml.Node) (from, to int) {
	from, to = min(key.Line, len(e.lines))-1, min(key.Line, len(e.lines))
	for i := to; i < len(e.lines); i++ {
		text := strings.TrimLeft(e.lines[i], " ")
		switch indent := len(e.lines[i]) - len(text); {
		case strings.TrimSpace(text) == "" || text[0] == '#' && indent < key.Column:
		case indent >= key.Column || indent == key.Column-1 && strings.HasPrefix(text, "- "):
			to = i + 1
		default:
			return from, to
		}
	}
	return from, to
}

func (e editor) indented(pair []*yaml.Node, indent int) string {
	var out strings.Builder
	for line := range strings.Lines(written(pair)) {
		if line != "\n" {
			out.WriteString(strings.Repeat(" ", indent))
		}
		out.WriteString(strings.TrimSuffix(line, "\n") + e.ending)
	}
	return out.String()
}
