package document

import (
	"bytes"
	"slices"
	"strings"
	"sync"
	"unicode/utf8"

	"sightglass/internal/config/jsonedit"
)

// JSON is the Parser for JSON, with or without comments and trailing commas.
// Every value that it reads has a Literal.
func JSON(text []byte) (Document, error) {
	root, err := jsonedit.Parse(text)
	if err != nil {
		return nil, err
	}
	return jsonDocument{text, root, new(sync.Map)}, nil
}

type jsonDocument struct {
	text []byte
	root jsonedit.Node
	// members holds the members by name of each object that a path has led through, by its offset.
	members *sync.Map
}

func (d jsonDocument) Root() Value { return decodeJSON(string(d.text), d.root) }

func decodeJSON(text string, n jsonedit.Node) Value {
	if !n.Exists() {
		return Value{}
	}
	start, end := n.Span()
	v := Value{Literal: text[start:end]}
	switch text[start] {
	case '{':
		members := n.Members()
		v.Kind, v.Members = Map, slices.Grow(v.Members, len(members))
		for _, m := range members {
			v.Members = append(v.Members, Member{decodeString(text, m.Name), decodeJSON(text, m.Value)})
		}
	case '[':
		elements := n.Elements()
		v.Kind, v.Items = List, slices.Grow(v.Items, len(elements))
		for _, element := range elements {
			v.Items = append(v.Items, decodeJSON(text, element))
		}
	case '"':
		v.Kind, v.Text = String, decodeString(text, n)
	case 't', 'f':
		v.Kind, v.Text = Bool, v.Literal
	case 'n':
		v.Kind = Null
	default:
		v.Kind, v.Text = Number, v.Literal
	}
	return v
}

// decodeString shares the memory of text, unless the string has to be unescaped or mended.
func decodeString(text string, n jsonedit.Node) string {
	start, end := n.Span()
	if inner := text[start+1 : end-1]; !strings.Contains(inner, `\`) && utf8.ValidString(inner) {
		return inner
	}
	return n.String()
}

// JSONText returns a value as JSON: its Literal, or else one line.
func JSONText(v Value) string {
	switch {
	case v.Literal != "":
		return v.Literal
	case v.Kind == String:
		return jsonedit.Quote(v.Text)
	case v.Kind == List:
		return "[" + strings.Join(jsonTexts(v.Items), ", ") + "]"
	case v.Kind == Map:
		members := make([]string, len(v.Members))
		for i, m := range v.Members {
			members[i] = jsonedit.Quote(m.Name) + ": " + JSONText(m.Value)
		}
		return "{" + strings.Join(members, ", ") + "}"
	case v.Kind == Bool || v.Kind == Number:
		return v.Text
	}
	return "null"
}

func jsonTexts(values []Value) []string {
	texts := make([]string, len(values))
	for i, v := range values {
		texts[i] = JSONText(v)
	}
	return texts
}

// JSONSpan returns where a value is in a document that JSON returned. It reports
// false for another syntax, in which a value's text does not stand on its own.
func JSONSpan(d Document, at Path) (start, end int, ok bool) {
	if d, isJSON := d.(jsonDocument); isJSON {
		if n := d.node(at); n.Exists() {
			start, end = n.Span()
			return start, end, true
		}
	}
	return 0, 0, false
}

// JSONOverridden returns, in a document that JSON returned, the members of a map that
// a later one of the same name replaces with something else, and the line of each.
// The other syntaxes refuse such a text.
func JSONOverridden(d Document, at Path) (members []Member, lines []int) {
	doc, isJSON := d.(jsonDocument)
	if !isJSON {
		return nil, nil
	}
	all, last := doc.node(at).AllMembers(), map[string]jsonedit.Node{}
	for _, m := range slices.Backward(all) {
		name := m.Name.String()
		if later, repeated := last[name]; !repeated {
			last[name] = m.Value
		} else if v := decodeAlone(m.Value); !v.Equal(decodeAlone(later)) {
			start, _ := m.Name.Span()
			members, lines = append(members, Member{name, v}), append(lines, 1+bytes.Count(doc.text[:start], []byte("\n")))
		}
	}
	slices.Reverse(members)
	slices.Reverse(lines)
	return members, lines
}

func decodeAlone(n jsonedit.Node) Value {
	text := n.Raw()
	alone, _ := jsonedit.Parse([]byte(text)) // it was read as part of its file
	return decodeJSON(text, alone)
}

func (d jsonDocument) node(at Path) jsonedit.Node {
	n := d.root
	for _, step := range at {
		if name, ok := step.(string); ok {
			n = d.member(n, name)
		} else if elements := n.Elements(); step.(int) < len(elements) {
			n = elements[step.(int)]
		} else {
			return jsonedit.Node{}
		}
	}
	return n
}

func (d jsonDocument) member(object jsonedit.Node, name string) jsonedit.Node {
	if !object.IsObject() {
		return jsonedit.Node{}
	}
	start, _ := object.Span()
	known, seen := d.members.Load(start)
	if !seen {
		byName := map[string]jsonedit.Node{}
		for _, m := range object.AllMembers() {
			byName[m.Name.String()] = m.Value
		}
		known, _ = d.members.LoadOrStore(start, byName)
	}
	return known.(map[string]jsonedit.Node)[name]
}

func (d jsonDocument) Source(at Path) (string, int) {
	start, end, ok := JSONSpan(d, at)
	if !ok {
		return "", 0
	}
	return string(d.text[start:end]), 1 + bytes.Count(d.text[:start], []byte("\n"))
}

var errShape = &UnsafeError{"the value there does not have the expected type"}

func (d jsonDocument) Set(at Path, v Value) ([]byte, error) {
	if n := d.node(at); n.Exists() {
		return n.Replace(JSONText(v)), nil
	}
	if len(at) == 0 {
		text := d.text
		if body := bytes.TrimPrefix(text, []byte(jsonedit.BOM)); len(body) > 0 && !bytes.HasSuffix(body, []byte("\n")) {
			text = slices.Concat(text, []byte("\n"))
		}
		return slices.Concat(text, []byte(JSONText(v)+"\n")), nil
	}
	parent := at[:len(at)-1]
	if name, named := at[len(at)-1].(string); named && (!d.node(parent).Exists() || d.node(parent).IsNull()) {
		return d.Set(parent, Object(Member{name, v}))
	}
	return d.Add(at, "", v)
}

func (d jsonDocument) Add(at Path, after string, v Value) ([]byte, error) {
	name, named := at[len(at)-1].(string)
	if parent := d.node(at[:len(at)-1]); named && parent.IsObject() {
		return parent.Add(after, name, JSONText(v)), nil
	}
	return nil, errShape
}

func (d jsonDocument) Delete(at Path) ([]byte, error) {
	if name, named := at[len(at)-1].(string); named && d.node(at).Exists() {
		return d.node(at[:len(at)-1]).Delete(name), nil
	}
	return d.text, nil
}

func (d jsonDocument) Insert(list Path, index int, values ...Value) ([]byte, error) {
	if n := d.node(list); n.IsArray() && index <= len(n.Elements()) {
		return n.Insert(index, jsonTexts(values)...), nil
	}
	return nil, errShape
}

func (d jsonDocument) Remove(list Path, first, last int) ([]byte, error) {
	if n := d.node(list); first < last && last <= len(n.Elements()) {
		return n.Remove(first, last), nil
	}
	return nil, errShape
}
