// Package yamljson turns JSON into YAML that reads well, and back, keeping every
// digit of a number and every character of a string. The YAML library's tree takes
// 50 times its text or more, so neither direction holds that of a large document.
package yamljson

import (
	"bytes"
	"cmp"
	"io"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"
)

// nodeAt returns JSON as a tree. Order sorts each object's names; nil keeps them as they are.
func nodeAt(v gjson.Result, order func(a, b string) int, depth int) *yaml.Node {
	var style yaml.Style
	if depth > maxDepth { // indentation would grow with the square of the depth
		style = yaml.FlowStyle
	}
	switch {
	case v.IsObject():
		var pairs [][2]*yaml.Node
		for name, member := range v.All() {
			pairs = append(pairs, [2]*yaml.Node{Text(name.Str), nodeAt(member, order, depth+1)})
		}
		if order != nil {
			slices.SortStableFunc(pairs, func(a, b [2]*yaml.Node) int { return order(a[0].Value, b[0].Value) })
		}
		n := &yaml.Node{Kind: yaml.MappingNode, Style: style}
		for _, pair := range pairs {
			n.Content = append(n.Content, pair[:]...)
		}
		return n
	case v.IsArray():
		n := &yaml.Node{Kind: yaml.SequenceNode, Style: style}
		for element := range v.Values() {
			n.Content = append(n.Content, nodeAt(element, order, depth+1))
		}
		return n
	case v.Type == gjson.String:
		return Text(v.Str)
	}
	return &yaml.Node{Kind: yaml.ScalarNode, Value: cmp.Or(v.Raw, "null")}
}

// Text returns a string that any YAML reader takes for that string.
func Text(s string) *yaml.Node {
	s = strings.ToValidUTF8(s, "\uFFFD")
	n := &yaml.Node{Kind: yaml.ScalarNode, Tag: "!!str", Value: s}
	oldWord := len(s) <= 3 && slices.Contains([]string{"y", "n", "yes", "no", "on", "off", "<<", "="}, strings.ToLower(s))
	// The encoder misindents a block that starts with space, and one that ends in blank lines takes in those after it.
	oddBlock := strings.Contains(s, "\n") && (unicode.IsSpace(rune(s[0])) || strings.HasSuffix(s, "\n\n"))
	if oldWord || oddBlock || isNumber(s) || strings.ContainsAny(s, "\u0085\u2028\u2029\uFEFF") {
		n.Style = yaml.DoubleQuotedStyle
	}
	return n
}

func isNumber(s string) bool {
	return s != "" && (s[0] == '-' || s[0] >= '0' && s[0] <= '9') && strings.TrimSpace(s) == s && gjson.Valid(s)
}

// Bytes writes a node with two spaces to a level.
func Bytes(n *yaml.Node) []byte {
	var out bytes.Buffer
	encode(&out, n)
	return out.Bytes()
}

// encode needs a writer that does not fail.
func encode(out io.Writer, n *yaml.Node) {
	encoder := yaml.NewEncoder(out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(n), encoder.Close()); err != nil {
		panic(err) // only a malformed node can fail
	}
}

// maxDepth is deeper than a trace's messages can be.
const maxDepth = 500
