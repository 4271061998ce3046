package document

import (
	"slices"
	"strconv"
)

// Kind is what sort of value a Value is.
type Kind int

// The kinds.
const (
	Missing Kind = iota
	Null
	Bool
	Number // also any other scalar that is not a string, such as a date
	String
	List
	Map
)

// A Value is a decoded value. The zero Value is Missing, and every method accepts it.
type Value struct {
	Kind Kind
	// Text is a string's text, "true" or "false", or a number as it is written.
	Text string
	// Literal is how a value that was read is written, quotes and escapes included.
	// An edit writes it as it is wherever it means the same, and otherwise writes the
	// value afresh. It is empty in a new value, and may be for a list or a map. It
	// must not be given to a document of another syntax.
	Literal string
	Items   []Value
	Members []Member // in the order they are written; no two have one name
}

// A Member is a name and its value.
type Member struct {
	Name  string
	Value Value
}

// Text returns a string value.
func Text(s string) Value { return Value{Kind: String, Text: s} }

// Flag returns a boolean value.
func Flag(b bool) Value { return Value{Kind: Bool, Text: strconv.FormatBool(b)} }

// Texts returns a list of strings.
func Texts(words ...string) Value {
	list := Value{Kind: List}
	for _, word := range words {
		list.Items = append(list.Items, Text(word))
	}
	return list
}

// Object returns a map.
func Object(members ...Member) Value { return Value{Kind: Map, Members: members} }

// Get follows a path from v.
func (v Value) Get(path ...any) Value {
	if found := v.Find(path); found != nil {
		return *found
	}
	return Value{}
}

// Find is Get for a caller that changes the value in place. It returns nil if there is none.
func (v *Value) Find(path Path) *Value {
	for _, step := range path {
		var next *Value
		switch step := step.(type) {
		case string:
			for i := 0; i < len(v.Members) && next == nil; i++ {
				if v.Members[i].Name == step {
					next = &v.Members[i].Value
				}
			}
		case int:
			if step >= 0 && step < len(v.Items) {
				next = &v.Items[step]
			}
		}
		if v = next; v == nil {
			break
		}
	}
	return v
}

// Exists reports whether the value is there, even as null.
func (v Value) Exists() bool { return v.Kind != Missing }

// Is reports whether the value is the given boolean.
func (v Value) Is(b bool) bool { return v.Kind == Bool && v.Text == strconv.FormatBool(b) }

// Strings returns the Text of each of a list's items.
func (v Value) Strings() []string {
	var all []string
	for _, item := range v.Items {
		all = append(all, item.Text)
	}
	return all
}

// With returns a copy of a map in which a member is replaced, or added last.
func (v Value) With(name string, value Value) Value {
	members := slices.Clone(v.Members)
	if i := slices.IndexFunc(members, func(m Member) bool { return m.Name == name }); i >= 0 {
		members[i].Value = value
		return Object(members...)
	}
	return Object(append(members, Member{name, value})...)
}

// Equal reports whether two values differ only in how they are written and in the order of members.
func (v Value) Equal(other Value) bool {
	return v.Kind == other.Kind && (v.Kind == Null || v.Text == other.Text) && len(v.Members) == len(other.Members) &&
		slices.EqualFunc(v.Items, other.Items, Value.Equal) && sameMembers(v.Members, other.Members)
}

// sameMembers takes two lists of one length, in linear time.
func sameMembers(a, b []Member) bool {
	for ; len(a) > 0 && a[0].Name == b[0].Name; a, b = a[1:], b[1:] {
		if !a[0].Value.Equal(b[0].Value) {
			return false
		}
	}
	rest := make(map[string]Value, len(b))
	for _, m := range b {
		rest[m.Name] = m.Value
	}
	return !slices.ContainsFunc(a, func(m Member) bool { return !m.Value.Equal(rest[m.Name]) })
}

// Afresh returns the value without its literals, so that a document of any syntax can take it.
func (v Value) Afresh() Value {
	fresh := Value{Kind: v.Kind, Text: v.Text}
	for _, item := range v.Items {
		fresh.Items = append(fresh.Items, item.Afresh())
	}
	for _, m := range v.Members {
		fresh.Members = append(fresh.Members, Member{m.Name, m.Value.Afresh()})
	}
	return fresh
}
