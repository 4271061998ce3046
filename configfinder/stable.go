package configfinder

import (
	"bytes"
	"crypto/sha256"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"strings"
	"time"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/base/version"
	"sightglass/internal/debuglog"
)

// Wrapped entries run a stable copy of the proxy, so that they outlive the app.
// A note beside it holds its version and its hash, so that it need not be run to be known.

func (f *Finder) proxyNote() string { return filepath.Join(filepath.Dir(f.Home.Proxy()), "version") }

// notedProxy returns what the note says, or nothing if there is none.
func (f *Finder) notedProxy() (number, hash string) {
	text, _ := os.ReadFile(f.proxyNote())
	number, hash, _ = strings.Cut(strings.TrimSpace(string(text)), " ")
	return number, hash
}

func hashOf(binary []byte) string { return fmt.Sprintf("%x", sha256.Sum256(binary)) }

// RefreshProxy brings the stable copy of the proxy up to date, or puts it back,
// if any of the servers points at it.
func (f *Finder) RefreshProxy(servers []*Server) error {
	for _, s := range servers {
		if s.proxy == f.Home.Proxy() || len(s.argv) > 0 && s.argv[0] == f.Home.Proxy() {
			return f.InstallProxy()
		}
	}
	return nil
}

// UpgradeProxy replaces the stable copy if there is one and it is of an older
// version. Otherwise it reads only a line, so every command can afford it.
func (f *Finder) UpgradeProxy() error {
	if number, _ := f.notedProxy(); number != "" && !version.Newer(version.Number, number) {
		return nil
	}
	if _, err := os.Stat(f.Home.Proxy()); err != nil {
		return nil //nolint:nilerr // there is no copy to replace
	}
	return f.InstallProxy()
}

// InstallProxy makes the stable copy, unless that of a newer version is there.
// It replaces one by a rename, since servers may be running on it.
func (f *Finder) InstallProxy() error {
	if safewrite.AnotherUsers(string(f.Home)) {
		return errOtherUser
	}
	binary, err := os.ReadFile(f.Proxy)
	if err != nil {
		return err
	}
	stable := f.Home.Proxy()
	f.sweepOldProxies()
	have, missing := os.ReadFile(stable)
	number, hash := f.notedProxy()
	switch same := missing == nil && bytes.Equal(have, binary); {
	case version.Newer(number, version.Number) && hash == hashOf(have), same && number == version.Number:
		return os.Chmod(stable, 0o700)
	case same:
		err = os.Chmod(stable, 0o700)
	default:
		err = replaceProgram(stable, binary)
	}
	if err != nil {
		return err
	}
	return safewrite.Create(f.proxyNote(), []byte(version.Number+" "+hashOf(binary)+"\n"), 0o600)
}

func replaceProgram(path string, binary []byte) error {
	if runtime.GOOS != "windows" {
		return safewrite.Create(path, binary, 0o700)
	}
	// Windows lets a running program be renamed, but not replaced or deleted.
	aside := fmt.Sprintf("%s.%d.old", path, time.Now().UnixNano())
	_ = os.Rename(path, aside)
	err := safewrite.Create(path, binary, 0o700)
	if err != nil {
		debuglog.Failure("putting the proxy back", os.Rename(aside, path))
	}
	return err
}

// sweepOldProxies deletes those that were set aside, once nothing runs on them.
func (f *Finder) sweepOldProxies() {
	folder := filepath.Dir(f.Home.Proxy())
	entries, _ := os.ReadDir(folder)
	for _, entry := range entries {
		if strings.HasPrefix(entry.Name(), filepath.Base(f.Home.Proxy())+".") && filepath.Ext(entry.Name()) == ".old" {
			os.Remove(filepath.Join(folder, entry.Name()))
		}
	}
}
