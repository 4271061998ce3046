package wrapped

import (
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"sightglass/internal/testkit/proptest"
)

func TestParseReadsWhatArgsWrites(t *testing.T) {
	value := rapid.OneOf(rapid.SampledFrom([]string{"", "--", "--split", "-h", "a=b"}), rapid.String())
	proptest.Check(t, func(t *rapid.T) {
		want := Options{
			Name: value.Draw(t, "name"), Client: value.Draw(t, "client"), Home: value.Draw(t, "home"),
			Exec: value.Draw(t, "exec"), Path: value.Draw(t, "path"),
			Split: rapid.Bool().Draw(t, "split"), EmptyArgs: rapid.Bool().Draw(t, "empty"),
			Cwd: value.Draw(t, "cwd"), Divert: rapid.Bool().Draw(t, "divert"),
			FromShell: append([]string(nil), rapid.SliceOf(rapid.SampledFrom([]string{"A", "a,b", "--"})).Draw(t, "names")...),
		}
		updated := Update([]string{"run", "--capture", "metadata", "--name=old", "--from-shell", "A", "--split", "--"}, want)
		if got, _, _ := Parse("sightglass", append(updated, "npx")); !reflect.DeepEqual(got, want) {
			t.Fatalf("%q read as %+v", updated, got)
		}
		got, at, ok := Parse("/bin/sightglass", append(want.Args(), "npx", "--", "--name", "other"))
		if !ok || !reflect.DeepEqual(got, want) || at != len(want.Args()) {
			t.Fatalf("%q read as %+v, command at %d", want.Args(), got, at)
		}
	})
}

func TestWhatCountsAsWrapped(t *testing.T) {
	for _, c := range []struct {
		argv []string
		want bool
	}{
		{[]string{`C:\bin\Sightglass.EXE`, "run", "--name", "a", "--", "x"}, true},
		{[]string{"sightglass", "run", "--newer", "flag", "--name=a", "--", "x"}, true},
		{[]string{"sightglass", "run", "--"}, false},
		{[]string{"sightglass", "run", "x"}, false},
		{[]string{"sightglass", "replay", "--", "x"}, false},
		{[]string{"sightglass"}, false},
		{[]string{"/sightglass/uv", "run", "--", "x"}, false},
	} {
		if o, _, ok := Parse(c.argv[0], c.argv[1:]); ok != c.want || ok && o.Name != "a" {
			t.Errorf("%q: wrapped %t, name %q", c.argv, ok, o.Name)
		}
	}
}

func TestUpdateKeepsWhatItDoesNotChange(t *testing.T) {
	const entry = "run --client=cursor --capture metadata --cwd /old --name notes --split -o x.jsonl --cwd=/older --"
	for want, o := range map[string]Options{
		entry: {Name: "notes", Client: "cursor", Cwd: "/older", Split: true},
		"run --client=cursor --capture metadata --name notes -o x.jsonl --": {Name: "notes", Client: "cursor"},
		"run --client=cursor --capture metadata --cwd /new --name notes --split -o x.jsonl --divert-stdout --from-shell A --from-shell B --": {
			Name: "notes", Client: "cursor", Cwd: "/new", Split: true, Divert: true, FromShell: []string{"A", "B"},
		},
	} {
		if got := strings.Join(Update(strings.Fields(entry), o), " "); got != want {
			t.Errorf("got  %s\nwant %s", got, want)
		}
	}
}

func TestRepairs(t *testing.T) {
	o := Options{Name: "notes", Exec: "/bin/npx", Split: true}
	if got := o.Repairs(); got != nil {
		t.Errorf("a plain entry has the repairs %q", got)
	}
	o.Cwd, o.Divert, o.FromShell = "/srv/notes", true, []string{"A", "B"}
	if got := o.Repairs(); !slices.Equal(got, []string{"--cwd /srv/notes", "--divert-stdout", "--from-shell A", "--from-shell B"}) {
		t.Errorf("got %q", got)
	}
}
