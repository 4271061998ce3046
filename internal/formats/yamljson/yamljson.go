// Package yamljson turns JSON into YAML that reads well, and back, keeping every
// digit of a number and every character of a string.
package yamljson

import (
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"
	"strings"
	"unicode"

	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/protocol/jsonrpc"
)

// Node returns JSON as YAML. Order sorts each object's names; nil keeps them as they are.
func Node(v gjson.Result, order func(a, b string) int) *yaml.Node { return nodeAt(v, order, 0) }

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
	encoder := yaml.NewEncoder(&out)
	encoder.SetIndent(2)
	if err := cmp.Or(encoder.Encode(n), encoder.Close()); err != nil {
		panic(err) // only a malformed node can fail
	}
	return out.Bytes()
}

// maxDepth is deeper than a trace's messages can be.
const maxDepth = 500

// ErrExpands means that a document's aliases multiply it past all reason.
var ErrExpands = errors.New("its aliases expand to over 20 times its size, or without end")

// A Reader turns the nodes of one document into JSON, within one budget.
type Reader struct{ left int }

// NewReader returns a Reader for a document of the given size.
func NewReader(size int) *Reader { return &Reader{20*size + 1<<20} }

// JSON returns a node as compact JSON, with aliases and merge keys resolved.
func (r *Reader) JSON(n *yaml.Node) (string, error) {
	out, err := r.write(nil, n, 0)
	return string(out), err
}

func (r *Reader) write(out []byte, n *yaml.Node, depth int) (_ []byte, err error) {
	if r.left -= len(n.Value) + 2; r.left < 0 {
		return nil, ErrExpands
	}
	switch {
	case depth > maxDepth:
		return nil, fmt.Errorf("line %d: it is nested over %d deep", n.Line, maxDepth)
	case n.Kind == yaml.DocumentNode && len(n.Content) > 0:
		return r.write(out, n.Content[0], depth)
	case n.Kind == yaml.AliasNode:
		return r.write(out, n.Alias, depth+1)
	case n.Kind == yaml.SequenceNode:
		out = append(out, '[')
		for _, item := range n.Content {
			if out, err = r.write(comma(out), item, depth+1); err != nil {
				return nil, err
			}
		}
		return append(out, ']'), nil
	case n.Kind == yaml.MappingNode:
		out, err = r.members(append(out, '{'), n, depth, nil)
		return append(out, '}'), err
	}
	return scalar(out, n), nil
}

// members writes those of a mapping that are not in seen, which is nil unless the mapping is merged into another.
func (r *Reader) members(out []byte, n *yaml.Node, depth int, seen map[string]bool) (_ []byte, err error) {
	if r.left -= 2; r.left < 0 || depth > maxDepth {
		return nil, ErrExpands
	}
	if n.Kind != yaml.MappingNode {
		for _, each := range append(slices.Clone(n.Content), n.Alias) {
			if each != nil && err == nil {
				out, err = r.members(out, each, depth+1, seen)
			}
		}
		return out, err
	}
	var merged []*yaml.Node
	for pair := range slices.Chunk(n.Content, 2) {
		name := cmp.Or(pair[0].Alias, pair[0]).Value
		r.left -= len(name)
		if pair[0].Tag == "!!merge" {
			merged = append(merged, pair[1])
		} else if !seen[name] {
			if out, err = r.write(append(comma(out), jsonrpc.Quote(name)+":"...), pair[1], depth+1); err != nil {
				return nil, err
			}
		}
	}
	if seen == nil && merged == nil {
		return out, nil
	} else if seen == nil {
		seen = map[string]bool{}
	}
	for pair := range slices.Chunk(n.Content, 2) {
		seen[pair[0].Value] = true
	}
	return r.members(out, &yaml.Node{Content: merged}, depth+1, seen)
}

// Members returns a mapping's keys and values in turn, with those that its merge keys bring in.
func Members(n *yaml.Node) (all []*yaml.Node) {
	given, visited := map[string]bool{}, map[*yaml.Node]bool{}
	var add func(from *yaml.Node)
	add = func(from *yaml.Node) {
		if from = cmp.Or(from.Alias, from); visited[from] {
			return
		}
		visited[from] = true
		merged := from.Content // of a list, each of its mappings
		if from.Kind == yaml.MappingNode {
			merged = nil
			for pair := range slices.Chunk(from.Content, 2) {
				if pair[0].Tag == "!!merge" {
					merged = append(merged, pair[1])
				} else if from == n || !given[pair[0].Value] {
					all, given[pair[0].Value] = append(all, pair...), true
				}
			}
		}
		for _, each := range merged {
			add(each)
		}
	}
	add(n)
	return all
}

func comma(out []byte) []byte {
	if last := out[len(out)-1]; last == '{' || last == '[' {
		return out
	}
	return append(out, ',')
}

func scalar(out []byte, n *yaml.Node) []byte {
	if n.Style == 0 && isNumber(n.Value) {
		return append(out, n.Value...)
	}
	var value any
	if tag := n.ShortTag(); (tag == "!!null" || tag == "!!bool" || tag == "!!int" || tag == "!!float") && n.Decode(&value) == nil {
		if number, isFloat := value.(float64); value == nil {
			return append(out, "null"...)
		} else if !isFloat || !math.IsInf(number, 0) && !math.IsNaN(number) {
			return fmt.Append(out, value)
		}
	}
	return append(out, jsonrpc.Quote(n.Value)...)
}
