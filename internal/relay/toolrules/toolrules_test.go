package toolrules

import (
	"fmt"
	"os"
	"slices"
	"strings"
	"sync"
	"testing"

	"sightglass/internal/base/home"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func TestVersionOneIsWrittenAndRead(t *testing.T) {
	dir := home.Default(t.TempDir())
	want := []Rule{{Server: "notes", Tool: "delete_note"}, {Client: "cursor", Server: "notes", Tool: "export", Hide: true}}
	extra := Rule{Server: "notes", Tool: "export"}
	for _, r := range []Rule{want[0], extra, want[1], want[0]} {
		must(t, Set(dir, r, true))
	}
	must(t, Set(dir, extra, false))
	written, _ := os.ReadFile(Path(dir))
	fixture, _ := os.ReadFile("testdata/v1.json")
	if got, err := Load(dir); err != nil || !slices.Equal(got, want) || string(written) != string(fixture) {
		t.Errorf("got %v, %v from %s", got, err, written)
	}
	if info, err := os.Stat(Path(dir)); err != nil || info.Mode().Perm() != 0o600 {
		t.Errorf("the file is %v, %v", info, err)
	}
}

func TestWritersLoseNothing(t *testing.T) {
	dir := home.Default(t.TempDir())
	var writers sync.WaitGroup
	for i := range 16 {
		writers.Go(func() { must(t, Set(dir, Rule{Server: "notes", Tool: fmt.Sprint(i)}, true)) })
	}
	writers.Wait()
	if rules, err := Load(dir); len(rules) != 16 {
		t.Errorf("got %v, %v", rules, err)
	}
}

func TestAFileThatCannotBeReadIsLeftAlone(t *testing.T) {
	for text, want := range map[string]string{"": "damaged", "{": "damaged", "{}": "no version", `{"version":2,"rules":{}}`: "upgrade"} {
		dir := home.Dir(t.TempDir())
		must(t, os.WriteFile(Path(dir), []byte(text), 0o600))
		err := Set(dir, Rule{Server: "notes", Tool: "export"}, true)
		if after, _ := os.ReadFile(Path(dir)); err == nil || !strings.Contains(err.Error(), want) || string(after) != text {
			t.Errorf("%s: got %v and %s", text, err, after)
		}
	}
}
