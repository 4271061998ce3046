package known

import (
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestEachEntryIsTheBestMatchForItsTexts(t *testing.T) {
	for _, e := range Catalogue() {
		if e.ID == "" || e.Title == "" || e.Seen == "" || e.Says == "" || e.Fix == "" || e.Miss == "" || e.Unsure && len(e.Try) == 0 {
			t.Errorf("%q is not complete", e.Title)
		}
		for i, pattern := range e.patterns() {
			if !slices.ContainsFunc(e.Texts, func(text string) bool { return pattern.find(text, strings.ToLower(text)) != nil }) {
				t.Errorf("%q has no text for %s", e.Title, e.Match[i])
			}
		}
		if _, found := e.last(e.Miss, strings.ToLower(e.Miss)); found {
			t.Errorf("%q matches its near miss", e.Title)
		}
		for _, text := range e.Texts {
			m, sure := Explain(text)
			switch {
			case e.Unsure:
				if !slices.ContainsFunc(All(text), func(m Match) bool { return m.Entry == e }) {
					t.Errorf("%q does not match %q", e.Title, text)
				}
			case !sure:
				t.Errorf("%q is not sure of %q", e.Title, text)
			case m.Entry != e:
				t.Errorf("%q is taken for %q, and not %q", text, m.Title, e.Title)
			case groupName.Get().MatchString(m.Message + m.Fix):
				t.Errorf("%q leaves a group out of: %s %s", text, m.Message, m.Fix)
			}
		}
	}
}

func TestOnlyTheErrorThatEndedTheServerIsItsCause(t *testing.T) {
	for output, want := range map[string]string{
		"Warning: LOG_LEVEL is not set\nthe flux is too low":                                               "",
		"REDIS_URL is not set, falling back to memory\nthe flux is too low":                                "",
		"Error: connect ECONNREFUSED 127.0.0.1:6379\nNotes server running on stdio":                        "",
		"Error: connect ECONNREFUSED 127.0.0.1:6379\nRangeError: the flux is too low":                      "",
		"/home/sam/.bashrc: line 9: direnv: command not found\nError: the licence has run out":             "",
		"/home/sam/a.js:3\nif (x) throw new Error('NOTES_KEY is required'); y.z\n    ^\nTypeError: z":      "",
		"/home/sam/a.js:1\nlet let = ;\n    ^^^\n\nSyntaxError: let is disallowed":                         "",
		"SENTRY_DSN is not set, crash reports are off\nThere is nothing to serve":                          "",
		"  File \"a.py\", line 1, in <module>\nKeyError: 'DATABASE'":                                       "",
		"Error: NOTES_KEY not set\nUsage:\n  notes stdio [flags]":                                          "missing-variable",
		"Error: the flux is too low\nUsage:\n  notes stdio [flags]":                                        "",
		"  | ExceptionGroup: errors (1 sub-exception)\n    | ModuleNotFoundError: No module named 'httpx'": "python-environment",
		"Error: ERR_BAD_THING": "",
		"Error: NOTES_KEY is required\nFatal: the server failed to start":                                                             "missing-variable",
		"NOTES_KEY is not set\nError: listen EADDRINUSE: address already in use :::3000":                                              "port-in-use",
		"\x1b[31mError: NOTES_KEY is required\x1b[0m\r\n":                                                                             "missing-variable",
		"Error: NOTES_KEY is not set\n\nDuring handling of the above exception, another exception occurred:\n\nRuntimeError: no luck": "missing-variable",
	} {
		got := ""
		if m, sure := Explain(output); sure {
			got = m.ID
		}
		if got != want {
			t.Errorf("%q is explained as %q, want %q", output, got, want)
		}
	}
}

func TestWhatAToolReturnsIsNotTakenForTheServersOwnError(t *testing.T) {
	if m, sure := ExplainAnswer("ModuleNotFoundError: No module named 'pandas'"); sure {
		t.Errorf("it is explained as %s", m.ID)
	}
	if m, _ := ExplainAnswer("keyValidator._parse is not a function"); m.Entry == nil || m.ID != "sdk-version" {
		t.Errorf("got %v", m)
	}
}

func TestTelling(t *testing.T) {
	for want, output := range map[string]string{
		"RangeError: too low":    "/a.js:1\nthrow new RangeError('too low')\n^\n\nRangeError: too low\n    at a (/a.js:1:1) {\n  code: 'X'\n}\n\nNode.js v20.1.0",
		"ValueError: too low":    "Traceback (most recent call last):\n  File \"a.py\", line 1, in <module>\n    raise ValueError(x)\nValueError: too low\nbye",
		"panic: too low":         "starting\npanic: too low\n\ngoroutine 1 [running]:\nmain.main()\n\t/a.go:3 +0x1\nexit status 2",
		"npm error it is broken": "npm error code EX\nnpm error it is broken\nnpm error more\nnpm error A complete log of this run can be found in: x",
		"[12:00] ERROR too low":  "[12:00] INFO up\n[12:00] ERROR too low\n[12:00] ERROR Server failed to start\n[12:00] INFO cleaning up",
		"the flux is too low":    "loading\nthe flux is too low\nWarning: an error may follow\n",
		"":                       "\n  \n",
	} {
		if got := Telling(strings.Split(output, "\n")); got != want {
			t.Errorf("got %q, want %q", got, want)
		}
	}
}

// A server's ordinary log, before its error, changes nothing.
func TestALogBeforeTheErrorChangesNothing(t *testing.T) {
	noise := []string{"", "INFO loading 3 tools", "Warning: CACHE_DIR is not set", "npm warn deprecated a@1", "Installed 31 packages in 48ms"}
	proptest.Check(t, func(t *rapid.T) {
		e := rapid.SampledFrom(Catalogue()).Filter(func(e *Entry) bool { return !e.Unsure }).Draw(t, "entry")
		lines := append(rapid.SliceOfN(rapid.SampledFrom(noise), 0, 6).Draw(t, "log"), rapid.SampledFrom(e.Texts).Draw(t, "text"))
		output := strings.Join(lines, "\n")
		if rapid.Bool().Draw(t, "CRLF") {
			output = strings.ReplaceAll(output, "\n", "\r\n")
		}
		if m, _ := Explain(output); m.Entry != e {
			t.Fatalf("%q is not explained as %q", output, e.Title)
		}
	})
}

func FuzzExplain(f *testing.F) {
	for _, e := range Catalogue() {
		f.Add(e.Texts[0])
	}
	f.Fuzz(func(t *testing.T, output string) {
		for _, e := range Catalogue() {
			for _, p := range e.patterns() {
				if isASCII := len(output) == len([]rune(output)); isASCII && p.expression.Get().MatchString(output) != (p.find(output, strings.ToLower(output)) != nil) {
					t.Fatalf("the keywords of %s hide its match in %q", p.expression.Get(), output)
				}
			}
		}
		if m, sure := Explain(output); sure && (m.Message == "" || m.Found == "") {
			t.Fatalf("%q gives an empty match", output)
		}
		if line := Telling(strings.Split(output, "\n")); !strings.Contains(output, line) {
			t.Fatalf("%q is not in the output", line)
		}
	})
}
