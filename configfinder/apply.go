package configfinder

import (
	"bytes"
	"fmt"
	"os"
	"path/filepath"
	"runtime"
	"time"

	"sightglass/internal/safewrite"
)

// ErrChanged means that a config was written between the plan and its application.
var ErrChanged = safewrite.ErrChanged

// Apply backs the file up and replaces it in one step. After an error the file
// is as it was.
func (f *Finder) Apply(e *Edit) error {
	if err := f.apply(e); err != nil {
		return fmt.Errorf("cannot write %s: %w", e.File.Path, err)
	}
	return nil
}

func (f *Finder) apply(e *Edit) error {
	if e.File.ReadOnly() {
		return fmt.Errorf("only %s may change its extensions", e.File.Client.Name)
	}
	unlock, err := f.lock(e.File)
	if err != nil {
		return err
	}
	defer unlock()
	if e.needsProxy {
		if err := f.InstallProxy(); err != nil {
			return fmt.Errorf("the proxy could not be copied to %s: %w", f.Home.Proxy(), err)
		}
	}
	for to, from := range e.copies {
		if err := copyRecording(to, from); err != nil {
			return fmt.Errorf("the recording could not be copied to %s: %w", to, err)
		}
	}
	if err = f.writeKept(e); err == nil && e.dropsCopies {
		f.dropCopies(e.Servers)
	}
	return err
}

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

// InstallProxy makes the stable copy. It replaces one by a rename, since servers may be running on it.
func (f *Finder) InstallProxy() error {
	binary, err := os.ReadFile(f.Proxy)
	if err != nil {
		return err
	}
	stable := f.Home.Proxy()
	if have, err := os.ReadFile(stable); err == nil && bytes.Equal(have, binary) {
		return os.Chmod(stable, 0o700)
	}
	if runtime.GOOS != "windows" {
		return safewrite.Create(stable, binary, 0o700)
	}
	// Windows lets a running program be renamed, but not replaced or deleted.
	entries, _ := os.ReadDir(filepath.Dir(stable))
	for _, entry := range entries {
		if filepath.Ext(entry.Name()) == ".old" {
			os.Remove(filepath.Join(filepath.Dir(stable), entry.Name()))
		}
	}
	aside := fmt.Sprintf("%s.%d.old", stable, time.Now().UnixNano())
	_ = os.Rename(stable, aside)
	if err = safewrite.Create(stable, binary, 0o700); err != nil {
		_ = os.Rename(aside, stable)
	}
	return err
}
