package splice

import (
	"slices"
	"strings"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// An Editor proposes edits of one parsed text. Each returns texts in order of
// preference, which need not be right. It is asked only for edits that suit the
// shape of its Root: Replace of a value that exists or of the root, Add of a new
// member to a map, and Insert or Remove of at least one item, within range.
type Editor interface {
	Root() document.Value
	Source(at document.Path) (text string, line int)
	Excerpt(at document.Path) (document.Excerpt, bool)
	Replace(at document.Path, v document.Value) ([]Text, error)
	Add(at document.Path, after string, v document.Value) ([]Text, error)
	Delete(at document.Path) ([]Text, error)
	Insert(list document.Path, index int, values []document.Value) ([]Text, error)
	Remove(list document.Path, first, last int) ([]Text, error)
}

// Open returns a Document that takes an Editor's proposal only if that parses to
// exactly the value which the edit should give.
func Open(file []byte, parse func(Text) (Editor, error)) (document.Document, error) {
	text, marked := strings.CutPrefix(string(file), jsonedit.BOM)
	if err := jsonedit.CheckEncoding(file); err != nil {
		return nil, err
	}
	editor, err := parse(Text(text))
	if err != nil {
		return nil, err
	}
	return checked{editor, Text(text), marked, parse}, nil
}

// Refuse returns the error of an edit that is not made.
func Refuse(reason string) error { return &document.UnsafeError{Reason: reason} }

const wrongShape = "the value there does not have the expected type"

type checked struct {
	editor Editor
	text   Text
	marked bool
	parse  func(Text) (Editor, error)
}

func (c checked) Root() document.Value { return c.editor.Root() }

func (c checked) Source(at document.Path) (string, int) {
	if !c.Root().Get(at...).Exists() {
		return "", 0
	}
	return c.editor.Source(at)
}

func (c checked) Excerpt(at document.Path) (x document.Excerpt, ok bool) {
	if len(at) > 0 && c.Root().Get(at...).Exists() {
		x, ok = c.editor.Excerpt(at)
	}
	if c.marked {
		x.Start, x.End = x.Start+len(jsonedit.BOM), x.End+len(jsonedit.BOM)
	}
	return x, ok
}

func written(c checked, err error) ([]byte, error) {
	switch {
	case err != nil:
		return nil, err
	case c.marked:
		return []byte(jsonedit.BOM + c.text), nil
	}
	return []byte(c.text), nil
}

// try returns the first proposal in which the value at a path is want and all
// else is as it was. It asks with the values' literals, and then without them.
func (c checked) try(at document.Path, want document.Value, values []document.Value, propose func([]document.Value) ([]Text, error)) (checked, error) {
	want = put(c.Root(), at, want)
	for _, values := range [][]document.Value{values, afresh(values)} {
		texts, err := propose(values)
		if err != nil {
			return c, err
		}
		for _, text := range texts {
			if editor, err := c.parse(text); err == nil && sameRoot(editor.Root(), want) {
				return checked{editor, text, c.marked, c.parse}, nil
			}
		}
	}
	return c, Refuse("it is written in a form that cannot be edited without changing something else")
}

func (c checked) Set(at document.Path, v document.Value) ([]byte, error) {
	return written(c.set(at, v))
}

func (c checked) set(at document.Path, v document.Value) (checked, error) {
	switch old := c.Root().Get(at...); {
	case old.Kind == document.Map && v.Kind == document.Map:
		return c.setMembers(at, old, v)
	case old.Exists() || len(at) == 0:
		return c.try(at, v, []document.Value{v}, func(v []document.Value) ([]Text, error) { return c.editor.Replace(at, v[0]) })
	}
	parent := at[:len(at)-1]
	if name, named := at[len(at)-1].(string); named && c.Root().Get(parent...).Kind <= document.Null {
		return c.set(parent, document.Object(document.Member{Name: name, Value: v}))
	}
	return c.add(at, "", v)
}

// setMembers changes a map one member at a time, so that the rest keep their bytes.
func (c checked) setMembers(at document.Path, old, v document.Value) (_ checked, err error) {
	for _, m := range v.Members {
		if err == nil && !old.Get(m.Name).Equal(m.Value) {
			c, err = c.set(at.To(m.Name), m.Value)
		}
	}
	for _, m := range old.Members {
		if err == nil && !v.Get(m.Name).Exists() {
			c, err = c.delete(at.To(m.Name))
		}
	}
	return c, err
}

func (c checked) Add(at document.Path, after string, v document.Value) ([]byte, error) {
	return written(c.add(at, after, v))
}

func (c checked) add(at document.Path, after string, v document.Value) (checked, error) {
	if !isMember(at) || c.Root().Get(at[:len(at)-1]...).Kind != document.Map || c.Root().Get(at...).Exists() {
		return c, Refuse(wrongShape)
	}
	return c.try(at, v, []document.Value{v}, func(v []document.Value) ([]Text, error) { return c.editor.Add(at, after, v[0]) })
}

func (c checked) Delete(at document.Path) ([]byte, error) { return written(c.delete(at)) }

func (c checked) delete(at document.Path) (checked, error) {
	if !isMember(at) || !c.Root().Get(at...).Exists() {
		return c, nil
	}
	return c.try(at, document.Value{}, nil, func([]document.Value) ([]Text, error) { return c.editor.Delete(at) })
}

func (c checked) Insert(list document.Path, index int, values ...document.Value) ([]byte, error) {
	v := c.Root().Get(list...)
	switch {
	case v.Kind != document.List || index < 0 || index > len(v.Items):
		return nil, Refuse(wrongShape)
	case len(values) == 0:
		return written(c, nil)
	}
	v.Items = slices.Concat(v.Items[:index], values, v.Items[index:])
	return written(c.try(list, v, values, func(values []document.Value) ([]Text, error) { return c.editor.Insert(list, index, values) }))
}

func (c checked) Remove(list document.Path, first, last int) ([]byte, error) {
	v := c.Root().Get(list...)
	if first < 0 || first >= last || last > len(v.Items) {
		return nil, Refuse(wrongShape)
	}
	v.Items = slices.Concat(v.Items[:first], v.Items[last:])
	return written(c.try(list, v, nil, func([]document.Value) ([]Text, error) { return c.editor.Remove(list, first, last) }))
}
