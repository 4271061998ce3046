package configfinder

import (
	"bytes"
	"cmp"
	"context"
	"crypto/sha256"
	"encoding/hex"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"syscall"
	"time"

	"sightglass/internal/base/safewrite"
	"sightglass/internal/config/document"
	"sightglass/internal/config/history"
	"sightglass/internal/debuglog"
)

// noteWait is how long a change to the history alone waits for an edit to end.
const noteWait = 3 * time.Second

// A History is a config as it is now, with its earlier versions.
type History struct {
	*history.Log
	// File has Err set if the config has been deleted.
	File *File
	// Saved are the versions that the store has, newest first.
	Saved []history.Version

	finder *Finder
	// unsaved is set if the log's latest version is the file now, and the store does not have it yet.
	unsaved bool
}

func (f *Finder) store() history.Store { return history.Store(f.Home.Backups()) }

// Histories returns the history of every config that has one, and why any cannot be read.
// It takes the given files as read, reads the others, and writes nothing.
func (f *Finder) Histories(files []*File) ([]*History, error) {
	logs, err := f.store().Logs()
	var all []*History
	for _, l := range logs {
		h := &History{Log: l, Saved: slices.Clone(l.Versions), finder: f}
		slices.Reverse(h.Saved)
		// The caller's copy can be older than the log, so only the disk can show a change.
		if at := slices.IndexFunc(files, func(file *File) bool { return file.Path == l.Path }); at >= 0 {
			if h.File = files[at]; l.News(h.File.state()) {
				h.File = h.File.Reread()
			}
		} else if client := ClientByID(l.Client); client != nil {
			h.File = readFile(client, l.Path, l.Project)
		} else {
			continue
		}
		state := h.File.state()
		h.unsaved = l.News(state)
		l.See(state, h.File.kept(), time.Now())
		all = append(all, h)
	}
	return all, err
}

// Copy returns where a version's bytes are kept, or "" if it has none.
func (h *History) Copy(v history.Version) string { return h.finder.store().Path(v) }

// Then returns an entry as a version had it, or nil.
func (h *History) Then(v history.Version, s *Server) *Server {
	file, err := h.finder.version(h.File, v)
	if err != nil {
		return nil
	}
	if at := slices.IndexFunc(file.Servers, func(then *Server) bool { return then.historyKey() == s.historyKey() }); at >= 0 {
		return file.Servers[at]
	}
	return nil
}

// Lost returns the servers that have vanished. A project that is gone took its file with it on purpose.
func (h *History) Lost() []history.Loss {
	if _, err := os.Stat(h.Project); h.Project != "" && err != nil {
		return nil
	}
	return h.Vanished
}

// Sought reports whether a client looks for the config, given the paths that Find tried.
// Those lack a deleted file that is found by a pattern, such as a profile's.
func (h *History) Sought(searched []string) bool {
	return slices.Contains(searched, h.Path) || slices.ContainsFunc(h.File.Client.files, func(l location) bool {
		base, matches := l.baseOf(h.Path)
		return matches && l.isPattern() && slices.Contains(l.folders(h.finder.System, h.finder.UserHome, h.Project), base)
	})
}

// Observe keeps a copy of each file whose servers are not those of its last copy, and notes
// the deletion of those that were searched for and not found.
func (f *Finder) Observe(files []*File, searched []string) error {
	histories, _ := f.Histories(files) // a log that cannot be read fails again below
	var faults []error
	for _, h := range histories {
		if h.unsaved && (h.Sought(searched) || slices.ContainsFunc(files, func(file *File) bool { return file.Path == h.Path })) {
			faults = append(faults, f.note(h.File, func(*history.Log) {}))
		}
	}
	for _, file := range files {
		if len(file.Servers) > 0 && !file.ReadOnly() && !slices.ContainsFunc(histories, func(h *History) bool { return h.Path == file.Path }) {
			faults = append(faults, f.note(file, func(*history.Log) {}))
		}
	}
	return errors.Join(faults...)
}

// Dismiss accepts that servers have vanished, or that their edits were overwritten.
func (h *History) Dismiss(keys ...history.Key) error {
	return h.finder.note(h.File, func(l *history.Log) { l.Dismiss(keys...) })
}

