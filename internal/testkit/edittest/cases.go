// Package edittest holds any document.Parser to the contract of its edits, by
// example and by property.
package edittest

import (
	"errors"
	"strconv"
	"strings"
	"testing"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// An Edit is one call of a Document.
type Edit func(document.Document) ([]byte, error)

// At returns the path that is written with slashes, such as "servers/0/args".
func At(path string) document.Path {
	var at document.Path
	for step := range strings.FieldsFuncSeq(path, func(r rune) bool { return r == '/' }) {
		if index, err := strconv.Atoi(step); err == nil {
			at = append(at, index)
		} else {
			at = append(at, step)
		}
	}
	return at
}

// Value returns the new value that a JSON text describes.
func Value(json string) document.Value {
	d, err := document.JSON([]byte(json))
	if err != nil {
		panic(err)
	}
	return fresh(d.Root())
}

func fresh(v document.Value) document.Value {
	v.Literal = ""
	for i, item := range v.Items {
		v.Items[i] = fresh(item)
	}
	for i, m := range v.Members {
		v.Members[i].Value = fresh(m.Value)
	}
	return v
}

// Set returns the Edit of that name, with a value given as JSON.
func Set(path, json string) Edit {
	return func(d document.Document) ([]byte, error) { return d.Set(At(path), Value(json)) }
}

// Add returns the Edit of that name, with a value given as JSON.
func Add(path, after, json string) Edit {
	return func(d document.Document) ([]byte, error) { return d.Add(At(path), after, Value(json)) }
}

// Delete returns the Edit of that name.
func Delete(path string) Edit {
	return func(d document.Document) ([]byte, error) { return d.Delete(At(path)) }
}

// Insert returns the Edit of that name, with the values given as a JSON array.
func Insert(path string, index int, json string) Edit {
	return func(d document.Document) ([]byte, error) { return d.Insert(At(path), index, Value(json).Items...) }
}

// Remove returns the Edit of that name.
func Remove(path string, first, last int) Edit {
	return func(d document.Document) ([]byte, error) { return d.Remove(At(path), first, last) }
}

// Copy returns the Edit that puts a value of the document first in one of its lists.
func Copy(from, list string) Edit {
	return func(d document.Document) ([]byte, error) { return d.Insert(At(list), 0, d.Root().Get(At(from)...)) }
}

// A Case is an edit and the exact text that it gives, or part of the reason for which it is refused.
type Case struct {
	Name, Before   string
	Edit           Edit
	After, Refusal string
}

// Run checks each case as it is written, and again as a Windows program would save it.
func Run(t *testing.T, parse document.Parser, cases []Case) {
	t.Helper()
	for _, c := range cases {
		t.Run(c.Name, func(t *testing.T) {
			c.check(t, parse)
			if strings.Contains(c.Before, "\n") {
				c.Before = jsonedit.BOM + strings.ReplaceAll(c.Before, "\n", "\r\n")
				c.After = jsonedit.BOM + strings.ReplaceAll(c.After, "\n", "\r\n")
				c.check(t, parse)
			}
		})
	}
}

func (c Case) check(t *testing.T, parse document.Parser) {
	d, err := parse([]byte(c.Before))
	if err != nil {
		t.Fatal(err)
	}
	got, err := c.Edit(d)
	if c.Refusal != "" {
		if unsafe, ok := errors.AsType[*document.UnsafeError](err); !ok || !strings.Contains(unsafe.Reason, c.Refusal) || got != nil {
			t.Errorf("got %q, %v; want a refusal with %q", got, err, c.Refusal)
		}
	} else if err != nil || string(got) != c.After {
		t.Errorf("got  %q, %v\nwant %q", got, err, c.After)
	}
}

// Faults checks that each text is rejected with a SyntaxError that starts as
// given, and that none quotes the word "hunter2".
func Faults(t *testing.T, parse document.Parser, faults map[string]string) {
	t.Helper()
	for text, want := range faults {
		_, err := parse([]byte(text))
		fault, ok := errors.AsType[*document.SyntaxError](err)
		if !ok || !strings.HasPrefix(fault.Error(), want) || strings.Contains(fault.Error(), "hunter2") {
			t.Errorf("%.60q: got %v, want %s", text, err, want)
		}
	}
}
