package edittest

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/config/document"
	"sightglass/internal/testkit/proptest"
)

// A Syntax is a parser, and a way to write a map for it in a layout that is drawn at random.
type Syntax struct {
	Parse document.Parser
	Write func(*rapid.T, document.Value) string
}

// A trial is a generated text, and what it is known to mean.
type trial struct {
	*rapid.T
	document.Document
	parse document.Parser
	text  string
	root  document.Value
}

// Check holds that edits of texts in any layout change only their own bytes, give
// the expected value, and are undone exactly by their inverses.
func (s Syntax) Check(t *testing.T) {
	for name, property := range map[string]func(trial){
		"insert and remove": insertAndRemove, "add and delete": addAndDelete, "set and set back": setAndSetBack,
		"remove": removeItems, "delete": deleteMember, "damaged text": damage,
	} {
		t.Run(name, func(t *testing.T) {
			proptest.Check(t, func(t *rapid.T) {
				root := table(t, 3, 1)
				text := saved(t, s.Write(t, root))
				t.Logf("%s", text)
				property(trial{T: t, parse: s.Parse}.next([]byte(text), nil).means(root))
			})
		})
	}
}

func (t trial) next(text []byte, err error) trial {
	if err == nil {
		t.Document, err = t.parse(text)
	}
	if err != nil {
		t.Fatalf("%v\nbefore %q\nafter  %q", err, t.text, text)
	}
	t.text = string(text)
	return t
}

func (t trial) means(want document.Value) trial {
	if got := t.Root(); !got.Equal(want) && (got.Exists() || !want.Equal(document.Object())) {
		t.Fatalf("%q\nreads %s\nwant  %s", t.text, document.JSONText(fresh(got)), document.JSONText(want))
	}
	t.root = want
	return t
}

func (t trial) is(want trial) {
	if t.text != want.text {
		t.Fatalf("got  %q\nwant %q", t.text, want.text)
	}
}

// pick draws the path of a value that suits.
func (t trial) pick(suits func(document.Path, document.Value) bool) (document.Path, document.Value) {
	found := slices.DeleteFunc(paths(t.root, nil), func(at document.Path) bool { return !suits(at, t.root.Get(at...)) })
	if len(found) == 0 {
		t.Skip("no such value")
	}
	at := Pick(t.T, found...)
	return at, t.root.Get(at...)
}

// difference returns what is left of two texts without the start and the end that they share.
func difference(a, b string) (string, string) {
	for a != "" && b != "" && a[0] == b[0] {
		a, b = a[1:], b[1:]
	}
	for a != "" && b != "" && a[len(a)-1] == b[len(b)-1] {
		a, b = a[:len(a)-1], b[:len(b)-1]
	}
	return a, b
}

// onlyAdds checks that new bytes went in at one place, apart from a comma before
// a comment. Only the brackets of an empty list or map may go.
func (t trial) onlyAdds(before trial, into document.Value) trial {
	lost, added := difference(before.text, t.text)
	opened := len(into.Items)+len(into.Members) == 0 && slices.Contains([]string{" []", " [", " {}", " {", " "}, lost)
	if lost != "" && !opened && !strings.HasPrefix(added, ","+lost) {
		t.Fatalf("%q became %q", lost, added)
	}
	return t
}

// onlyCuts checks that no bytes went in, unless a list or a map is left empty and has to be spelt out.
func (t trial) onlyCuts(before trial, left document.Value) {
	rest := before.text
	for i := range len(t.text) {
		var found bool
		if _, rest, found = strings.Cut(rest, t.text[i:i+1]); !found && len(left.Items)+len(left.Members) > 0 {
			t.Fatalf("%q became %q", before.text, t.text)
		}
	}
}

func insertAndRemove(t trial) {
	at, list := t.pick(func(_ document.Path, v document.Value) bool { return v.Kind == document.List })
	index := rapid.IntRange(0, len(list.Items)).Draw(t.T, "index")
	items := []document.Value{value(t.T, 2), value(t.T, 1), t.Root().Get(Pick(t.T, paths(t.root, nil)...)...)}[Pick(t.T, 0, 1, 2):]
	edited := t.next(t.Insert(at, index, items...)).means(with(t.root, at, spliced(list, index, index, items...))).onlyAdds(t, list)
	edited.next(edited.Remove(at, index, index+len(items))).is(t)
}

func addAndDelete(t trial) {
	at, parent := t.pick(func(_ document.Path, v document.Value) bool { return v.Kind == document.Map })
	at, v := at.To(Pick(t.T, "new", "new one")), value(t.T, 2)
	edited := t.next(t.Add(at, Pick(t.T, names...), v)).means(with(t.root, at, v)).onlyAdds(t, parent)
	edited.next(edited.Delete(at)).is(t)
}

func setAndSetBack(t trial) {
	at, _ := t.pick(func(_ document.Path, v document.Value) bool { return v.Kind < document.List })
	v := value(t.T, 2)
	edited := t.next(t.Set(at, v)).means(with(t.root, at, v))
	source, _ := t.Source(at)
	if lost, _ := difference(t.text, edited.text); v.Kind < document.List && !strings.Contains(source, lost) {
		t.Fatalf("setting %q changed %q", source, lost)
	}
	edited.next(edited.Set(at, t.Root().Get(at...))).is(t)
}

func removeItems(t trial) {
	at, list := t.pick(func(_ document.Path, v document.Value) bool { return len(v.Items) > 0 })
	first := rapid.IntRange(0, len(list.Items)-1).Draw(t.T, "first")
	last := rapid.IntRange(first+1, len(list.Items)).Draw(t.T, "last")
	left := spliced(list, first, last)
	t.next(t.Remove(at, first, last)).means(with(t.root, at, left)).onlyCuts(t, left)
}

func deleteMember(t trial) {
	parent, v := t.pick(func(_ document.Path, v document.Value) bool { return len(v.Members) > 0 })
	at := parent.To(Pick(t.T, v.Members...).Name)
	want := with(t.root, at, document.Value{})
	t.next(t.Delete(at)).means(want).onlyCuts(t, want.Get(parent...))
}

// damage holds that a mistyped text is rejected with a place, or is edited rightly or not at all.
func damage(t trial) {
	i := rapid.IntRange(0, len(t.text)-1).Draw(t.T, "place")
	typed := Pick(t.T, "", "\n", "\r", " ", "\t", "[", "]", "{", "}", ",", ":", "? ", "- ", "#", `"`, "'", "&a ", "*a", "! ", "|", ".", "=", "\u0085", "\u2028")
	d, err := t.parse([]byte(t.text[:i] + typed + t.text[i+Pick(t.T, 0, 1):]))
	if err != nil {
		if fault, ok := errors.AsType[*document.SyntaxError](err); !ok || fault.Line < 1 || fault.Column < 1 || fault.Cause == "" {
			t.Fatalf("%#v", err)
		}
		return
	}
	for _, at := range paths(d.Root(), nil) {
		if _, line := d.Source(at); line == 0 && d.Root().Exists() {
			t.Fatalf("%v has no line", at)
		}
		if text, err := d.Set(at, document.Text("new")); err == nil {
			t.next(text, nil).means(with(d.Root(), at, document.Text("new")))
		}
		if len(at) > 0 && d.Root().Get(at[:len(at)-1]...).Kind == document.Map {
			if text, err := d.Delete(at); err == nil {
				t.next(text, nil).means(with(d.Root(), at, document.Value{}))
			}
		}
	}
}
