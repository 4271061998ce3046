package library

import (
	"bytes"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"sightglass/internal/testkit/tracetest"
)

// oneCall is a session that starts some hours after the epoch and makes a call.
func oneCall(name string, hour int) *tracetest.Builder {
	return tracetest.New(name).At(tracetest.Epoch.Add(time.Duration(hour) * time.Hour)).Client(`{"id":1,"method":"ping"}`)
}

const failure = `{"id":1,"error":{"message":"no"}}`

func open(t *testing.T, dir, cache string) *Library {
	l := New(dir, cache)
	t.Cleanup(l.Close)
	return l
}

func must(t *testing.T, errs ...error) {
	t.Helper()
	if err := errors.Join(errs...); err != nil {
		t.Fatal(err)
	}
}

func expect(t *testing.T, l *Library, want string) {
	t.Helper()
	must(t, l.Scan())
	l.Count(time.Time{})
	var got []string
	for _, s := range l.List() {
		text := fmt.Sprintf("%s %d/%d", s.Name, s.Facts.Failed, s.Facts.Calls)
		if s.Live {
			text += " live"
		}
		got = append(got, text)
	}
	if strings.Join(got, ", ") != want {
		t.Fatalf("got %q, want %q", got, want)
	}
}

func TestSessionsAreListedNewestFirst(t *testing.T) {
	dir := filepath.Join(t.TempDir(), "sessions")
	l := open(t, dir, "")
	expect(t, l, "")
	newest := oneCall("new", 3).End(0).Write(t, dir)
	oneCall("old", 1).Server(failure).End(2).Write(t, dir)
	oneCall("killed", 2).Write(t, dir)
	for name, text := range map[string]string{"other.jsonl": "{}\n", "empty.jsonl": "", "notes.txt": "x"} {
		must(t, os.WriteFile(filepath.Join(dir, name), []byte(text), 0o600))
	}
	expect(t, l, "new 0/1, killed 0/1, old 1/1")
	if errs := l.Unreadable(); len(errs) != 1 || !strings.Contains(errs[0].Error(), "other.jsonl") {
		t.Errorf("unreadable = %v", errs)
	}
	if list := l.List(); list[0].Trouble() != "" || list[2].Trouble() != "The server exited with status 2" {
		t.Errorf("trouble: %q, %q", list[0].Trouble(), list[2].Trouble())
	}
	must(t, os.Remove(newest))
	expect(t, l, "killed 0/1, old 1/1")
}

func TestASessionIsLiveUntilItsProxyIsKilled(t *testing.T) {
	dir, b := t.TempDir(), oneCall("notes", 0)
	_, sync, kill := b.Live(t, dir)
	l := open(t, dir, t.TempDir())
	expect(t, l, "notes 0/1 live")
	b.Server(failure)
	sync()
	expect(t, l, "notes 1/1 live")
	kill()
	if changed, _ := l.Count(time.Time{}); !changed || l.AnyLive() {
		t.Errorf("changed %v, live %v", changed, l.AnyLive())
	}
}

func TestALiveFileThatIsRecordedOverIsReadAgain(t *testing.T) {
	dir := t.TempDir()
	path, _, stop := oneCall("first", 0).Live(t, dir)
	l := open(t, dir, "")
	expect(t, l, "first 0/1 live")
	stop()
	must(t, os.WriteFile(path, oneCall("second", 1).Server(failure).End(0).Bytes(), 0o600))
	expect(t, l, "second 1/1")
}

func TestCountStopsAtItsDeadline(t *testing.T) {
	dir := t.TempDir()
	oneCall("notes", 0).End(0).Write(t, dir)
	l := open(t, dir, "")
	must(t, l.Scan())
	if _, more := l.Count(tracetest.Epoch.AddDate(-20, 0, 0)); !more || l.List()[0].Counted {
		t.Errorf("more %v, %+v", more, l.List())
	}
	expect(t, l, "notes 0/1")
}

func TestTheCacheIsOnlyAShortcut(t *testing.T) {
	dir, cache := t.TempDir(), t.TempDir()
	path := oneCall("notes", 0).Server(failure).End(0).Write(t, dir)
	first := open(t, dir, cache)
	expect(t, first, "notes 1/1")

	// An edit that keeps the size and the time shows whether the file is read again.
	text, _ := os.ReadFile(path)
	modified := first.List()[0].Modified
	must(t, os.WriteFile(path, bytes.ReplaceAll(text, []byte("notes"), []byte("edits")), 0o600), os.Chtimes(path, modified, modified))
	expect(t, open(t, dir, cache), "notes 1/1")
	must(t, os.Chtimes(path, modified, modified.Add(time.Hour)))
	expect(t, open(t, dir, cache), "edits 1/1")
	must(t, os.WriteFile(first.cache.path, []byte("{broken"), 0o600))
	expect(t, open(t, dir, cache), "edits 1/1")
}

func TestFind(t *testing.T) {
	dir := t.TempDir()
	t.Chdir(t.TempDir())
	if _, err := open(t, dir, "").Find(""); err == nil || !strings.Contains(err.Error(), "no sessions") {
		t.Errorf("in an empty folder: %v", err)
	}
	old := oneCall("notes", 1).ID("abc111").Write(t, dir)
	recent := oneCall("notes", 2).ID("abc222").Write(t, dir)
	newest := oneCall("abc2", 3).ID("def333").Write(t, dir)
	must(t, os.WriteFile("notes", nil, 0o600), os.WriteFile("saved", nil, 0o600))
	l := open(t, dir, "")
	for ref, want := range map[string]string{
		"": newest, "abc111": old, "ABC1": old, "notes": recent, "Notes": recent, "abc2": newest, old: old, "./notes": "./notes", "saved": "saved",
	} {
		if got, err := l.Find(ref); got != want || err != nil {
			t.Errorf("%q: got %q, %v; want %q", ref, got, err, want)
		}
	}
	for ref, want := range map[string]string{"abc": "2 session ids", "zzz": "sightglass sessions"} {
		if _, err := l.Find(ref); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%q: got %v, want %q", ref, err, want)
		}
	}
}
