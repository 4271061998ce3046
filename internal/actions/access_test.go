package actions

import (
	"os"
	"path/filepath"
	"slices"
	"testing"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
)

func TestClientsAreThoseOnThisMachine(t *testing.T) {
	dir := t.TempDir()
	f := &configfinder.Finder{System: launch.System{OS: "linux"}, UserHome: dir, Home: home.Default(dir), Proxy: filepath.Join(dir, "proxy")}
	must := func(err error) {
		t.Helper()
		if err != nil {
			t.Fatal(err)
		}
	}
	if got := ListAccess(f); got == nil || len(got) > 0 {
		t.Errorf("an empty home has %#v", got)
	}
	must(os.WriteFile(f.Proxy, nil, 0o700))
	must(os.Mkdir(filepath.Join(dir, ".claude"), 0o700))
	must(os.Mkdir(filepath.Join(dir, ".cursor"), 0o700))
	for _, added := range []bool{true, false} {
		edit, err := PlanAccess(f, "cursor", added)
		must(err)
		must(f.Apply(edit))
		if got, want := ListAccess(f), []Access{{"claude-code", "Claude Code", false}, {"cursor", "Cursor", added}}; !slices.Equal(got, want) {
			t.Errorf("got %v, want %v", got, want)
		}
		if edit, err := PlanAccess(f, "cursor", added); edit != nil || err != nil {
			t.Errorf("a second plan gave %v, %v", edit, err)
		}
	}
}
