package configfinder

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/config/jsonedit"
	"sightglass/internal/testkit/proptest"
)

// A typist writes JSON in the layouts that people and programs do.
type typist struct {
	*rapid.T
	strict bool
}

func (w typist) pick(options ...string) string { return rapid.SampledFrom(options).Draw(w.T, "pick") }

func (w typist) gap() string {
	if w.strict {
		return w.pick("", " ", "\n  ", "\r\n\t")
	}
	return w.pick("", " ", "\n  ", "\r\n\t", " // a, \"b\" ]\n", "/* caf\xe9 } */", "\r\n/*\n*/ ")
}

func (w typist) list(open string, items []string, end string) string {
	for i := range items {
		items[i] = w.gap() + items[i] + w.gap()
	}
	text := strings.Join(items, ",")
	if len(items) > 0 && !w.strict {
		text += w.pick("", ",")
	}
	return open + text + w.gap() + end
}

func (w typist) member(name, value string) string { return name + w.gap() + ":" + w.gap() + value }

func (w typist) word() string {
	if rapid.Bool().Draw(w.T, "arbitrary") {
		return jsonedit.Quote("w" + rapid.StringN(0, 6, -1).Draw(w.T, "word"))
	}
	return w.pick(`"--"`, `"run"`, `"--name"`, `"-x"`, `"npx -y a"`, `"\u006epx"`, `"C:\\a b\\c.exe"`, `"${HOME}\/x"`, `"<&>"`, "\"caf\xe9\"")
}

func (w typist) entry() string {
	members := []string{w.member(`"command"`, w.word())}
	if n := rapid.IntRange(-1, 3).Draw(w.T, "args"); n >= 0 {
		args := make([]string, n)
		for i := range args {
			args[i] = w.pick(w.word(), w.word(), `""`, "8080")
		}
		members = append(members, w.member(`"args"`, w.list("[", args, "]")))
	}
	for _, extra := range []string{`"env":{"command":"x"}`, `"big": 12345678901234567890`} {
		if rapid.Bool().Draw(w.T, "extra") {
			members = append(members, extra)
		}
	}
	return w.list("{", rapid.Permutation(members).Draw(w.T, "order"), "}")
}

func (w typist) config() string {
	entries := make([]string, rapid.IntRange(1, 3).Draw(w.T, "servers"))
	for i := range entries {
		entries[i] = w.member(w.word(), w.entry())
	}
	return w.pick("", jsonedit.BOM) + w.gap() + w.list("{", []string{w.member(`"mcpServers"`, w.list("{", entries, "}"))}, "}") + w.gap()
}

func TestAnyConfigWrapsAndUnwraps(t *testing.T) {
	f := newFixture(t)
	proptest.Check(t, func(t *rapid.T) {
		w := typist{t, rapid.Bool().Draw(t, "strict")}
		original := &File{Client: rapid.SampledFrom([]*Client{&claudeDesktop, &claudeCode, &cursor, &windsurf, &gemini, &cline, &continueDev}).Draw(t, "client"), Path: "config.json"}
		if original.parse([]byte(w.config())); original.Err != nil {
			t.Fatalf("%v in %q", original.Err, original.text)
		}
		edits, err := f.Wrap(original.Servers...)
		if err != nil {
			t.Fatal(err)
		}
		wrapped := edits[0].result()
		if w.strict && jsonedit.Strict(wrapped.text) != nil {
			t.Fatalf("no longer plain JSON: %q", wrapped.text)
		}
		for i, s := range wrapped.Servers {
			if was := original.Servers[i]; !s.Wrapped || s.options.Name != was.Name || !slices.Equal(s.argv, was.argv) || s.split() != was.split() {
				t.Fatalf("%q became %q", was.text, s.text)
			}
		}
		if diff := edits[0].Diff(); !strings.Contains(diff, `"--client"`) {
			t.Fatalf("the diff lacks the change: %s", diff)
		}
		if again, err := f.Wrap(wrapped.Servers...); err != nil || len(again) > 0 {
			t.Fatalf("a second wrap plans %d edits, error %v", len(again), err)
		}
		if edits, err = f.Unwrap(wrapped.Servers...); err != nil {
			t.Fatal(err)
		}
		if got := string(edits[0].after); got != string(original.text) {
			t.Fatalf("got back\n%q\nwant\n%q", got, original.text)
		}
	})
}
