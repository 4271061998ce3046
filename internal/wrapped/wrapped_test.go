package wrapped

import (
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
		}
		got, at, ok := Parse("/bin/sightglass", append(want.Args(), "npx", "--", "--name", "other"))
		if !ok || got != want || at != len(want.Args()) {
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
