package configfinder

import (
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"testing"

	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
)

const (
	cursorFile  = ".cursor/mcp.json"
	desktopFile = ".config/Claude/claude_desktop_config.json"
	codeFile    = ".claude.json"

	notesConfig = `{"mcpServers": {"notes": {"command": "npx", "args": ["-y", "notes-server"]}}}`
)

// A fixture is a Finder on a scratch home, whose terminal has only ~/tools on its PATH.
type fixture struct {
	*Finder
	t *testing.T
}

func newFixture(t *testing.T) fixture {
	t.Helper()
	dir, err := filepath.EvalSymlinks(t.TempDir())
	if err != nil {
		t.Fatal(err)
	}
	f := fixture{&Finder{System: launch.System{OS: "linux"}, UserHome: dir, Home: home.Default(dir)}, t}
	f.Terminal = func() launch.Terminal {
		return launch.Terminal{System: launch.System{OS: runtime.GOOS, Env: []string{"PATH=" + f.path("tools")}}}
	}
	f.Proxy = f.program("installed/sightglass", "the proxy")
	return f
}

func (f fixture) path(name string) string { return filepath.Join(f.UserHome, filepath.FromSlash(name)) }

func (f fixture) must(err error) {
	f.t.Helper()
	if err != nil {
		f.t.Fatal(err)
	}
}

func (f fixture) write(name, text string) string {
	f.t.Helper()
	f.must(os.MkdirAll(filepath.Dir(f.path(name)), 0o755))
	f.must(os.WriteFile(f.path(name), []byte(text), 0o644))
	return f.path(name)
}

func (f fixture) program(name, text string) string {
	f.t.Helper()
	f.must(os.Chmod(f.write(name, text), 0o755))
	return f.path(name)
}

func (f fixture) read(name string) string {
	f.t.Helper()
	text, err := os.ReadFile(f.path(name))
	f.must(err)
	return string(text)
}

// servers reads the configs afresh.
func (f fixture) servers() []*Server {
	f.t.Helper()
	files, _ := f.Find()
	var all []*Server
	for _, file := range files {
		f.must(file.Err)
		all = append(all, file.Servers...)
	}
	return all
}

func wrappable(servers []*Server) []*Server {
	var some []*Server
	for _, s := range servers {
		if s.Wrappable() == nil {
			some = append(some, s)
		}
	}
	return some
}

// planWrap plans the one edit that wraps every local server.
func (f fixture) planWrap() *Edit {
	f.t.Helper()
	edits, err := f.Wrap(wrappable(f.servers())...)
	f.must(err)
	if len(edits) != 1 {
		f.t.Fatalf("got %d edits, want 1", len(edits))
	}
	return edits[0]
}

func (f fixture) wrap() *Edit {
	f.t.Helper()
	edit := f.planWrap()
	f.must(f.Apply(edit))
	return edit
}

func (f fixture) unwrap() {
	f.t.Helper()
	edits, err := f.Unwrap(f.servers()...)
	f.must(err)
	for _, edit := range edits {
		f.must(f.Apply(edit))
	}
}

func (f fixture) wantFile(name, want string) {
	f.t.Helper()
	if got := f.read(name); got != want {
		f.t.Errorf("%s is\n%q\nwant\n%q", name, got, want)
	}
}

func wantError(t *testing.T, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Errorf("got error %v, want one with %q", err, part)
		}
	}
}

func entry(text string) string { return `{"mcpServers": {"notes": ` + text + `}}` }
