package configfinder

import (
	"encoding/json"
	"fmt"
	"reflect"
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
	for i, s := range e.Servers {
		lineStart := strings.LastIndexByte(string(e.File.text[max(s.start-200, 0):s.start]), '\n') + max(s.start-200, 0) + 1
		line := string(e.File.text[min(lineStart, s.start):s.start])
		head := line[:len(line)-len(strings.TrimLeft(line, " \t"))] + jsonedit.Quote(s.Name) + ": "
		before, after := head+masked(s, s.text)+"\n", head+masked(s, e.entries[i])+"\n"
		const wholeEntry = 1000
		unified, _ := udiff.ToUnified("", "", before, udiff.Lines(before, after), wholeEntry)
		_, lines, _ := strings.Cut(unified, " @@\n")
		fmt.Fprintf(&out, "@@ %s, line %d @@\n%s", s.Name, 1+strings.Count(string(e.File.text[:s.start]), "\n"), lines)
	}
	return out.String()
}

func masked(s *Server, text string) string {
	entry := entryText{[]byte(text)}
	entry.text = []byte(entry.root().WithoutComments())
	for _, key := range []string{"env", "headers"} {
		if values := entry.root().Get(key); values.Exists() {
			var members []string
			for _, m := range values.Members() {
				members = append(members, m.Name.Raw()+": "+hidden)
			}
			entry.text = values.Replace("{" + strings.Join(members, ", ") + "}")
		}
	}
	r := redact.New(redact.Rules{Env: s.env})
	r.Args(s.argv) // for the secrets that it learns
	shown := r.String(strings.ReplaceAll(string(entry.text), hidden, "null"))
	return strings.ReplaceAll(strings.ReplaceAll(shown, ": null", ": "+hidden), "\r", "")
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
