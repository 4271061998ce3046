//go:build unix

package configfinder

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"syscall"
	"testing"
)

func TestEditKeepsModeOwnerAndLink(t *testing.T) {
	f := newFixture(t)
	target := f.write("dotfiles/claude.json", notesConfig)
	f.must(os.Chmod(target, 0o640))
	f.must(os.Symlink("dotfiles/claude.json", f.path(codeFile)))
	if os.Getuid() == 0 {
		f.must(os.Chown(target, 1234, 5678))
	}
	facts := func() [3]uint32 {
		info, err := os.Stat(target)
		f.must(err)
		stat := info.Sys().(*syscall.Stat_t)
		return [3]uint32{uint32(info.Mode()), stat.Uid, stat.Gid}
	}
	before := facts()
	f.wrap()
	if after := facts(); after != before {
		t.Errorf("mode, owner and group went from %v to %v", before, after)
	}
	if link, _ := os.Readlink(f.path(codeFile)); link != "dotfiles/claude.json" || f.read(link) == notesConfig {
		t.Errorf("want the link kept and its target edited; the link is %q", link)
	}
	if entries, _ := os.ReadDir(f.path("dotfiles")); len(entries) != 1 {
		t.Errorf("files were left beside the config: %v", entries)
	}
}

func TestBackupHoldsTheOriginalAndIsOwnerOnly(t *testing.T) {
	f := newFixture(t)
	f.write(cursorFile, notesConfig)
	f.wantFile(f.wrap().Backup[len(f.UserHome):], notesConfig)
	f.must(filepath.Walk(string(f.Home), func(path string, info fs.FileInfo, err error) error {
		if err == nil && info.Mode().Perm()&0o077 != 0 {
			t.Errorf("%s has mode %v", path, info.Mode())
		}
		return err
	}))
}

func TestHardLinkedConfigStaysLinked(t *testing.T) {
	f := newFixture(t)
	f.must(os.Link(f.write(cursorFile, notesConfig), f.path("dotfile.json")))
	f.wrap()
	if f.wantFile("dotfile.json", f.read(cursorFile)); f.read(cursorFile) == notesConfig {
		t.Error("nothing was wrapped")
	}
	f.unwrap()
	f.wantFile("dotfile.json", notesConfig)
}

func TestAnotherUsersConfigIsRefused(t *testing.T) {
	if os.Getuid() != 0 {
		t.Skip("only root can give files away")
	}
	for name, sudo := range map[string]func(*fixture){
		"in that user's home": func(f *fixture) { f.must(os.Chown(f.UserHome, 1234, 1234)) },
		"from root's home":    func(f *fixture) { f.UserHome = t.TempDir() },
	} {
		f := newFixture(t)
		path := f.write(cursorFile, notesConfig)
		f.must(errors.Join(os.Chown(path, 1234, 1234), os.Chown(filepath.Dir(path), 1234, 1234)))
		sudo(&f)
		edits, err := f.Wrap(f.Open(path, nil).Servers...)
		f.must(err)
		err = f.Apply(edits[0])
		if _, made := os.Stat(string(f.Home)); !errors.Is(err, errOtherUser) || made == nil {
			t.Errorf("%s: got %v, and of the data folder %v", name, err, made)
		}
	}
}
