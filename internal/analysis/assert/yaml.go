package assert

import (
	"bytes"
	"errors"
	"fmt"
	"io"
	"math/big"
	"slices"
	"strings"

	"gopkg.in/yaml.v3"

	"sightglass/internal/base/lazy"
	"sightglass/internal/base/yamlversion"
	"sightglass/internal/config/jsonedit"
)

// Limits on a file once its aliases are expanded.
const (
	// MaxSize is the most bytes that a rules file may hold.
	MaxSize   = 4 << 20
	mostNodes = 200_000
	deepest   = 200
)

type shape uint8

const (
	null shape = iota
	text
	number
	boolean
	list
	object
)

// A node is a YAML value with its aliases and merges resolved.
type node struct {
	shape  shape
	line   int
	key    string // its name in an object, which may repeat
	text   string // a scalar, as it was written
	number string // in decimal; empty if JSON has no such number, or it has two readings
	items  []*node
}

func fault(line int, format string, args ...any) error {
	return fmt.Errorf("line %d: %s", line, fmt.Sprintf(format, args...))
}

// readYAML returns each document of a file.
func readYAML(source []byte) ([]*node, error) {
	if len(source) > MaxSize {
		return nil, fmt.Errorf("a rules file can hold at most %d MiB", MaxSize>>20)
	}
	var documents []*node
	var x expander
	for decoder := yaml.NewDecoder(bytes.NewReader(yamlversion.Blank(source))); ; {
		var document yaml.Node
		if err := decoder.Decode(&document); errors.Is(err, io.EOF) {
			return documents, nil
		} else if err != nil {
			return nil, syntaxError(err, source)
		}
		n, err := x.expand(document.Content[0], 0)
		if err != nil {
			return nil, err
		}
		documents = append(documents, n)
	}
}

func syntaxError(err error, source []byte) error {
	cause := strings.TrimPrefix(err.Error(), "yaml: ")
	if bytes.Contains(source, []byte("\n\t")) {
		cause += "; indent YAML with spaces, not tabs"
	}
	if bytes.Contains(source, []byte("```")) {
		cause += "; take out the lines with ```, which are Markdown"
	}
	return errors.New(cause)
}

type expander struct{ nodes, bytes int }

func (x *expander) expand(y *yaml.Node, depth int) (*node, error) {
	if x.nodes, x.bytes = x.nodes+1, x.bytes+len(y.Value); x.nodes > mostNodes || x.bytes > MaxSize || depth > deepest {
		return nil, fault(y.Line, "the file is too large or too deep once its aliases are expanded")
	}
	if y.Kind == yaml.AliasNode {
		return x.expand(y.Alias, depth+1)
	}
	if y.Kind == yaml.ScalarNode {
		return scalar(y), nil
	}
	n := &node{shape: list, line: y.Line}
	for _, child := range y.Content {
		item, err := x.expand(child, depth+1)
		if err != nil {
			return nil, err
		}
		n.items = append(n.items, item)
	}
	if y.Kind == yaml.SequenceNode {
		return n, nil
	}
	return pairUp(n, y)
}

// pairUp turns a list of keys and values into an object.
func pairUp(n *node, y *yaml.Node) (*node, error) {
	paired, named := &node{shape: object, line: n.line}, map[string]bool{}
	var merged []*node
	for i := 0; i < len(n.items); i += 2 {
		switch key, value := n.items[i], n.items[i+1]; {
		case key.shape == list || key.shape == object:
			return nil, fault(key.line, "a key must be a name")
		case y.Content[i].Tag == "!!merge":
			merged = append(merged, value.each()...)
		default:
			value.key, value.line, named[key.text] = key.text, key.line, true
			paired.items = append(paired.items, value)
		}
	}
	for _, source := range merged {
		if source.shape != object {
			return nil, fault(source.line, "<< can merge only a map")
		}
		for _, item := range source.items {
			if !named[item.key] {
				paired.items, named[item.key] = append(paired.items, item), true
			}
		}
	}
	return paired, nil
}

// Patterns are compiled on first use, since every proxy start loads this package.
var (
	decimalPattern = lazy.Regexp(`^[-+]?((0|[1-9][0-9]*)(\.[0-9]*)?|\.[0-9]+)([eE][-+]?[0-9]+)?$`)
	wordPattern    = lazy.Regexp(`^[A-Za-z_][A-Za-z0-9_./-]*$`)
)

// scalar leaves dates as text, as they are in JSON.
func scalar(y *yaml.Node) *node {
	n := &node{shape: text, line: y.Line, text: y.Value}
	switch tag := y.ShortTag(); {
	case tag == "!!null":
		n.shape = null
	case tag == "!!bool":
		n.shape = boolean
	case tag == "!!int" || tag == "!!float" || y.Style == 0 && decimalPattern.Get().MatchString(y.Value):
		n.shape = number
		if digits := strings.ReplaceAll(y.Value, "_", ""); decimalPattern.Get().MatchString(digits) {
			n.number = digits
		} else if value, ok := new(big.Int).SetString(digits, 0); ok && strings.ContainsAny(digits, "xXoObB") {
			n.number = value.String()
		}
	}
	return n
}

// each returns a list's items, or else the node alone.
func (n *node) each() []*node {
	if n.shape == list {
		return n.items
	}
	return []*node{n}
}

// String writes the value as YAML on one line.
func (n *node) String() string {
	var items []string
	for _, item := range n.items {
		if n.shape == object {
			items = append(items, quote(item.key)+": "+item.String())
		} else {
			items = append(items, item.String())
		}
	}
	switch n.shape {
	case object:
		return "{" + strings.Join(items, ", ") + "}"
	case list:
		return "[" + strings.Join(items, ", ") + "]"
	case text:
		return quote(n.text)
	case null:
		return "null"
	}
	return strings.ToLower(n.text)
}

// quote writes text so that YAML reads it back as the same text.
func quote(s string) string {
	if wordPattern.Get().MatchString(s) && !slices.Contains([]string{"true", "false", "null"}, strings.ToLower(s)) {
		return s
	}
	var out strings.Builder
	for _, c := range jsonedit.Quote(s) {
		if c >= 0x7F && c <= 0x9F || c == 0xFEFF || c == 0xFFFE || c == 0xFFFF { // JSON allows these as they are
			fmt.Fprintf(&out, `\u%04x`, c)
		} else {
			out.WriteRune(c)
		}
	}
	return out.String()
}

func quoteList(names []string) string {
	quoted := make([]string, len(names))
	for i, name := range names {
		quoted[i] = quote(name)
	}
	return "[" + strings.Join(quoted, ", ") + "]"
}
