package snapshot

import (
	"bytes"
	"cmp"
	"os"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/safewrite"
	"sightglass/internal/yamljson"
)

// Update makes the file at a path, which must still read as was, read as f, which has
// the same calls. It rewrites only the members that differ, and so keeps comments,
// line endings and layout. A file that cannot be edited by its lines is written anew.
func (f *File) Update(path string, was *File) error {
	before, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	if now, err := Read(path); err != nil || !bytes.Equal(now.Bytes(), was.Bytes()) {
		return cmp.Or(err, safewrite.ErrChanged)
	}
	after := spliced(before, was, f)
	if got, err := Parse(after); err != nil || !bytes.Equal(got.Bytes(), f.Bytes()) {
		after = f.Bytes()
	}
	return safewrite.Replace(path, before, after)
}

// An editor replaces runs of a text's lines.
type editor struct {
	lines  []string // with their endings
	ending string
}

func spliced(text []byte, was, is *File) []byte {
	root, err := rootOf(text)
	if err != nil || len(was.Calls) != len(is.Calls) || bytes.IndexByte(text, 0) >= 0 {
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
	if calls := member(root, "calls"); calls != nil {
		for i, item := range calls[1].Content {
			e.mapping(out, item, was.Calls[i].node(), is.Calls[i].node())
		}
	}
	headOf := func(f File) *yaml.Node { f.Calls = nil; return f.node() }
	e.mapping(out, root, headOf(*was), headOf(*is))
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
		old, fresh := e.written(member(was, pair[0].Value), indent), e.written(member(is, pair[0].Value), indent)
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

func (e editor) written(pair []*yaml.Node, indent int) string {
	var out strings.Builder
	if pair != nil {
		for line := range strings.Lines(string(yamljson.Bytes(&yaml.Node{Kind: yaml.MappingNode, Content: pair}))) {
			if line != "\n" {
				out.WriteString(strings.Repeat(" ", indent))
			}
			out.WriteString(strings.TrimSuffix(line, "\n") + e.ending)
		}
	}
	return out.String()
}
