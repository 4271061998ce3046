package snapshot

import (
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func fixture(t *testing.T) (string, *File) {
	t.Helper()
	text, _ := os.ReadFile("testdata/v1.yaml")
	f, err := Parse(text)
	if err != nil {
		t.Fatal(err)
	}
	return string(text), f
}

func TestVersion1IsReadWholeAndWrittenTheSame(t *testing.T) {
	text, f := fixture(t)
	if got := string(f.Bytes()); got != text {
		t.Errorf("got\n%s", got)
	}
	trace := string(traceOf(f))
	for _, want := range []string{`\"savedAt\": 1010101000}"`, `{"savedAt":1010101000}`, `"uri":"notes://00000000-0000-4000-8000-000000000001"`, `at 2001-01-01T01:01:01Z`} {
		if !strings.Contains(trace, want) {
			t.Errorf("no %s in\n%s", want, trace)
		}
	}
}

func TestVersion2IsReadWholeAndWrittenTheSame(t *testing.T) {
	text, _ := os.ReadFile("testdata/v2.yaml")
	f, err := Parse(text)
	if err != nil || string(f.Bytes()) != string(text) {
		t.Fatalf("got %+v, %v", f, err)
	}
	trace := string(traceOf(f))
	for _, want := range []string{`"checkIn":"2027-06-01T14:00:00Z"`, `"expires":"2001-01-01T02:01:01Z"`, `"savedAt":1010101000000`, `"/tmp/job-x0x0x0"`} {
		if !strings.Contains(trace, want) {
			t.Errorf("no %s in\n%s", want, trace)
		}
	}
}

func TestAFaultIsNamed(t *testing.T) {
	const head = "sightglass: snapshot\nversion: 1\n"
	for text, want := range map[string]string{
		"":                                    "not a snapshot",
		"rules: []":                           "not a snapshot",
		"sightglass: snapshot\nversion: 3":    "upgrade Sightglass",
		"sightglass: snapshot":                "lacks its format's version",
		head + "cals: []":                     `line 3: there is no key "cals". Did you mean`,
		head + "calls:\n  - arguments: {}":    "line 4: a call needs exactly one",
		head + "calls: {}":                    "line 3: expected a list",
		head + "<<<<<<< HEAD\n":               "merge conflict",
		head + "---\n" + head:                 "a second document",
		head + "calls: []\nCalls: []":         "given twice",
		head + "calls:\n- method: tools/call": "`tool: NAME`",
	} {
		if _, err := Parse([]byte(text)); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: %v", text, err)
		}
	}
}

func TestAnUpdateKeepsCommentsAndLineEndings(t *testing.T) {
	text, was := fixture(t)
	path := filepath.Join(t.TempDir(), "a.yaml")
	proptest.Check(t, func(t *rapid.T) {
		ending := rapid.SampledFrom([]string{"\n", "\r\n"}).Draw(t, "ending")
		typed := "# Top\n" + strings.ReplaceAll(text, "\n  - ", "\n\n  # Note\n  - ")
		if rapid.Bool().Draw(t, "flush lists") {
			head, calls, _ := strings.Cut(typed, "\ncalls:")
			typed = head + "\ncalls:" + strings.TrimSuffix(strings.ReplaceAll(calls, "\n  ", "\n"), "\n")
		}
		is := *was
		is.Calls = slices.Clone(was.Calls)
		for i := range is.Calls {
			outcome := rapid.SampledFrom([]string{"", `{}`, `{"a":["x\n\n# y\n- z\n"]}`, `{"a":"x\n\n"}`, `[1]`}).Draw(t, "outcome")
			if c := &is.Calls[i]; outcome != "" && rapid.Bool().Draw(t, "fails") {
				c.Asks, c.Result, c.Error = nil, "", outcome
			} else if outcome != "" {
				c.Result, c.Error = outcome, ""
			}
		}
		is.Resources = rapid.SampledFrom([][]string{{}, {`{"uri":"a"}`}}).Draw(t, "resources")
		if err := os.WriteFile(path, []byte(strings.ReplaceAll(typed, "\n", ending)), 0o600); err != nil {
			t.Fatal(err)
		} else if err := is.Update(path, was); err != nil {
			t.Fatal(err)
		}
		after, _ := os.ReadFile(path)
		got, err := Parse(after)
		if err != nil || string(got.Bytes()) != string(is.Bytes()) || strings.Count(string(after), "# Note"+ending) != strings.Count(typed, "# Note") ||
			strings.Count(string(after), "\n") != strings.Count(string(after), ending) {
			t.Fatalf("%v\n%s", err, after)
		}
	})
}
