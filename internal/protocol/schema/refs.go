package schema

import (
	"net/url"
	"strconv"
	"strings"
)

// A resource is the root or a subschema with an $id: the scope of pointers and anchors.
type resource struct {
	root    *Node
	address *url.URL
	anchors map[string]*Node
}

// resolve links each $ref to its target, and notes those that dangle or leave the document.
func (s *Schema) resolve() {
	resources := map[string]*resource{}
	placed := 0
	// Following a $ref can add nodes, from under a keyword that the draft does not know.
	for i := 0; i < len(s.Nodes) && !s.full(); i++ {
		for ; placed < len(s.Nodes) && !s.full(); placed++ {
			s.place(s.Nodes[placed], resources)
		}
		n := s.Nodes[i]
		ref, ok := n.Keywords["$ref"].(string)
		if !ok || redacted(ref) || s.full() {
			continue
		}
		address, fragment, _ := strings.Cut(ref, "#")
		within := n.resource
		if address != "" {
			within = nil
			if u, err := n.resource.address.Parse(address); err == nil {
				s.spent += len(u.String())
				within = resources[u.String()]
			}
		}
		if within == nil {
			s.External = append(s.External, n)
			continue
		}
		if decoded, err := url.PathUnescape(fragment); err == nil && decoded != fragment {
			n.target = s.find(within, decoded)
		}
		if n.target == nil {
			n.target = s.find(within, fragment)
		}
		if n.target == nil {
			s.problem(n.Pointer+"/$ref", "points at "+show(ref)+", where there is no schema")
		}
	}
}

// place puts a node in its resource, and notes its anchors.
func (s *Schema) place(n *Node, resources map[string]*resource) {
	if n.Parent == nil {
		n.resource = &resource{n, &url.URL{Scheme: "schema", Host: "document", Path: "/"}, map[string]*Node{}}
	} else {
		n.resource = n.Parent.resource
	}
	id, _ := n.Keywords["$id"].(string)
	address, anchor, _ := strings.Cut(id, "#")
	if ignored := s.draft == draft7 && n.Has("$ref") && n.Parent != nil; address != "" && !ignored {
		if u, err := n.resource.address.Parse(address); err == nil {
			s.spent += len(u.String())
			n.resource = &resource{n, u, map[string]*Node{}}
			resources[u.String()] = n.resource
		}
	}
	if anchor != "" && s.draft == draft2020 {
		s.problem(n.Pointer+"/$id", "has a fragment, which 2020-12 allows only as $anchor")
	}
	for _, name := range []any{anchor, n.Keywords["$anchor"], n.Keywords["$dynamicAnchor"]} {
		if name, _ := name.(string); name != "" {
			n.resource.anchors[name] = n
		}
	}
}

// find returns the schema that a fragment names, or nil.
func (s *Schema) find(within *resource, fragment string) *Node {
	if fragment != "" && fragment[0] != '/' {
		return within.anchors[fragment]
	}
	pointer := within.root.Pointer + fragment
	s.spent += len(pointer)
	if n := s.byPointer[pointer]; n != nil {
		return n
	}
	value := within.root.value
	for _, step := range strings.Split(fragment, "/")[1:] {
		switch v := value.(type) {
		case map[string]any:
			value = v[strings.ReplaceAll(strings.ReplaceAll(step, "~1", "/"), "~0", "~")]
		case []any:
			i, err := strconv.Atoi(step)
			if err != nil || i < 0 || i >= len(v) {
				return nil
			}
			value = v[i]
		default:
			return nil
		}
	}
	if !isSchema(value) {
		return nil
	}
	n := &Node{Pointer: pointer, Parent: within.root, value: value}
	s.add(n)
	return n
}
