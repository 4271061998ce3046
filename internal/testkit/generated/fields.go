package generated

import (
	"cmp"
	"encoding/json"
	"reflect"
	"slices"
	"strings"
	"testing"
	"time"
)

// Fields describes Go types as the JSON that they become, from their tags and comments.
type Fields struct {
	t       *testing.T
	sources map[string]*Source
	rows    [][]string
	shown   map[reflect.Type]string // the path at which the current table has a struct's fields
}

// NewFields returns a Fields that reports to t.
func NewFields(t *testing.T) *Fields { return &Fields{t: t, sources: map[string]*Source{}} }

// Table returns a row for each field of the values, at any depth. Each value is a struct or a list of structs.
func (f *Fields) Table(values ...any) string {
	f.rows, f.shown = [][]string{{"Field", "Type", "Notes"}}, map[reflect.Type]string{}
	for _, value := range values {
		structure, _ := element(reflect.TypeOf(value))
		f.add(structure, "", nil)
	}
	return Table(f.rows)
}

// element looks through pointers, lists and maps. It also returns the path from the outer value to the inner one.
func element(t reflect.Type) (inner reflect.Type, path string) {
	for t != reflect.TypeFor[json.RawMessage]() {
		switch t.Kind() {
		case reflect.Pointer:
		case reflect.Slice, reflect.Array:
			path += "[]"
		case reflect.Map:
			path += ".*"
		default:
			return t, path
		}
		t = t.Elem()
	}
	return t, path
}

// add leaves out the fields that an outer struct has hidden with its own of the same name.
func (f *Fields) add(structure reflect.Type, prefix string, hidden []string) {
	for field := range structure.Fields() {
		name, options, _ := strings.Cut(field.Tag.Get("json"), ",")
		inner, path := element(field.Type)
		switch {
		case field.Anonymous && name == "":
			f.add(inner, prefix, slices.Concat(hidden, jsonNames(structure)))
			continue
		case !field.IsExported() || name == "-" || slices.Contains(hidden, name):
			continue
		case name == "":
			f.t.Fatalf("%v.%s has no JSON name", structure, field.Name)
		}
		name = prefix + name + path
		kind := cmp.Or(field.Tag.Get("manual"), f.typeName(inner)) // the tag is for a field that is encoded by hand
		notes := f.source(structure).Describe(structure.Name() + "." + field.Name)
		earlier, repeated := f.shown[inner]
		if repeated {
			notes = strings.TrimSpace(notes + " It has the same fields as " + Code(earlier) + ".")
		}
		expand := kind == "object" && !repeated
		if options != "" {
			kind += " (optional)"
		}
		f.rows = append(f.rows, []string{Code(name), kind, notes})
		if expand {
			f.shown[inner] = name
			f.add(inner, name+".", nil)
		}
	}
}

func jsonNames(structure reflect.Type) (names []string) {
	for field := range structure.Fields() {
		if name, _, _ := strings.Cut(field.Tag.Get("json"), ","); name != "" {
			names = append(names, name)
		}
	}
	return names
}

func (f *Fields) typeName(t reflect.Type) string {
	switch {
	case t == reflect.TypeFor[time.Time]():
		return "time"
	case t == reflect.TypeFor[json.RawMessage]() || t.Kind() == reflect.Interface:
		return "any JSON"
	case t.Kind() == reflect.Struct:
		return "object"
	case t.Kind() == reflect.Bool:
		return "boolean"
	case t.Kind() != reflect.String:
		return "number"
	}
	var values []string
	for _, c := range f.source(t).Constants {
		if c.Type == t.Name() && c.Value != "" {
			values = append(values, Code(c.Value))
		}
	}
	if values == nil {
		return "string"
	}
	return strings.Join(values, ", ")
}

func (f *Fields) source(t reflect.Type) *Source {
	folder, own := strings.CutPrefix(t.PkgPath(), "sightglass/")
	if !own {
		return &Source{}
	}
	if f.sources[folder] == nil {
		f.sources[folder] = ReadSource(f.t, folder)
	}
	return f.sources[folder]
}
