package leave

import (
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"time"

	"sightglass/configfinder"
	"sightglass/internal/base/home"
	"sightglass/internal/process/launch"
	"sightglass/internal/relay/auth"
	"sightglass/internal/relay/restart"
	"sightglass/internal/sessions/library"
)

// Files are deleted by the names that Sightglass gives them, never by folder,
// since --home can name one that holds other things too.
var (
	derived = []string{
		"cache/sessions-*.json", "cache/usage-*.json", "cache/prune-*", "cache/dropped-*", "sessions/.pins.json*", "window.json", "snapshot-entries.json*",
		"definitions/accepted.json*", "definitions/" + hex(32) + ".json", "definitions/*/accepted.json*", "definitions/*/" + hex(32) + ".json",
		"cache/logged-*", "debug.log", "debug.log.old", "dismissed-failures.json*", temporary, "*/" + temporary, "definitions/*/" + temporary,
	}
	ofWindow = []string{"window/launch.json", "window/open.lock", "window/started", restart.Pattern}
	// subfolders are removed once empty, the deepest first.
	subfolders = []string{"backups/*", "backups", "bin", "cache", "definitions/" + hex(8), "definitions", "logins", "mocks", "sessions", "window"}
)

const temporary = ".sightglass-[0-9]*-*"

func hex(digits int) string { return strings.Repeat("[0-9a-f]", digits) }

// needed is what a wrapped entry runs on, and what would repair a config. The proxy goes last.
func needed() []string {
	patterns := []string{
		"settings.yaml", "settings.yaml.lock", "tool-rules.json", "tool-rules.json.lock", "listen-secret", "hash-key", "edit.lock", "disabled.json",
		"logins/" + hex(32) + ".*", "mocks/" + hex(12) + "-*", "backups/logs/" + hex(32) + ".json", "backups/*/" + temporary,
	}
	for _, client := range append(configfinder.ClientIDs(), "custom") {
		patterns = append(patterns, "backups/"+client+"/[0-9][0-9][0-9][0-9]*-*-*")
	}
	return append(patterns, "bin/version", "bin/"+home.ProxyName()+".*.old", "bin/"+home.ProxyName())
}

// A folder is Sightglass's own, as it is being emptied.
type folder struct {
	pinned int
	home   home.Dir
	dry    bool

	gone     map[string]bool // by path
	sessions int
	bytes    int64
	faults   []string
}

func (f *folder) match(pattern string) []string {
	names, _ := fs.Glob(os.DirFS(string(f.home)), pattern) // the patterns are sound
	for i, name := range names {
		names[i] = filepath.Join(string(f.home), filepath.FromSlash(name))
	}
	return names
}

func (f *folder) delete(patterns []string) {
	for _, pattern := range patterns {
		remove := removeFile
		if path.Dir(pattern) == "cache" {
			remove = os.RemoveAll // a dropped file has a folder of its own
		}
		for _, file := range f.match(pattern) {
			f.deleteBy(remove, file)
		}
	}
}

func (f *folder) deleteBy(remove func(string) error, file string) (done bool) {
	info, err := os.Lstat(file)
	if err == nil && !f.dry {
		err = remove(file)
	}
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		f.faults = append(f.faults, fmt.Sprintf("A file could not be deleted: %v.", err))
	} else if err == nil {
		f.gone[file], f.bytes = true, f.bytes+info.Size()
	}
	return err == nil
}

// removeFile moves a running program to the system's temporary folder, since Windows will not delete it.
func removeFile(file string) error {
	err := os.Remove(file)
	if err != nil && runtime.GOOS == "windows" && strings.HasPrefix(filepath.Base(file), home.ProxyName()) {
		if os.Rename(file, filepath.Join(os.TempDir(), fmt.Sprintf("sightglass.%d.old", time.Now().UnixNano()))) == nil {
			return nil
		}
	}
	return err
}

// deleteSessions leaves those that are being recorded, and names their servers and clients.
func (f *folder) deleteSessions() (live []string) {
	l := library.New(f.home.Sessions(), "")
	defer l.Close()
	if err := l.Scan(); err != nil {
		f.faults = append(f.faults, fmt.Sprintf("The sessions cannot be listed: %v.", err))
	}
	pins, _ := l.Pins() // they only make a note
	for _, s := range l.List() {
		if pins.Has(&s) {
			f.pinned++
		}
		if endsFirst := s.ByHand() && f.dry; s.Live && !endsFirst { // the window ends its own connections before it deletes
			name := s.Name
			if s.ByHand() {
				name += " in Try"
			} else if client := library.ClientName(s.Client, ""); client != "" {
				name += " in " + client
			}
			live = append(live, name)
		} else if f.deleteBy(l.Delete, s.Path) {
			f.sessions++
		}
	}
	for _, file := range f.match("sessions/*.jsonl") {
		if info, err := os.Stat(file); err == nil && info.Size() == 0 {
			f.deleteBy(os.Remove, file)
		}
	}
	slices.Sort(live)
	return slices.Compact(live)
}

func (f *folder) forgetSignIns(system launch.System) {
	if !f.dry {
		auth.EmptyKeyring(f.home, system, func(fault string) { f.faults = append(f.faults, "A sign-in was not deleted: "+fault+".") })
	}
}

// finish removes the folders that are empty, and names what is left.
func (f *folder) finish() (kept []string) {
	left := func(dir string) (names []string, err error) {
		entries, err := os.ReadDir(dir)
		for _, entry := range entries {
			switch {
			case f.gone[filepath.Join(dir, entry.Name())]:
			case entry.IsDir():
				names = append(names, entry.Name()+"/")
			default:
				names = append(names, entry.Name())
			}
		}
		return names, err
	}
	for _, pattern := range append(slices.Clip(subfolders), ".") {
		for _, dir := range f.match(pattern) {
			if names, err := left(dir); err == nil && len(names) == 0 {
				f.gone[dir] = f.dry || os.Remove(dir) == nil
			}
		}
	}
	kept, _ = left(string(f.home))
	return slices.DeleteFunc(kept, func(name string) bool { return strings.HasSuffix(name, ".lock") })
}