// note brings a file's log up to date and changes it. It holds the lock of edits, so
// that one of ours is never taken for an outside change.
func (f *Finder) note(file *File, change func(*history.Log)) error {
	if f.inAnotherUsersHome(file) {
		return fmt.Errorf("cannot keep the history of %s: %w", file.Path, errOtherUser)
	}
	ctx, cancel := context.WithTimeout(context.Background(), noteWait)
	defer cancel()
	err := os.MkdirAll(f.Home.Backups(), 0o700)
	unlock, busy := f.lockEdits(ctx)
	defer unlock()
	l, newer := f.store().Load(file.Client.ID, file.Path, file.Project)
	if err = errors.Join(err, busy, newer); err == nil {
		now := file.Reread()
		l.See(now.state(), now.kept(), time.Now())
		change(l)
		err = f.store().Save(l)
	}
	if err != nil {
		return fmt.Errorf("cannot keep the history of %s: %w", file.Path, err)
	}
	return nil
}

// writeKept writes an edit, with a copy of the file before it and one after. The caller holds the lock.
func (f *Finder) writeKept(e *Edit) error {
	store := f.store()
	logs, _ := store.Logs()
	for _, l := range logs {
		safewrite.Sweep(l.Path)
		safewrite.Sweep(store.Path(l.Latest()))
	}
	l, err := store.Load(e.File.Client.ID, e.File.Path, e.File.Project)
	var revert func()
	if err == nil {
		store.Verify(l)
		l.Before(e.File.state(), e.File.kept(), time.Now())
		revert, err = store.Stage(l)
	}
	if err != nil {
		return fmt.Errorf("it could not be backed up first: %w", err)
	}
	if e.File.missing {
		err = safewrite.Recreate(e.File.Path, e.after, l.Mode())
	} else {
		err = safewrite.Replace(e.File.Path, e.File.text, e.after)
	}
	if err != nil {
		revert()
		return err
	}
	e.Backup = store.Path(l.Latest())
	result := e.result()
	result.missing = false
	l.After(result.state(), e.after, time.Now())
	// The edit is made. Without this copy it merely looks like an outside change.
	debuglog.Failure("saving a config's history", store.Save(l))
	return nil
}

// kept returns the bytes that a version of the file has, or nil.
func (file *File) kept() []byte {
	if file.missing {
		return nil
	}
	return file.text
}

func (file *File) state() history.State {
	var state history.State
	info, err := os.Stat(file.Path)
	switch {
	case file.missing || file.text == nil && (errors.Is(err, fs.ErrNotExist) || errors.Is(err, syscall.ENOTDIR)):
		return history.State{Fault: history.Deleted}
	case file.Err != nil:
		state.Fault = history.Damaged
	case len(bytes.TrimSpace(file.text)) == 0:
		state.Fault = history.Emptied
	}
	if err == nil {
		state.Mode = info.Mode().Perm()
	}
	for _, s := range file.Servers {
		if key := s.historyKey(); !state.Holds(key) {
			state.Entries = append(state.Entries, history.Entry{Key: key, Sum: s.sum(), Wrapped: s.Wrapped, CopyOf: s.CopyOf()})
		}
	}
	return state
}

func (s *Server) historyKey() history.Key {
	if s.Scope == ScopeLocal {
		return history.Key{Name: s.Name, Project: s.Project}
	}
	return history.Key{Name: s.Name}
}

// sum is the same for two entries that differ only in layout, comments and key order.
// Logs hold it, so what goes into it is part of their format.
func (s *Server) sum() string {
	sum := sha256.New()
	var write func(document.Value)
	write = func(v document.Value) {
		if v.Kind == document.Null {
			v.Text = ""
		}
		fmt.Fprintf(sum, "%t%q(", v.Kind == document.String, v.Text)
		for _, item := range v.Items {
			write(item)
		}
		for _, m := range slices.SortedFunc(slices.Values(v.Members), func(a, b document.Member) int { return cmp.Compare(a.Name, b.Name) }) {
			fmt.Fprintf(sum, "%q:", m.Name)
			write(m.Value)
		}
		fmt.Fprint(sum, ")")
	}
	write(s.value)
	return hex.EncodeToString(sum.Sum(nil)[:8])
}
