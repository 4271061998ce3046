package tomledit_test

import (
	"strings"
	"testing"

	"sightglass/internal/config/document"
	"sightglass/internal/config/tomledit"
	. "sightglass/internal/testkit/edittest"
)

func TestEdits(t *testing.T) {
	Run(t, tomledit.Parse, []Case{
		{
			Name: "a value keeps its alignment and comment", Edit: Set("s/command", `"C:\\é\u007f"`),
			Before: "[s]\ncommand   = 'npx' # mine\nn = 2_0", After: "[s]\ncommand   = \"C:\\\\é\\u007F\" # mine\nn = 2_0",
		},
		{
			Name: "a literal moves with its quotes", Edit: Copy("s/command", "s/args"),
			Before: "[s]\ncommand = 'C:\\npx'\nargs = [\n  \"-y\", # why\n]\n", After: "[s]\ncommand = 'C:\\npx'\nargs = [\n  'C:\\npx',\n  \"-y\", # why\n]\n",
		},
		{
			Name: "a comment stays beside the last item", Edit: Insert("a", 1, `["y", "z"]`),
			Before: "a = [\n  'x' # why\n]", After: "a = [\n  'x', # why\n  \"y\",\n  \"z\"\n]",
		},
		{
			Name: "comments outlive the items round them", Edit: Remove("a", 0, 2),
			Before: "a = [\n  1,\n  # keep\n  2,\n  3,\n]", After: "a = [\n  # keep\n  3,\n]",
		},
		{
			Name: "beside a dotted key", Edit: Add("m/s/args", "command", `["x"]`),
			Before: "[m]\n  's'.command = 'a' # c\n  t.command = 'b'", After: "[m]\n  's'.command = 'a' # c\n  's'.args = [\"x\"]\n  t.command = 'b'",
		},
		{
			Name: "in an inline table", Edit: Add("s/args", "command", `["x"]`),
			Before: "s = { command = 'a', on = true }", After: `s = { command = 'a', args = ["x"], on = true }`,
		},
		{
			Name: "in a sub-table placed apart", Edit: Set("m/s/env/B", `"2"`),
			Before: "[m.s]\nc = 1\n[other]\n[m.s.env]\nA = '1'\n", After: "[m.s]\nc = 1\n[other]\n[m.s.env]\nA = '1'\nB = \"2\"\n",
		},
		{
			Name: "a missing map is made", Edit: Set("m/s/env/A", `"1"`),
			Before: "[m.s]\nc = 1\n", After: "[m.s]\nc = 1\nenv = { A = \"1\" }\n",
		},
		{
			Name: "a new table follows its siblings", Edit: Set("m/my db", `{"env": {"A": "1"}, "c": "x"}`),
			Before: "[m.s]\nc = 1\n# on = false\n\n[other]\n",
			After:  "[m.s]\nc = 1\n# on = false\n\n[m.\"my db\"]\nc = \"x\"\n\n[m.\"my db\".env]\nA = \"1\"\n\n[other]\n",
		},
		{Name: "the first table", Edit: Set("m/s/c", "1"), Before: "model = 'x'\n", After: "model = 'x'\n\n[m.s]\nc = 1\n"},
		{Name: "an empty file", Edit: Set("m/s/c", "1"), After: "[m.s]\nc = 1\n"},
		{
			Name: "a table is set member by member", Edit: Set("s", `{"a": "x", "c": 3}`),
			Before: "[s] # mine\na = 'x' # kept\nb = 2\n", After: "[s] # mine\na = 'x' # kept\nc = 3\n",
		},
		{
			Name: "a table goes with its sub-tables", Edit: Delete("m/s"),
			Before: "[m.t]\n\n[m.s]\nc = 1\n\n[other]\n\n[m.s.env]\nA = '1'\n", After: "[m.t]\n\n[other]\n",
		},
		{Name: "the last table leaves its parent", Edit: Delete("m/s"), Before: "[m.s]\nc = 1\n", After: "[m]\n"},
		{
			Name: "inside an array of tables", Edit: Set("p/0/b", "2"),
			Before: "[[p]]\na = 1\n[[p]]\na = 3\n", After: "[[p]]\na = 1\nb = 2\n[[p]]\na = 3\n",
		},
		{Name: "into an array of tables", Edit: Insert("p", 0, "[{}]"), Before: "[[p]]\n", Refusal: "array of tables"},
		{Name: "a scalar for a table", Edit: Set("s", "1"), Before: "[s]\n", Refusal: "written as tables"},
		{Name: "null", Edit: Set("a", "[null]"), Before: "a = 1", Refusal: "no way to write null"},
		{Name: "past the end", Edit: Remove("a", 0, 2), Before: "a = [1]", Refusal: "does not have the expected type"},
		{Name: "a number that TOML cannot hold", Edit: Set("a", "99999999999999999999"), Before: "a = 1", Refusal: "cannot be edited"},
	})
}

func TestReading(t *testing.T) {
	d, err := tomledit.Parse([]byte("text = '''\n[m.decoy]\n'''\n[m.s]\nat = 1979-05-27 07:32:00Z\n[other]\n[m.s.env]\nN = 9_007_199_254_740_993\n"))
	if err != nil {
		t.Fatal(err)
	}
	if got, want := document.JSONText(d.Root().Get("m")), `{"s": {"at": 1979-05-27 07:32:00Z, "env": {"N": 9_007_199_254_740_993}}}`; got != want {
		t.Errorf("got %s, want %s", got, want)
	}
	if text, line := d.Source(At("m/s")); line != 4 || text != "[m.s]\nat = 1979-05-27 07:32:00Z\n[m.s.env]\nN = 9_007_199_254_740_993" {
		t.Errorf("the source is %q on line %d", text, line)
	}
}

func TestFaults(t *testing.T) {
	Faults(t, tomledit.Parse, map[string]string{
		"a = 1\n'é' = hunter2":                  "line 2, column 7: a value is missing here, or is text that needs quotes",
		"\xef\xbb\xbfa = \"hunter2\nb = 1":      "line 1, column 13: this string lacks its closing quote",
		`a = "C:\hunter2"`:                      `line 1, column 8: this string has a single \`,
		"a = “hunter2”":                         "line 1, column 5: a curly quote",
		"a = 1hunter2":                          "line 1, column 6: ",
		"hunter2 = 1\r\nhunter2 = 2":            "line 2, column 1: this key or table is already defined",
		"[hunter2]\n[hunter2]":                  "line 2, column 2: this key or table is already defined",
		"a = [1 2]":                             "line 1, column 8: expected ',' or ']'",
		"\xff\xfea\x00":                         "line 1, column 1: the file is saved as UTF-16",
		"a = " + nest("[", "]"):                 "line 1, column 1005: nested more than 1000 levels",
		"[" + strings.Repeat("a.", 2000) + "a]": "line 1, column 2002: nested more than 1000 levels",
	})
}

func nest(open, closer string) string {
	return strings.Repeat(open, 2000) + strings.Repeat(closer, 2000)
}
