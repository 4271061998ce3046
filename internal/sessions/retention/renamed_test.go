package retention

import (
	"os"
	"path/filepath"
	"testing"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/relay/record"
	"sightglass/internal/testkit/tracetest"
)

func TestAutomaticPruningLeavesATraceThatWasRenamed(t *testing.T) {
	dir := home.Dir(t.TempDir())
	if err := os.WriteFile(dir.Settings(), []byte("retention:\n  max_age: 30d\n"), 0o600); err != nil {
		t.Fatal(err)
	}
	stays := map[string]bool{}
	for id, rename := range map[string]func(own string) string{
		"aaaa": func(own string) string { return own },
		"bbbb": func(own string) string { return "keep-" + own },
		"cccc": func(string) string { return "bug report.jsonl" },
	} {
		b := tracetest.New("my notes").ID(id).End(1)
		path := filepath.Join(dir.Sessions(), rename(record.FileName(b.Header)))
		if err := os.Rename(b.Write(t, dir.Sessions()), path); err != nil {
			t.Fatal(err)
		}
		stays[path] = id != "aaaa"
	}
	if err := unattended(dir, dir.Sessions(), tracetest.Epoch.Add(400*24*time.Hour)); err != nil {
		t.Fatal(err)
	}
	for path, want := range stays {
		if _, err := os.Stat(path); (err == nil) != want {
			t.Errorf("%s: %v", path, err)
		}
	}
}
