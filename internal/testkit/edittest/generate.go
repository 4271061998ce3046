package edittest

import (
	"slices"
	"strings"

	"pgregory.net/rapid"

	"sightglass/internal/config/document"
	"sightglass/internal/config/jsonedit"
)

// Pick draws one of the choices.
func Pick[T any](t *rapid.T, choices ...T) T { return rapid.SampledFrom(choices).Draw(t, "choice") }

var (
	names = []string{"command", "args", "env", "team-db", "Project files", "a.b", "clé", "true", "x"}
	words = []string{
		"npx", "-y", "--", "/opt/node 22/bin", "même très 日本 😀", "", "true", "no", "039123", "1e3", "null", "it's", `say "hi"`, `C:\new\srv.js`,
		"@scope/server", "${{ secrets.KEY }}", "a,b", "http://h/?q=[1]", "a #b", "k: v", "two words", "two\nlines", "ends\n", "tab\t\x01", " padded ", "*", "]",
	}
)

func scalar(t *rapid.T) document.Value {
	switch Pick(t, 0, 0, 0, 0, 1, 2) {
	case 1:
		return document.Flag(Pick(t, true, false))
	case 2:
		return document.Value{Kind: document.Number, Text: Pick(t, "0", "-7", "9007199254740993", "2.5")}
	}
	return document.Text(Pick(t, words...))
}

func value(t *rapid.T, depth int) document.Value {
	switch kind := Pick(t, document.String, document.List, document.Map); {
	case depth == 0 || kind == document.String:
		return scalar(t)
	case kind == document.Map:
		return table(t, depth, 0)
	}
	list := document.Value{Kind: document.List}
	for range Pick(t, 0, 1, 2, 3) {
		list.Items = append(list.Items, value(t, depth-1))
	}
	return list
}

func table(t *rapid.T, depth, least int) document.Value {
	v := document.Object()
	for range least + Pick(t, 0, 1, 2, 3) {
		v = v.With(Pick(t, names...), value(t, depth-1))
	}
	return v
}

// saved returns a text as one of several editors would save it.
func saved(t *rapid.T, text string) string {
	return Pick(t, "", jsonedit.BOM) + strings.ReplaceAll(text, "\n", Pick(t, "\n", "\r\n"))
}

// paths returns the path of v and of every value in it.
func paths(v document.Value, at document.Path) []document.Path {
	all := []document.Path{at}
	for i, item := range v.Items {
		all = append(all, paths(item, at.To(i))...)
	}
	for _, m := range v.Members {
		all = append(all, paths(m.Value, at.To(m.Name))...)
	}
	return all
}

// with returns a copy of root that has v at a path, or no member there if v is Missing.
func with(root document.Value, at document.Path, v document.Value) document.Value {
	if len(at) == 0 {
		return v
	}
	inner := with(root.Get(at[0]), at[1:], v)
	if name, named := at[0].(string); named {
		return document.Object(slices.DeleteFunc(root.With(name, inner).Members, func(m document.Member) bool { return !m.Value.Exists() })...)
	}
	return spliced(root, at[0].(int), at[0].(int)+1, inner)
}

func spliced(list document.Value, first, last int, items ...document.Value) document.Value {
	list.Items = slices.Concat(list.Items[:first], items, list.Items[last:])
	return list
}
