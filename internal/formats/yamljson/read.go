package yamljson

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/go-json-experiment/json/jsontext"
	"github.com/tidwall/gjson"
	"gopkg.in/yaml.v3"

	"sightglass/internal/protocol/jsonrpc"
)

// ErrExpands means that a document's aliases multiply it past all reason.
var ErrExpands = errors.New("its aliases expand to over 20 times its size, or without end")

// A Reader turns the nodes of one document into JSON, within one budget.
type Reader struct{ left int }

// NewReader returns a Reader for a document of the given size.
func NewReader(size int) *Reader { return &Reader{20*size + 1<<20} }

// JSON returns a node as compact JSON, with aliases and merge keys resolved.
func (r *Reader) JSON(n *yaml.Node) (string, error) {
	if isPacked(n) && len(n.Value) <= r.left {
		r.left -= len(n.Value)
		return n.Value, nil
	}
	out, err := r.write(nil, n, 0)
	return string(out), err
}

// isPacked reports whether a node is a large list or mapping whose JSON Parse has put in place of its content.
func isPacked(n *yaml.Node) bool {
	return n.Value != "" && (n.Kind == yaml.MappingNode || n.Kind == yaml.SequenceNode)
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
	case isPacked(n):
		return append(out, n.Value...), nil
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
	if isPacked(n) {
		r.left -= len(n.Value)
		return mergePacked(out, gjson.Parse(n.Value), seen), nil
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

// mergePacked is members for a mapping, or a list of them, that is held as JSON.
func mergePacked(out []byte, v gjson.Result, seen map[string]bool) []byte {
	for name, member := range v.All() {
		if v.IsArray() {
			out = mergePacked(out, member, seen)
		} else if v.IsObject() && !seen[name.Str] {
			out = append(append(comma(out), name.Raw+":"...), member.Raw...)
		}
	}
	for name := range v.Keys() {
		seen[name.Str] = seen[name.Str] || v.IsObject()
	}
	return out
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
	out, _ = jsontext.AppendQuote(slices.Grow(out, len(n.Value)+len(n.Value)/16+8), n.Value) // invalid UTF-8 becomes U+FFFD
	return out
}
