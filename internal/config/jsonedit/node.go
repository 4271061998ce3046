package jsonedit

import (
	"bytes"
	"unicode/utf8"

	"github.com/tailscale/hujson"
)

// A Node is a value in a parsed text. The zero Node stands for a missing value,
// and every method that reads accepts it.
type Node struct {
	text []byte // the whole document
	v    *hujson.Value
}

// Exists reports whether the value is there.
func (n Node) Exists() bool { return n.v != nil }

// Span returns the value's offsets in the text.
func (n Node) Span() (start, end int) { return n.v.StartOffset, n.v.EndOffset }

// Raw returns the value as it is written.
func (n Node) Raw() string {
	if n.v == nil {
		return ""
	}
	return string(n.text[n.v.StartOffset:n.v.EndOffset])
}

func (n Node) is(kind hujson.Kind) bool { return n.v != nil && n.v.Value.Kind() == kind }

// IsObject reports whether the value is an object.
func (n Node) IsObject() bool { return n.is('{') }

// IsArray reports whether the value is an array.
func (n Node) IsArray() bool { return n.is('[') }

// IsString reports whether the value is a string.
func (n Node) IsString() bool { return n.is('"') }

// IsNull reports whether the value is null.
func (n Node) IsNull() bool { return n.is('n') }

// String returns a string's text, or any other value as it is written.
func (n Node) String() string {
	if n.IsString() {
		if inner := n.text[n.v.StartOffset+1 : n.v.EndOffset-1]; bytes.IndexByte(inner, '\\') < 0 && utf8.Valid(inner) {
			return string(inner)
		}
		return n.v.Value.(hujson.Literal).String()
	}
	return n.Raw()
}

// A Member is a name and its value.
type Member struct{ Name, Value Node }

// AllMembers returns an object's members as they are written, repeated names included.
func (n Node) AllMembers() []Member {
	if !n.IsObject() {
		return nil
	}
	object := n.v.Value.(*hujson.Object)
	members := make([]Member, len(object.Members))
	for i := range object.Members {
		members[i] = Member{Node{n.text, &object.Members[i].Name}, Node{n.text, &object.Members[i].Value}}
	}
	return members
}

// Members returns an object's members. Of two with one name the last counts, as
// it does for clients.
func (n Node) Members() []Member {
	all, seen := n.AllMembers(), map[string]int{}
	members := all[:0]
	for _, m := range all {
		name := m.Name.String()
		if i, again := seen[name]; again {
			members[i] = m
		} else {
			seen[name], members = len(members), append(members, m)
		}
	}
	return members
}

// Get follows a path of member names.
func (n Node) Get(path ...string) Node {
	for _, name := range path {
		members, i := n.find(name)
		if i < 0 {
			return Node{}
		}
		n = members[i].Value
	}
	return n
}

func (n Node) find(name string) ([]Member, int) {
	members := n.AllMembers()
	i := len(members) - 1
	for i >= 0 && members[i].Name.String() != name {
		i--
	}
	return members, i
}

// Elements returns an array's elements.
func (n Node) Elements() []Node {
	if !n.IsArray() {
		return nil
	}
	array := n.v.Value.(*hujson.Array)
	elements := make([]Node, len(array.Elements))
	for i := range array.Elements {
		elements[i] = Node{n.text, &array.Elements[i]}
	}
	return elements
}

// Strings returns the String of each of an array's elements.
func (n Node) Strings() []string {
	var all []string
	for _, element := range n.Elements() {
		all = append(all, element.String())
	}
	return all
}
