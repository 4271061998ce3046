package app

import (
	"os"
	"path/filepath"
	"slices"
	"testing"
	"time"

	"github.com/fsnotify/fsnotify"

	"sightglass/internal/process/launch"
	"sightglass/internal/testkit/product"
	"sightglass/internal/testkit/tracetest"
)

func must(t *testing.T, errs ...error) {
	t.Helper()
	for _, err := range errs {
		if err != nil {
			t.Fatal(err)
		}
	}
}

func TestTheFolderOfSessionsIsFollowedWhenItIsMadeAgain(t *testing.T) {
	for name, remove := range map[string]func(dir string) error{
		"deleted while a session is open": os.RemoveAll,
		"moved":                           func(dir string) error { return os.Rename(dir, dir+".old") },
		"moved with the folder above":     func(dir string) error { return os.Rename(filepath.Dir(dir), filepath.Dir(dir)+".old") },
	} {
		t.Run(name, func(t *testing.T) {
			v := newViewer(t)
			_, _, stop := tracetest.New("before").Live(t, v.dir)
			defer stop()
			v.expect("sessions", sessionQuery{}, `"live":1`)
			must(t, remove(v.dir), os.MkdirAll(v.dir, 0o700))
			v.expect("sessions", sessionQuery{}, `"total":0`)
			tracetest.New("after").End(0).Write(t, v.dir)
			v.expect("sessions", sessionQuery{Limit: 1}, `"name":"after"`)
		})
	}
}

func TestPollingFindsEachChangeAndNothingElse(t *testing.T) {
	root, now := product.TempDir(t), time.Now().Add(time.Hour) // so that no file counts as just written
	config, dir := filepath.Join(root, "client", "mcp.json"), filepath.Join(root, "sessions")
	old, fresh := filepath.Join(dir, "old.jsonl"), filepath.Join(dir, "fresh.jsonl")
	write := func(path, text string) error { return os.WriteFile(path, []byte(text), 0o600) }
	must(t, os.Mkdir(dir, 0o700), write(old, "1"), os.Chtimes(dir, now, now.Add(-2*time.Hour)))
	w := newWatcher(launch.System{OS: "darwin"})
	if w.notify != nil || w.rest(false) == 0 {
		t.Fatal("on macOS, events would take a descriptor for each session")
	}
	expect := func(what string, after time.Duration, want news) {
		t.Helper()
		var got news
		now = now.Add(after)
		w.watchConfigs([]string{config})
		w.poller.poll(&got, w.configs, dir, now)
		if got.configs != want.configs || got.folder != want.folder || !slices.Equal(got.files, want.files) {
			t.Errorf("%s: got %+v, want %+v", what, got, want)
		}
	}
	expect("at first", 0, news{configs: true, folder: true})
	must(t, write(filepath.Join(root, ".history"), "ls"))
	expect("another file", pollEvery, news{})
	must(t, os.Mkdir(filepath.Dir(config), 0o700), write(config, "{}"))
	expect("a new config", pollEvery, news{configs: true})
	must(t, write(config+"~", "{ }"), os.Rename(config+"~", config))
	expect("an editor's save", pollEvery, news{configs: true})
	must(t, write(fresh, ""))
	expect("a new session", pollEvery, news{files: []string{fresh}})
	must(t, write(fresh, "header"))
	expect("its header", pollEvery, news{files: []string{fresh}})
	must(t, write(old, "22"))
	expect("a session rewritten in place", sweepEvery, news{files: []string{old}})
	expect("nothing", sweepEvery, news{})
	must(t, write(fresh, "more"))
	expect("a session that grew", sweepEvery, news{files: []string{fresh}})
	if expect("a pause", 2*recently, news{}); len(w.poller.young) > 0 {
		t.Errorf("these have settled, and are still looked at each time: %q", w.poller.young)
	}
	must(t, os.Remove(old), os.Chtimes(dir, now, now))
	expect("a deletion", pollEvery, news{files: []string{old}})
}

func TestAWindowWhoseWatchesFailStillUpdates(t *testing.T) {
	v := newViewer(t)
	v.app.sessions.watcher.close() // each new watch is now refused, as when the system has none left
	path, _, stop := calling(tracetest.New("notes"), 1, "sync").Live(t, product.TempDir(t))
	defer stop()
	v.app.sessions.scan()
	must(t, os.MkdirAll(v.dir, 0o700), os.Rename(path, filepath.Join(v.dir, "live.jsonl")))
	v.write(v.app.workspace.Home.ToolRules(), []byte(`{"version":1,"rules":[{"server":"notes","tool":"erase"}]}`))
	v.expect("sessions", sessionQuery{}, `"live":1`)
	v.expect("rules", none{}, "erase")
}

func TestEventsAsWindowsSendsThem(t *testing.T) {
	root := product.TempDir(t)
	w := &watcher{wake: make(chan struct{}, 1), windows: true}
	w.watchConfigs([]string{filepath.Join(root, "mcp.json")})
	w.watchSessions(root)
	if w.hear(fsnotify.Event{Name: root, Op: fsnotify.Write}); len(w.wake) > 0 {
		t.Error("a change somewhere in a folder had everything read again")
	}
	if w.hear(fsnotify.Event{Name: filepath.Join(root, "MCP.json"), Op: fsnotify.Write}); !w.take().configs {
		t.Error("a config in other letter case was missed")
	}
	session := filepath.Join(root, "new.jsonl")
	w.hear(fsnotify.Event{Name: session, Op: fsnotify.Create})
	for seen := 0; seen < 2; seen += len(w.take().files) {
		select {
		case <-w.wake:
		case <-time.After(20 * time.Second):
			t.Fatal("a new session was not looked at again, for its header")
		}
	}
	if w.rest(true) >= pollEvery || w.rest(false) != 0 {
		t.Error("only a live session needs polling, and that often")
	}
}
