package filter

import (
	"encoding/json"
	"strings"
	"testing"
	"time"
	"unicode/utf8"
)

func FuzzFilter(f *testing.F) {
	for _, text := range []string{
		`is:ok,error -tool:=search took:>=2s size:<1.5KB from:server`, `args:CAFÉ result:"not ""found""" stderr:“échec at”`, `C:\dir 12:30 --x -`, `server:*no* is:`, `tool:"se`,
	} {
		f.Add(text)
	}
	f.Fuzz(func(t *testing.T, text string) {
		for _, s := range Suggest(text, func(string) []string { return []string{"search_notes", `a "b", c`} }) {
			if _, err := Parse(s.Term, time.Second); !strings.HasSuffix(strings.TrimSuffix(s.Filter, " "), s.Term) || err != nil && strings.HasPrefix(s.Term, "tool:=") {
				t.Fatalf("suggests %+v: %v", s, err)
			}
		}
		whole, err := Parse(text, time.Second)
		if err != nil || strings.ContainsAny(straighten(text), "“”") { // whether those are quotes depends on the words before
			return
		}
		call, all := failedSearch(), true
		for _, word := range split(straighten(text)) {
			term, err := Parse(word, time.Second)
			if err != nil {
				t.Fatalf("%q is refused on its own: %v", word, err)
			}
			all = all && term.Match(call)
			if opposite, err := Parse("-"+word, time.Second); word[0] != '-' && len(word) < maxLength && (err != nil || opposite.Match(call) == term.Match(call)) {
				t.Fatalf("-%s is not the opposite of %[1]s: %v", word, err)
			}
		}
		if whole.Match(call) != all {
			t.Fatalf("its terms give %v, and the whole does not", all)
		}
	})
}

func FuzzSearch(f *testing.F) {
	f.Add(`Say "Café" in C:\dir`, `"CAFÉ"`)
	f.Add("search_notes", "H_n")
	f.Fuzz(func(t *testing.T, text, want string) {
		if !utf8.ValidString(text) || !utf8.ValidString(want) || want == "" || len(want) > maxLength/3 {
			return
		}
		// İ and the Kelvin sign are the only letters beyond ASCII whose lower case is in it.
		found := strings.Contains(strings.ToLower(text), strings.ToLower(want))
		if !strings.ContainsAny(text, "\u0130\u212a") {
			if containing(want)(text) != found {
				t.Fatalf("a plain search gives %v", found)
			}
			if raw, _ := json.Marshal([]string{"\\", text}); found && !InJSON(string(raw), containing(want)) {
				t.Fatalf("it is not found in %s", raw)
			}
		}
		exact, err := Parse(Exactly("tool", want), time.Second)
		call := failedSearch()
		for _, call.Name = range []string{want, text} {
			if err != nil || exact.Match(call) != (call.Name == want) {
				t.Fatalf("%s misjudges %q: %v", Exactly("tool", want), call.Name, err)
			}
		}
	})
}
