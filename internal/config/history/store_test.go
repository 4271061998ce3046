package history

import (
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
)

func must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func (s Store) files() []string {
	names, _ := filepath.Glob(filepath.Join(string(s), "*", "*"))
	return names
}

// testdata/v1 is a store as the first release wrote it. It is never rewritten.
func TestVersionOneStillOpens(t *testing.T) {
	store := Store("testdata/v1")
	l, err := store.Load("cursor", "/home/me/.cursor/mcp.json", "")
	must(t, err)
	if got := (&story{Log: l}).alerts(); len(l.Versions) != 3 || got != "lost files=2, wrapped notes=w1" || l.Mode() != 0o640 {
		t.Fatalf("got %q from %+v", got, l)
	}
	edit := l.Versions[1]
	text, err := store.Read(*l.Version(edit.Before))
	if must(t, err); string(text) != "notes=1 files=2" || edit.Undo.Server != "notes" {
		t.Errorf("the edit %+v started from %q", edit, text)
	}
}

func TestANewerLogIsNamedAndADamagedOneIsStartedAgain(t *testing.T) {
	store, s := Store(t.TempDir()), newStory().tell("a=1")
	must(t, store.Save(s.Log))
	must(t, os.WriteFile(store.logPath(s.Path), []byte(`{"version": 2, "versions": "another shape"}`), 0o600))
	_, listed := store.Logs()
	if _, err := store.Load(s.Client, s.Path, ""); err == nil || listed == nil || !strings.Contains(err.Error(), "upgrade") {
		t.Errorf("got %v and %v", err, listed)
	}
	must(t, os.WriteFile(store.logPath(s.Path), []byte(`{"version": 1, "pa`), 0o600))
	if l, err := store.Load(s.Client, s.Path, ""); err != nil || l.Path != s.Path || len(l.Versions) != 0 {
		t.Errorf("got %+v and %v", l, err)
	}
}

func TestPrunedCopiesLeaveTheDisk(t *testing.T) {
	store, s := Store(t.TempDir()), newStory()
	for i := range MaxVersions + 5 {
		must(t, store.Save(s.tell(fmt.Sprint("a=", i)).Log))
	}
	want := []string{store.logPath(s.Path)}
	for _, v := range s.Versions {
		want = append(want, store.Path(v))
	}
	if slices.Sort(want); len(s.Versions) != MaxVersions || !slices.Equal(store.files(), want) {
		t.Errorf("%d versions have the files %q", len(s.Versions), store.files())
	}
}

func TestRevertLeavesTheStoreAsItWas(t *testing.T) {
	store, s := Store(t.TempDir()), newStory()
	must(t, store.Save(s.tell("a=1").Log))
	before := store.files()
	revert, err := store.Stage(s.tell("a=2").Log)
	must(t, err)
	revert()
	if l, _ := store.Load(s.Client, s.Path, ""); len(l.Versions) != 1 || !slices.Equal(store.files(), before) {
		t.Errorf("%d versions have the files %q", len(l.Versions), store.files())
	}
}

func TestAChangedCopyIsNeitherRestoredNorCountedOn(t *testing.T) {
	store, s := Store(t.TempDir()), newStory().tell("a=1")
	must(t, store.Save(s.Log))
	must(t, os.WriteFile(store.Path(s.Latest()), []byte("a=9"), 0o600))
	if _, err := store.Read(s.Latest()); err == nil {
		t.Error("a changed copy was read")
	}
	store.Verify(s.Log)
	s.Before(state("a=1"), []byte("a=1"), s.now)
	must(t, store.Save(s.Log))
	if text, err := store.Read(s.Latest()); string(text) != "a=1" {
		t.Errorf("the backup is %q: %v", text, err)
	}
}
