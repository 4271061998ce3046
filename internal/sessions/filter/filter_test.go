package filter

import (
	"encoding/json"
	"strings"
	"testing"
	"time"

	"pgregory.net/rapid"

	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/session"
	"sightglass/internal/testkit/generated"
	"sightglass/internal/testkit/proptest"
)

type texts map[Scope]string

func (all texts) Any(in Scope, has func(string) bool) bool {
	for scope, text := range all {
		if in&scope != 0 && InJSON(text, has) {
			return true
		}
	}
	return false
}

func failedSearch() *Subject {
	start := time.Unix(100, 0)
	return &Subject{
		Call: &session.Call{
			Kind: session.KindCall, From: trace.Client, Method: "tools/call", Name: "search_notes",
			Status: session.Failed, Start: start, End: start.Add(2 * time.Second), Size: 2000, Retry: true,
		},
		Server: "Notes",
		Texts:  texts{Arguments: `{"q":"Caf\u00e9 C:\\dir","id":5}`, Result: `{"text":"Not \"found\""}`, Stderr: "ÉCHEC at 12:30"},
	}
}

func TestTerms(t *testing.T) {
	for text, want := range map[string]bool{
		"": true, "is:failed": true, "IS:Failed": true, "is:ok": false, "-is:ok": true, "is:ok,error": true, "is:slow is:retry": true, "is:slow is:late": false,
		"tool:SEARCH": true, "tool:=search": false, "tool:=search_notes": true, "server:notes": true, "method:list": false, "from:server": false,
		"took:>2s": false, "took:2000": true, "took:<=2s": true, "size:>1KB": true, "size:<512": false,
		"café": true, "args:CAFÉ": true, "result:café": false, `C:\dir`: true, `"not ""found"""`: true, `"""id"":5"`: true,
		`"id": 5`: true, `"id":5`: true, "id: 5,": true, "ÉCHEC: at 12:30": true, "result: found": false, `"id": 6`: false,
		`text: "Not \"found\""`: true, "id: -5": false, "id -6": false, "-6": true, `id -"6"`: true,
		"stderr:échec": true, "12:30": true, "“échec at”": true, "-absent": true, "--absent": false,
	} {
		if f, err := Parse(text, time.Second); err != nil || f.Match(failedSearch()) != want {
			t.Errorf("%s: want %v; the error is %v", text, want, err)
		}
	}
}

func TestErrorsSayHowToWriteTheTerm(t *testing.T) {
	for text, want := range map[string]string{
		"is:faild": "Did you mean failed", "tol:x": "Did you mean tool", "took:soon": "took:>2s", "took:=>1s": "took:>2s", "size:big": "size:>100KB",
		"tool:": "needs a value", `"open`: "closing quote", "from:me": "from:client", "is:,": "commas",
	} {
		if _, err := Parse(text, time.Second); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: the error is %v, want %q in it", text, err, want)
		}
	}
}

var typed = rapid.Custom(func(t *rapid.T) string {
	pieces := rapid.SampledFrom([]string{"is:", "tool:", "took:", "size:", "fa", "s", `"`, "“", "”", " ", "\t", "-", ",", "=", "*", ">", "1", "É", "İ", `\`, "\xff", ":"})
	return strings.Join(rapid.SliceOfN(pieces, 0, 7).Draw(t, "pieces"), "")
})

func TestAnyTextParsesOrIsExplainedAndItsSuggestionsParse(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		text, name := typed.Draw(t, "text"), typed.Draw(t, "name")
		if f, err := Parse(text, time.Second); err == nil {
			f.Match(failedSearch())
		} else if !f.Empty() {
			t.Fatal("a filter comes with an error")
		}
		names := func(key string) []string { return map[string][]string{"tool": {name}}[key] }
		for _, s := range Suggest(text, names) {
			if _, err := Parse(s.Term, time.Second); err != nil && !strings.HasSuffix(s.Term, ":") || !strings.Contains(s.Filter, s.Term) {
				t.Fatalf("%+v: %v", s, err)
			}
		}
	})
}

func TestExactlyPicksThatNameAlone(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		name, other, s := typed.Draw(t, "name"), typed.Draw(t, "other"), failedSearch()
		f, err := Parse(Exactly("tool", name), time.Second)
		for _, s.Name = range []string{name, other, name + "x"} {
			if err != nil || f.Match(s) != (s.Name == name) {
				t.Fatalf("%s on %q: %v", Exactly("tool", name), s.Name, err)
			}
		}
	})
}

func TestTextIsFoundInAnyCaseAndBehindEscapes(t *testing.T) {
	proptest.Check(t, func(t *rapid.T) {
		word := rapid.StringOfN(rapid.SampledFrom([]rune("aAzZ<\"\\\néÉ😀")), 0, 6, -1)
		text, want := word.Draw(t, "text"), word.Draw(t, "want")
		if containing(want)(text) != strings.Contains(strings.ToLower(text), strings.ToLower(want)) {
			t.Fatal("it differs from comparing in lower case")
		}
		if raw, _ := json.Marshal([]string{text, text + want}); !InJSON(string(raw), containing(want)) {
			t.Fatalf("it is not found in %s", raw)
		}
	})
}

func TestGeneratedTables(t *testing.T) {
	termRows, stateRows := [][]string{{"Term", "Meaning"}}, [][]string{{"State", "Meaning"}}
	for _, k := range keys {
		if _, err := Parse(k.example, time.Second); err != nil {
			t.Error(err)
		}
		termRows = append(termRows, []string{generated.Code(k.example), k.about})
	}
	for _, st := range states {
		stateRows = append(stateRows, []string{generated.Code("is:" + st.name), st.about})
	}
	generated.Page(t, "filters.md", generated.Blocks{"terms": generated.Table(termRows), "states": generated.Table(stateRows)})
}
