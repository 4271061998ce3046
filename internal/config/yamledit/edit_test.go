package yamledit_test

import (
	"fmt"
	"strings"
	"testing"

	"sightglass/internal/config/document"
	"sightglass/internal/config/yamledit"
	. "sightglass/internal/testkit/edittest"
)

func TestEdits(t *testing.T) {
	Run(t, yamledit.Parse, []Case{
		{Name: "after accents", Edit: Set("b", `"z"`), Before: "{é日😀: très, b: y}  # c", After: "{é日😀: très, b: z}  # c"},
		{
			Name: "an indentless list", Edit: Insert("s/args", 0, `["run", "--", "no", "1", "a b", "e5"]`),
			Before: "s:\n  args:\n  - x # c\n  n: 123456789012345678901234567890",
			After:  "s:\n  args:\n  - run\n  - --\n  - \"no\"\n  - \"1\"\n  - \"a b\"\n  - \"e5\"\n  - x # c\n  n: 123456789012345678901234567890",
		},
		{
			Name: "a new list is indented like the others", Edit: Add("s/0/args", "cmd", `["x"]`),
			Before: "s:\n- cmd: a # c\n  on: true\n", After: "s:\n- cmd: a # c\n  args:\n  - x\n  on: true\n",
		},
		{
			Name: "a new entry", Edit: Insert("s", 1, `[{"name": "b", "env": {"A": "1"}}]`),
			Before: "s:\n  - name: a\n\n# next\nz: 1\n", After: "s:\n  - name: a\n  - name: b\n    env:\n      A: \"1\"\n\n# next\nz: 1\n",
		},
		{
			Name: "comments between items stay", Edit: Remove("a", 0, 2),
			Before: "a:\n  - x\n  # keep\n  - y\n  - z\n", After: "a:\n  # keep\n  - z\n",
		},
		{Name: "an emptied list stays a list", Edit: Remove("a", 0, 1), Before: "a: # c\n- x\nb: 1\n", After: "a: [] # c\nb: 1\n"},
		{Name: "the first entry of a list", Edit: Insert("s", 0, `[{"name": "a"}]`), Before: "s: []\n", After: "s:\n  - name: a\n"},
		{Name: "the first entry of a map", Edit: Set("s/a/cmd", `"x"`), Before: "s: {}\n", After: "s:\n  a:\n    cmd: x\n"},
		{Name: "the key beside a dash", Edit: Delete("0/a"), Before: "- a: 1\n  b: 2\n", After: "- b: 2\n"},
		{Name: "a null becomes a map", Edit: Set("env/A", `"x"`), Before: "env: # c\nb: 1\n", After: "env: # c\n  A: x\nb: 1\n"},
		{Name: "only comments", Edit: Set("s/a", "1"), Before: "# c\n", After: "# c\ns:\n  a: 1\n"},
		{Name: "only markers", Edit: Set("a", "1"), Before: "---\n...\n", After: "---\na: 1\n...\n"},
		{Name: "after kept blank lines", Edit: Set("b", "1"), Before: "a: |+\n  x\n\n", After: "a: |+\n  x\n\nb: 1\n"},
		{Name: "a block scalar ends the file", Edit: Set("b", "1"), Before: "a: |\n  x", After: "b: 1\na: |\n  x"},
		{Name: "a block scalar moves into brackets", Edit: Copy("c", "a"), Before: "c: >-\n  npx\na: [x]\n", After: "c: >-\n  npx\na: [!!str # was \">-\\n  npx\"\n  \"npx\", x]\n"},
		{Name: "a plain scalar moves into brackets", Edit: Copy("c", "a"), Before: "c: ${X}/a,b\na: [x]\n", After: "c: ${X}/a,b\na: [!!str \"${X}/a,b\", x]\n"},
		{Name: "after a bare tag", Edit: Delete("b"), Before: "a: !\nb: 1\n", After: "a: !\n"},
		{Name: "an empty value before a tagged key", Edit: Set("a", "1"), Before: "a:\n! b: 2\n", After: "a: 1\n! b: 2\n"},
		{Name: "an unused anchor", Edit: Set("a", `"z"`), Before: "a: &one x\n", After: "a: &one z\n"},
		{Name: "beside a shared value", Edit: Set("a/c", `"z"`), Before: "a: {c: x, env: &e {A: 1}}\nb: *e\n", After: "a: {c: z, env: &e {A: 1}}\nb: *e\n"},
		{Name: "beside a merge key", Edit: Set("b/c", `"z"`), Before: "a: &e {c: 1}\nb:\n  <<: *e\n  c: x\n", After: "a: &e {c: 1}\nb:\n  <<: *e\n  c: z\n"},
		{Name: "an alias goes", Edit: Delete("b"), Before: "a: &e 1\nb: *e\n", After: "a: &e 1\n"},
	})
}

func TestSharedValuesAreRefused(t *testing.T) {
	const text = "base: &base\n  cmd: x\n  args: [a]\nmerged:\n  <<: *base\nsame: *base\nfirst:\n  cmd: &cmd y\n  args: &args [b]\nsecond:\n  cmd: *cmd\n  args: *args\n"
	Run(t, yamledit.Parse, []Case{
		{Name: "inside an anchor", Before: text, Edit: Set("base/cmd", `"z"`), Refusal: `"cmd" is shared through the YAML anchor &base`},
		{Name: "adding to an anchor", Before: text, Edit: Add("base/env", "", `{}`), Refusal: "&base"},
		{Name: "through a merge key", Before: text, Edit: Insert("merged/args", 0, `["z"]`), Refusal: "&base"},
		{Name: "deleting through a merge key", Before: text, Edit: Delete("merged/cmd"), Refusal: "&base"},
		{Name: "through an alias", Before: text, Edit: Set("same/cmd", `"z"`), Refusal: "&base"},
		{Name: "an anchored scalar", Before: text, Edit: Set("first/cmd", `"z"`), Refusal: "&cmd"},
		{Name: "an aliased list", Before: text, Edit: Remove("second/args", 0, 1), Refusal: `"args" is shared through the YAML anchor &args`},
		{Name: "deleting an anchor", Before: text, Edit: Delete("first"), Refusal: "&cmd"},
		{Name: "uncovering a merged value", Before: "a: &e {c: 1}\nb: {<<: *e, c: 2}\n", Edit: Delete("b/c"), Refusal: "without changing something else"},
	})
}

