package configfinder

import (
	"encoding/json"
	"fmt"
	"reflect"
	"slices"
	"strings"

	"github.com/aymanbagabas/go-udiff"
	"github.com/tailscale/hujson"

	"sightglass/internal/jsonedit"
	"sightglass/internal/redact"
)

// hidden stands for a value that a diff does not show.
const hidden = `"(hidden)"`

// Diff shows the edit as a unified diff of its entries. Nothing else of the
// file appears, and neither do comments, secrets, or values of env and headers.
func (e *Edit) Diff() string {
	var out strings.Builder
	fmt.Fprintf(&out, "--- %s\n+++ %s\n", e.File.Path, e.File.Path)
	for _, repair := range e.Repairs {
		fmt.Fprintf(&out, "@@ %s @@\n", repair)
	}
	for _, s := range e.added {
		fmt.Fprintf(&out, "@@ %s, added @@\n+%s\n", s.Name, strings.ReplaceAll(jsonedit.Quote(s.Name)+": "+masked(s, s.text), "\n", "\n+"))
	}
	for _, s := range e.removed {
		fmt.Fprintf(&out, "@@ %s, removed @@\n-%s\n", s.Name, strings.ReplaceAll(jsonedit.Quote(s.Name)+": "+masked(s, s.text), "\n", "\n-"))
	}
	for i, s := range e.Servers {
		lineStart := strings.LastIndexByte(string(s.File.text[max(s.start-200, 0):s.start]), '\n') + max(s.start-200, 0) + 1
		line := string(s.File.text[min(lineStart, s.start):s.start])
		head := line[:len(line)-len(strings.TrimLeft(line, " \t"))] + jsonedit.Quote(s.Name) + ": "
		before, after := head+masked(s, s.text)+"\n", head+masked(s, e.entries[i])+"\n"
		const wholeEntry = 1000
		unified, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), wholeEntry)
		_, lines, _ := strings.Cut(unified, " @@\n")
		fmt.Fprintf(&out, "@@ %s, line %d @@\n%s", s.Name, 1+strings.Count(string(s.File.text[:s.start]), "\n"), lines)
	}
	return out.String()
}

// masked returns an entry's text as it may be shown.
func masked(s *Server, text string) string {
	edited := text != s.text
	text = (&entryText{[]byte(text)}).root().WithoutComments()
	r := redact.New(redact.Rules{Env: s.env})
	r.Args(s.argv) // for the secrets that it learns

	var out strings.Builder
	done := 0
	show := func(value jsonedit.Node, as string) {
		start, end := value.Span()
		out.WriteString(r.String(text[done:start]) + as)
		done = end
	}
	// A member that a later one overrides, or that is misspelt, still holds secrets.
	for _, m := range (&entryText{[]byte(text)}).root().AllMembers() {
		switch name := m.Name.String(); {
		case looksLike(name, "env") || looksLike(name, "environment") || looksLike(name, "headers"):
			show(m.Value, namesOnly(m.Value, s.env, edited && m.Value.Raw() == (&entryText{[]byte(text)}).root().Get("env").Raw()))
		case name == "args":
			// The words are judged as the server gets them: decoded, and after their flags.
			words := r.Args(m.Value.Strings())
			for i, element := range m.Value.Elements() {
				if words[i] == element.String() {
					show(element, element.Raw())
				} else {
					show(element, jsonedit.Quote(words[i]))
				}
			}
		}
	}
	return strings.ReplaceAll(out.String()+r.String(text[done:]), "\r", "")
}

// namesOnly returns an object of variables or headers without its values. With
// showNew it keeps the variables that are not among had: those are an edit's
// own, and never secret.
func namesOnly(values jsonedit.Node, had []string, showNew bool) string {
	if values.IsNull() {
		return values.Raw()
	}
	if !values.IsObject() {
		return hidden
	}
	var members []string
	for _, m := range values.Members() {
		value := hidden
		if showNew && !slices.Contains(had, m.Name.String()+"="+m.Value.String()) && !redact.SecretName(m.Name.String()) {
			value = m.Value.Raw()
		}
		members = append(members, m.Name.Raw()+": "+value)
	}
	return "{" + strings.Join(members, ", ") + "}"
}

// sameValue reports whether two entries differ only in layout and key order.
func sameValue(a, b string) bool {
	var values [2]any
	for i, text := range []string{a, b} {
		plain, err := hujson.Standardize([]byte(text))
		if err != nil || json.Unmarshal(plain, &values[i]) != nil {
			return a == b
		}
	}
	return reflect.DeepEqual(values[0], values[1])
}
