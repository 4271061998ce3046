// Package schema reads a JSON Schema, checks it against the rules of its draft,
// and validates values with it. It never fetches a $ref, and its work is bounded
// whatever the schema: what it cannot judge is Unjudged, and never invalid.
package schema

import (
	"encoding/json"
	"maps"
	"slices"
	"strconv"
	"strings"
)

// Bounds on a schema.
const (
	maxBytes    = 4 << 20
	maxNodes    = 20_000
	maxPointers = 8 << 20 // bytes of all the nodes' pointers, which grow with depth
	maxProblems = 20
)

// Unjudged is why there is no verdict, as a clause.
type Unjudged string

func (u Unjudged) Error() string { return string(u) }

const errTooLarge = Unjudged("the schema is too large or too deep to check")

// A Schema is one schema document. Only Validate changes it, and that is not safe for concurrent use.
type Schema struct {
	// Nodes has the root and then every subschema, found by keyword, so that a
	// property named anyOf is only a property. It is empty if the document is too large.
	Nodes []*Node
	// Problems are the first few ways in which the document breaks its draft.
	Problems []Problem
	// External has the nodes whose $ref leaves the document.
	External []*Node
	// Unjudged, if not nil, is why Problems is empty although the document may be invalid.
	Unjudged error

	draft     draft
	byPointer map[string]*Node
	spent     int // towards maxPointers
	validator *validator
}

// A Problem is one thing that is wrong with a schema.
type Problem struct {
	Pointer string // a JSON Pointer to the keyword
	Text    string // a clause that follows the pointer
}

func (p Problem) String() string { return "#" + p.Pointer + " " + p.Text }

// A Node is the root schema or a subschema.
type Node struct {
	Pointer  string         // a JSON Pointer from the root
	Parent   *Node          // nil for the root
	Under    string         // the parent's keyword that holds it; empty if only a $ref leads to it
	Name     string         // its key or index under that keyword, if that holds several
	Keywords map[string]any // as encoding/json decodes them; nil for true and false

	value    any
	index    int
	children map[string][]*Node // by keyword
	target   *Node              // of its $ref, if that is in the document
	resource *resource
}

// Has reports whether the node has a keyword.
func (n *Node) Has(keyword string) bool {
	_, ok := n.Keywords[keyword]
	return ok
}

// Is reports whether the node's type is the one named, or a list with it.
func (n *Node) Is(name string) bool {
	if list, ok := n.Keywords["type"].([]any); ok {
		return slices.Contains(list, any(name))
	}
	return n.Keywords["type"] == name
}

// Children returns the subschemas under a keyword, in the order of their indexes or names.
func (n *Node) Children(keyword string) []*Node { return n.children[keyword] }

// Read takes a schema apart and checks it. A document that names no draft is read as 2020-12.
func Read(document string) *Schema {
	var root any
	if len(document) > maxBytes {
		return &Schema{Unjudged: errTooLarge}
	}
	if json.Unmarshal([]byte(document), &root) != nil {
		return &Schema{Unjudged: Unjudged("the schema cannot be decoded")}
	}
	s := &Schema{draft: draftOf(root), byPointer: map[string]*Node{}}
	s.add(&Node{value: root})
	s.resolve()
	switch {
	case s.full():
		return &Schema{Unjudged: errTooLarge}
	case s.draft == otherDraft:
		s.Problems, s.Unjudged = nil, Unjudged("the schema's draft is neither draft-07 nor 2020-12")
	}
	return s
}

func (s *Schema) full() bool { return len(s.Nodes) > maxNodes || s.spent > maxPointers }

func (s *Schema) problem(pointer, text string) {
	if len(s.Problems) < maxProblems {
		s.Problems = append(s.Problems, Problem{pointer, text})
	}
}

// add takes in a node and all below it.
func (s *Schema) add(n *Node) {
	s.spent += len(n.Pointer)
	if !isSchema(n.value) {
		s.problem(n.Pointer, "is "+show(n.value)+", and must be a schema")
		return
	}
	n.index, s.byPointer[n.Pointer] = len(s.Nodes), n
	s.Nodes = append(s.Nodes, n)
	if n.Under != "" {
		n.Parent.children[n.Under] = append(n.Parent.children[n.Under], n)
	}
	n.Keywords, _ = n.value.(map[string]any)
	n.children = map[string][]*Node{}
	for _, name := range slices.Sorted(maps.Keys(n.Keywords)) {
		form, value := s.draft.formOf(name), n.Keywords[name]
		if form == unknown || s.full() {
			continue
		}
		if want := form.unmet(value); want == "" {
			s.addUnder(n, name, form)
		} else if !redacted(value) {
			s.problem(n.Pointer+"/"+name, "is "+show(value)+", and must be "+want)
		}
	}
}

func (s *Schema) addUnder(n *Node, keyword string, f form) {
	add := func(suffix, name string, value any) {
		if !s.full() {
			s.add(&Node{Pointer: n.Pointer + "/" + keyword + suffix, Parent: n, Under: keyword, Name: name, value: value})
		}
	}
	value := n.Keywords[keyword]
	list, isList := value.([]any)
	switch {
	case f == schemaList, f == schemaOrList && isList:
		for i, element := range list {
			add("/"+strconv.Itoa(i), strconv.Itoa(i), element)
		}
	case f == oneSchema, f == schemaOrList:
		add("", "", value)
	case f == schemaMap, f == dependencyMap:
		members := value.(map[string]any)
		for _, name := range slices.Sorted(maps.Keys(members)) {
			if f == schemaMap || !isNames(members[name]) {
				add("/"+escape(name), name, members[name])
			}
		}
	}
}

func escape(name string) string {
	return strings.ReplaceAll(strings.ReplaceAll(name, "~", "~0"), "/", "~1")
}
