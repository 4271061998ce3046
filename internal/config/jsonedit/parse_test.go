package jsonedit

import (
	"errors"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func parse(t rapid.TB, text string) Node {
	t.Helper()
	root, err := Parse([]byte(text))
	if err != nil {
		t.Fatalf("%q: %v", text, err)
	}
	return root
}

func TestSyntaxErrors(t *testing.T) {
	for text, want := range map[string]string{
		"{\n  \"a\": 1\n  \"b\": 2\n}": "line 3, column 3: a comma is missing",
		"{\r\n\"é\": hunter2}":         "line 2, column 6: this text needs double quotes",
		BOM + `{"a": 'hunter2'}`:       "line 1, column 7: ' is not JSON's quote",
		`{“a”: 1}`:                     "line 1, column 2: “ is not JSON's quote",
		"{\n\u00a0\"a\": 1}":           "line 2, column 1: this is a no-break space",
		`{"a": "C:\Users\hunter2"}`:    `line 1, column 7: this string lacks its closing quote, or has a single \`,
		`{"a": ["hunter2"`:             "the file ends too early",
		"{} /* open":                   "the file ends too early",
		"{}\n}":                        "line 2, column 1",
		"{\x00}\x00":                   "UTF-16",
		strings.Repeat("[", 1_000_000): "nested more than",
	} {
		_, err := Parse([]byte(text))
		if err == nil || !strings.Contains(err.Error(), want) || strings.Contains(err.Error(), "hunter2") {
			t.Errorf("%.40q: got %v, want %s", text, err, want)
		}
	}
}

func TestBlankTextHasNoRoot(t *testing.T) {
	for _, text := range []string{"", BOM, "\r\n", "// a", "/* a */\n"} {
		if root := parse(t, text); root.Exists() || root.Get("a").String() != "" || root.Members() != nil {
			t.Errorf("%q has a root", text)
		}
	}
}

func TestLastOfTwoMembersCounts(t *testing.T) {
	root := parse(t, `{"a": 1, "b": {"c": ["\u0078", 2]}, "\u0061": 3} // end`)
	if root.Get("a").Raw() != "3" || len(root.Members()) != 2 || root.Members()[0].Value.Raw() != "3" || len(root.AllMembers()) != 3 {
		t.Errorf("a is %s, of %d members", root.Get("a").Raw(), len(root.Members()))
	}
	if got := root.Get("b", "c").Strings(); !slices.Equal(got, []string{"x", "2"}) {
		t.Errorf("got %q", got)
	}
}

func TestAnyTextParsesOrNamesALine(t *testing.T) {
	pieces := rapid.SampledFrom([]string{"{", "}", "[", "]", ",", ":", `"`, `"a"`, `\`, "/", "*", "//", "\n", "\r", "1", "x", "\xff", BOM, " "})
	proptest.Check(t, func(t *rapid.T) {
		text := strings.Join(rapid.SliceOfN(pieces, 0, 10).Draw(t, "pieces"), "")
		root, err := Parse([]byte(text))
		fault, _ := errors.AsType[*SyntaxError](err)
		if err == nil {
			fault = Strict([]byte(text))
		}
		if fault != nil && (fault.Line < 1 || fault.Line > 1+strings.Count(text, "\n")) || !strings.Contains(text, root.Raw()) {
			t.Fatalf("%q: root %q, fault %v", text, root.Raw(), fault)
		}
	})
}
