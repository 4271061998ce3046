//go:build unix

package cli

import (
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/fsnotify/fsnotify"

	"sightglass/internal/testkit/product"
)

// A guarded is a home whose Cursor config is a link into a dotfiles repository.
type guarded struct {
	*testing.T
	*product.Home
	target, plain, wrapped string
}

// newGuarded has wrapped and unwrapped once, so the proxy is installed and the history has begun.
func newGuarded(t *testing.T, size int) guarded {
	g := guarded{T: t, Home: product.NewHome(t)}
	const shape = `{"mcpServers": {"notes": {"command": "/bin/cat", "env": {"TOKEN": "hunter2"}}}, "other": "%s"}`
	g.plain = fmt.Sprintf(shape, strings.Repeat("x", size-len(shape)+len("%s")))
	g.target = g.Write("dotfiles/mcp.json", g.plain, 0o640)
	g.must(os.Mkdir(g.Path(".cursor"), 0o755))
	g.must(os.Symlink("../dotfiles/mcp.json", g.Path(".cursor/mcp.json")))
	g.run("wrap", "notes")
	g.wrapped = g.text()
	g.run("unwrap", "notes")
	return g
}

func (g guarded) must(err error) {
	g.Helper()
	if err != nil {
		g.Fatal(err)
	}
}

func (g guarded) run(args ...string) string {
	g.Helper()
	out, err := g.Command(args...).CombinedOutput()
	if err != nil {
		g.Fatalf("%v: %v\n%s", args, err, out)
	}
	return string(out)
}

// text reads the config as its client does, and checks that the link and mode have lasted.
func (g guarded) text() string {
	g.Helper()
	text, err := os.ReadFile(g.Path(".cursor/mcp.json"))
	g.must(err)
	info, err := os.Stat(g.target)
	g.must(err)
	if link, _ := os.Readlink(g.Path(".cursor/mcp.json")); link != "../dotfiles/mcp.json" || info.Mode()&0o177 != 0o040 {
		g.Errorf("the link is %q, and the mode %v", link, info.Mode())
	}
	return string(text)
}

func (g guarded) wantNoTemporaryFile() {
	g.Helper()
	g.must(filepath.WalkDir(g.Dir, func(path string, _ fs.DirEntry, err error) error {
		if strings.HasPrefix(filepath.Base(path), ".sightglass-") {
			g.Errorf("%s was left", path)
		}
		return err
	}))
}

func TestAFullDiskLeavesTheFileWhole(t *testing.T) {
	const block, blocks = 1024, 32 // bash counts in these on every system, unlike sh
	g := newGuarded(t, block*blocks)
	// With other bytes than its last version has, the file needs a backup.
	g.plain = strings.Replace(g.plain, "xxx", "yyy", 1)
	g.Write("dotfiles/mcp.json", g.plain, 0o640)
	before := g.run("history", "--json")
	// The first two limits stop the backup. The third lets it through, and stops the longer config.
	for limit, backedUp := range map[int]bool{0: false, blocks / 2: false, blocks: true} {
		cmd := g.Command("wrap", "notes")
		cmd.Path, cmd.Args = "/bin/bash", append([]string{"bash", "-c", fmt.Sprintf(`ulimit -f %d && exec "$@"`, limit), "sh"}, cmd.Args...)
		out, _ := cmd.CombinedOutput()
		if said := string(out); cmd.ProcessState.ExitCode() != 2 || !strings.Contains(said, "too large") || strings.Contains(said, "backed up") == backedUp {
			t.Errorf("with %d blocks: %v\n%s", limit, cmd.ProcessState, out)
		}
		if g.text() != g.plain || g.run("history", "--json") != before {
			t.Errorf("with %d blocks, the file or its history changed", limit)
		}
		g.wantNoTemporaryFile()
	}
}

func TestAReadOnlyFileIsNotRestoredOver(t *testing.T) {
	g := newGuarded(t, 200)
	g.Write("dotfiles/mcp.json", "{}", 0o640)
	g.must(os.Chmod(g.target, 0o440))
	if out, err := g.Command("restore", "--yes").CombinedOutput(); err == nil || !strings.Contains(string(out), "read-only") || g.text() != "{}" {
		t.Errorf("%v: %s", err, out)
	}
	g.must(os.Chmod(g.target, 0o640))
	if g.run("restore", "--yes"); !strings.Contains(g.text(), "hunter2") {
		t.Errorf("the refusal cost the offer: %s", g.text())
	}
}

func TestADeletedTargetComesBackBehindItsLink(t *testing.T) {
	g := newGuarded(t, 200)
	g.must(os.RemoveAll(g.Path("dotfiles")))
	if g.run("restore", "--yes"); g.text() != g.plain {
		t.Errorf("got %s", g.text())
	}
}

// Each run is killed one file event later than the last, until one ends by itself.
func TestKillingAnEditLeavesTheOldFileOrTheNew(t *testing.T) {
	g := newGuarded(t, 1<<20)
	other := g.Write("elsewhere/other.json", `{"mcpServers": {"more": {"command": "/bin/cat"}}}`, 0o600)
	kills := 0
	for point := 1; ; point++ {
		g.Write("dotfiles/mcp.json", g.plain, 0o640)
		watcher, err := fsnotify.NewWatcher()
		g.must(err)
		for _, folder := range []string{"dotfiles", ".sightglass/backups/cursor", ".sightglass/backups/logs"} {
			g.must(watcher.Add(g.Path(folder)))
		}
		cmd := g.Command("wrap", "notes")
		g.must(cmd.Start())
		go func() {
			seen := 0
			for range watcher.Events {
				if seen++; seen == point {
					_ = cmd.Process.Kill() // it may have ended
				}
			}
		}()
		killed := cmd.Wait() != nil
		g.must(watcher.Close())
		if text := g.text(); text != g.wrapped && (!killed || text != g.plain) || cmd.ProcessState.ExitCode() > 0 {
			t.Fatalf("at point %d (%v) the file is neither the old one nor the new: %.200s", point, cmd.ProcessState, text)
		}
		// The next edit clears up, though it is of another file.
		g.run([]string{"unwrap", "wrap"}[point%2], "more", "--config", other)
		g.wantNoTemporaryFile()
		// An edit has several events for each file that it writes, so an earlier end only outran the kill.
		if killed {
			kills++
		} else if point >= 12 {
			break
		}
	}
	if t.Logf("%d edits were killed", kills); kills == 0 {
		t.Error("every edit outran its kill")
	}
	if g.run("unwrap", "notes"); g.text() != g.plain {
		t.Error("the file cannot be unwrapped after all that")
	}
}
