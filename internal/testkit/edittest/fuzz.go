package edittest

import (
	"errors"
	"strings"
	"testing"
	"unicode/utf8"

	"sightglass/internal/config/document"
)

// Fuzz holds that any text is rejected with a place, or else is edited rightly
// or not at all. If agrees is not nil, it checks each text that is accepted, before and after an edit.
func Fuzz(f *testing.F, parse document.Parser, agrees func(t *testing.T, text []byte, root document.Value), seeds ...string) {
	for i, text := range seeds {
		f.Add(text, uint8(i+3), "a, #b")
	}
	f.Fuzz(func(t *testing.T, text string, place uint8, word string) {
		d, err := parse([]byte(text))
		if err != nil {
			if fault, ok := errors.AsType[*document.SyntaxError](err); !ok || fault.Line < 1 || fault.Column < 1 || fault.Cause == "" {
				t.Fatalf("%#v", err)
			}
			return
		}
		root := d.Root()
		if agrees != nil {
			agrees(t, []byte(text), root)
		}
		all := paths(root, nil)
		at := all[int(place)%len(all)]
		old, v := root.Get(at...), document.Text(word)
		if !old.Exists() || !utf8.ValidString(word) {
			return
		}
		if _, line := d.Source(at); line < 1 {
			t.Fatalf("%v has no line", at)
		}
		// gives returns the document after an edit, or nil if that was refused.
		gives := func(want document.Value) func([]byte, error) document.Document {
			return func(edited []byte, err error) document.Document {
				if _, refused := errors.AsType[*document.UnsafeError](err); refused {
					return nil
				}
				after, err := parse(edited)
				if err != nil || !after.Root().Equal(want) && (after.Root().Exists() || !want.Equal(document.Object())) {
					t.Fatalf("an edit at %v gives %q, want %s: %v", at, edited, document.JSONText(want), err)
				}
				if agrees != nil {
					agrees(t, edited, after.Root())
				}
				return after
			}
		}
		undone := func(back []byte, err error) {
			if err != nil || string(back) != text {
				t.Fatalf("an edit at %v is undone to %q: %v", at, back, err)
			}
		}
		gives(with(root, at, v))(d.Set(at, v))
		switch index := len(word) % (len(old.Items) + 1); {
		case old.Kind == document.List:
			if after := gives(with(root, at, spliced(old, index, index, v)))(d.Insert(at, index, v)); after != nil {
				undone(after.Remove(at, index, index+1))
			}
			if index > 0 {
				gives(with(root, at, spliced(old, index-1, index)))(d.Remove(at, index-1, index))
			}
		case old.Kind == document.Map && !old.Get(word).Exists() && !strings.Contains(word, "<<"):
			if after := gives(with(root, at.To(word), v))(d.Add(at.To(word), "command", v)); after != nil {
				undone(after.Delete(at.To(word)))
			}
		case old.Kind == document.Map:
			gives(with(root, at.To(word), document.Value{}))(d.Delete(at.To(word)))
		}
	})
}