func open(t *testing.T) func([]byte, error) document.Document {
	return func(text []byte, err error) document.Document {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
		d, err := yamledit.Parse(text)
		if err != nil {
			t.Fatal(err)
		}
		return d
	}
}

// thereAndBack moves a value into a list and back, as wrapping and unwrapping do a command.
func thereAndBack(t *testing.T, from, list string) Edit {
	return func(d document.Document) ([]byte, error) {
		d = open(t)(Copy(from, list)(d))
		d = open(t)(Set(from, `"/bin/proxy"`)(d))
		moved := d.Root().Get(At(list + "/0")...)
		d = open(t)(Remove(list, 0, 1)(d))
		return d.Set(At(from), moved)
	}
}

func TestAScalarComesBackFromAListAsItWasWritten(t *testing.T) {
	var cases []Case
	add := func(command, args string) {
		text := "s:\n  cmd: " + command + "\n  args:" + args + "\n"
		cases = append(cases, Case{Name: command + args, Before: text, After: text, Edit: thereAndBack(t, "s/cmd", "s/args")})
	}
	for _, command := range []string{"npx # c", "'it''s'", `"\x41"`, "${{ secrets.BIN }}/x", `"${X}"`, `C:\a b\x.exe`, "a,b", "two\n    lines", "!!str 1"} {
		add(command, " [x]")
		add(command, " []")
		add(command, "\n      - x")
	}
	add(">-\n    npx", " []")
	add(">- # c\n    npx", "\n      - x")
	Run(t, yamledit.Parse, cases)
}

func TestANullComesBackAsItWasWritten(t *testing.T) {
	var cases []Case
	for _, text := range []string{"a:", "a: \nb: 1\n", "a:  # c\n", "a: null\n", "a:   ~ # c\n", "{a: null}"} {
		cases = append(cases, Case{Name: text, Before: text, After: text, Edit: func(d document.Document) ([]byte, error) {
			return open(t)(Set("a", `["x"]`)(d)).Set(At("a"), d.Root().Get("a"))
		}})
	}
	Run(t, yamledit.Parse, cases)
}

func TestReading(t *testing.T) {
	d := open(t)([]byte("a: &a {x: one, y: one}\nb: &b {y: two, z: two}\nc:\n  <<: [*a, *b]\n  x: own\nd: [yes, True, ~, 039123, '1', k: v]\n---\n"), nil)
	want := Value(`{"x": "own", "y": "one", "z": "two"}`)
	if got := d.Root().Get("c"); !got.Equal(want) {
		t.Errorf("the merged map is %+v", got)
	}
	want = Value(`["yes", true, null, 0, "1", {"k": "v"}]`)
	want.Items[3].Text = "039123"
	if got := d.Root().Get("d"); !got.Equal(want) {
		t.Errorf("the list is %+v", got)
	}
	if text, line := d.Source(At("c/z")); text != "two" || line != 2 {
		t.Errorf("the source of a merged value is %q on line %d", text, line)
	}
}

func TestFaults(t *testing.T) {
	bomb := "l0: &l0 [x, x]\n"
	for i := range 40 {
		bomb += fmt.Sprintf("l%d: &l%[1]d [*l%d, *l%[2]d]\n", i+1, i)
	}
	Faults(t, yamledit.Parse, map[string]string{
		"a: 1\né: *hunter2\n":          "line 2, column 4: this alias has no anchor",
		"a: 1\nb: \"hunter2\nc: 2\n":   "line 2, column 4: this string lacks its closing quote",
		"a: \"C:\\hunter2\"":           `line 1, column 7: this string has a single \`,
		"a:\n\t- hunter2\n":            "line 2, column 1: this cannot start a value",
		"a:\n  - @hunter2\n":           "line 2, column 5: this cannot start a value",
		"é: hunter2: x\n":              "line 1, column 11: this line is indented wrongly",
		"a:\n    b: 1\n  hunter2: 2\n": "line 3, column 3: this line is indented wrongly",
		"a: 1\nhunter2\nb: 2\n":        "line 2, column 1: a colon and a space are missing",
		"hunter2: 1\r\nhunter2: 2\r\n": "line 2, column 1: this key is already defined",
		"a: 1\n# caf\xe9 au lait\n":    "line 2, column 7: this is not UTF-8",
		"a: 1\n---\nb: hunter2\n":      "line 2, column 1: a second document",
		"a: &hunter2 [*hunter2]":       "line 1, column 14: this alias is inside the value",
		"<<: hunter2":                  "line 1, column 5: only maps can be merged",
		"\xff\xfea\x00":                "line 1, column 1: the file is saved as UTF-16",
		bomb:                           "line 17, column 6: the file holds more than",
		strings.Repeat("[", 1500) + strings.Repeat("]", 1500): "line 1, column 500: nested more than 1000 levels",
	})
}
