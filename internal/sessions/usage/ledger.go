// Package usage keeps a ledger of the real sessions in a folder: their calls of tools, and the definitions that they listed.
// It reads each trace once, and nothing of it runs in the proxy.
package usage

import (
	"cmp"
	"context"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"runtime"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"time"

	"sightglass/internal/base/home"
	"sightglass/internal/sessions/definitions"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
)

// A Ledger is not safe for concurrent use.
type Ledger struct {
	Dir string // the folder of sessions
	// ReadOnly keeps it from writing anything, and from following a link out of the folder.
	ReadOnly bool
	// Store has every listing that the sessions have had. Fault says why it cannot be read or saved.
	Store *definitions.Store
	Fault error
	// Version grows whenever a Sync or an Update changes anything.
	Version int

	storeDir, cachePath string
	sessions            map[string]*Session // by file; nil before the first Sync
	real                []*Session          // nil when they must be sorted again
	pool                definitions.Pool

	storeFile File      // as it was when Store was read
	unsaved   []found   // what the store on disk lacks, as is deleted
	deleted   time.Time // the end of the newest session that has gone
	uncached  bool

	liveLimit int64 // unless it is 0, about how many bytes of a live session are read
	holdCache bool  // the cache is not saved yet, since another Sync follows at once
}

// New returns the ledger of a folder of sessions, which Sync fills. The caller must Close it.
func New(dir home.Dir, sessions string) *Ledger {
	return &Ledger{Dir: sessions, storeDir: dir.Definitions(sessions), cachePath: cachePath(dir, sessions)}
}

// Library returns a library of the folder from which sessions can be deleted. The store then has their
// listings, even if nothing has ever read them, and knows how much of the past is gone.
func Library(dir home.Dir, sessions string) *library.Library {
	all := library.New(sessions, dir.Cache())
	all.Preserve = func() (done func()) {
		// A fault stops no deletion, since a full disk needs that all the more. Saving is tried again afterwards.
		l := New(dir, sessions)
		l.liveLimit, l.holdCache = liveOpening, true
		_ = l.Sync(context.Background())
		return func() {
			l.holdCache = false
			_ = l.SyncWith(context.Background(), l.filesLeft(all))
			l.Close()
		}
	}
	return all
}

// liveOpening is how much of a live session is read before others are deleted. Its first listing, which
// may be its entry's first too, lies there. The rest stays on disk, and no cache would spare reading it again.
const liveOpening = 1 << 20

// filesLeft returns the files of the last Sync, less those that have gone. It looks on disk only for those that the library does not have.
func (l *Ledger) filesLeft(all *library.Library) (files []File) {
	for _, s := range l.sessions {
		path := filepath.Join(l.Dir, s.File)
		if !all.Has(path) {
			if _, err := os.Stat(path); err != nil {
				continue
			}
		}
		files = append(files, File{s.File, s.Size, s.Modified})
	}
	return files
}

// A File is how a trace stands on disk.
type File struct {
	Name           string
	Size, Modified int64
}

func fileOf(info fs.FileInfo) File { return File{info.Name(), info.Size(), info.ModTime().UnixNano()} }

// FilesOf lists a folder as its library knows it, for SyncWith.
func FilesOf(l *library.Library) (all []File) {
	for s := range l.All() {
		all = append(all, File{filepath.Base(s.Path), s.Size, s.Modified.UnixNano()})
	}
	return all
}

// Sync lists the folder, and reads what is new in it.
func (l *Ledger) Sync(ctx context.Context) error {
	entries, err := os.ReadDir(l.Dir)
	if err != nil && !errors.Is(err, fs.ErrNotExist) {
		return err
	}
	files := make([]File, 0, len(entries))
	for _, entry := range entries {
		if !strings.EqualFold(filepath.Ext(entry.Name()), ".jsonl") || l.ReadOnly && !entry.Type().IsRegular() {
			continue
		}
		if info, err := os.Stat(filepath.Join(l.Dir, entry.Name())); err == nil && info.Mode().IsRegular() {
			files = append(files, fileOf(info))
		}
	}
	return l.SyncWith(ctx, files)
}

// SyncWith is Sync for a caller that knows the folder's traces already. Its only error is that of ctx, after which the ledger is of no use.
func (l *Ledger) SyncWith(ctx context.Context, files []File) error {
	l.readStore()
	var unread []*Session
	before := l.sessions
	l.sessions = make(map[string]*Session, len(files))
	for _, f := range files {
		s := before[f.Name]
		if s == nil || !s.Live() && (s.Size != f.Size || s.Modified != f.Modified) {
			s = &Session{File: f.Name, Size: f.Size, Modified: f.Modified}
			unread = append(unread, s)
		} else if s.Live() {
			unread = append(unread, s)
		}
		l.sessions[f.Name] = s
		delete(before, f.Name)
	}
	listings, moved, ended := l.read(ctx, unread)
	if err := ctx.Err(); err != nil {
		return err
	}
	if moved || len(before) > 0 {
		l.real, l.uncached = nil, l.uncached || ended || len(before) > 0
		l.Version++
	}
	l.noteGone(before)
	l.tellStore(listings)
	l.saveCache()
	return nil
}

// read advances sessions on every core. It returns their listings, oldest first, so that an entry's first is the first to be stored.
func (l *Ledger) read(ctx context.Context, unread []*Session) (listings []found, moved, ended bool) {
	var mu sync.Mutex
	var next atomic.Int64
	var workers sync.WaitGroup
	for range min(runtime.GOMAXPROCS(0), len(unread), 4) {
		workers.Go(func() {
			for i := next.Add(1); i <= int64(len(unread)) && ctx.Err() == nil; i = next.Add(1) {
				s := unread[i-1]
				own, advanced := l.advance(ctx, s)
				mu.Lock()
				listings, moved, ended = append(listings, own...), moved || advanced, ended || !s.Live() && s.fault == nil
				mu.Unlock()
			}
		})
	}
	workers.Wait()
	slices.SortStableFunc(listings, func(a, b found) int { return cmp.Or(a.First.Compare(b.First), cmp.Compare(a.Session, b.Session)) })
	return listings, moved, ended
}

func (l *Ledger) advance(ctx context.Context, s *Session) (listings []found, moved bool) {
	path, r, wasLive := filepath.Join(l.Dir, s.File), s.reader, s.Live()
	if r == nil {
		if r = openReader(s, path, &l.pool); r == nil {
			return nil, true
		}
	}
	moved, err := r.advance(ctx, l.liveLimit)
	if errors.Is(err, session.ErrRewritten) {
		*s = Session{File: s.File}
		return l.advance(ctx, s)
	}
	if s.fault = err; wasLive && !s.Live() {
		if info, err := os.Stat(path); err == nil {
			s.Size, s.Modified = info.Size(), info.ModTime().UnixNano()
		}
	}
	listings, r.found = r.found, nil
	return listings, moved
}

// noteGone takes the sessions whose files are no longer there. One that was only renamed is not gone.
func (l *Ledger) noteGone(gone map[string]*Session) {
	if len(gone) == 0 {
		return
	}
	present := map[string]bool{}
	for _, s := range l.sessions {
		present[s.ID] = true
	}
	for _, s := range gone {
		if s.Live() {
			s.reader.stream.Close()
		}
		if ended := time.UnixMicro(s.Last); s.Real && !present[s.ID] && ended.After(l.deleted) {
			if _, err := os.Lstat(filepath.Join(l.Dir, s.File)); errors.Is(err, fs.ErrNotExist) {
				l.deleted = ended
			}
		}
	}
}

// Sessions returns the real ones, oldest first. A session that lies in the folder twice is there once.
// Neither the caller nor a later Sync changes them.
func (l *Ledger) Sessions() []*Session {
	if l.real == nil {
		l.real = make([]*Session, 0, len(l.sessions))
		for _, s := range l.sessions {
			if s.Real {
				l.real = append(l.real, s.frozen())
			}
		}
		slices.SortFunc(l.real, func(a, b *Session) int {
			if a.Started != b.Started {
				return cmp.Compare(a.Started, b.Started)
			}
			return cmp.Or(cmp.Compare(a.ID, b.ID), cmp.Compare(b.Last, a.Last), cmp.Compare(a.File, b.File))
		})
		l.real = slices.CompactFunc(l.real, func(a, b *Session) bool { return a.ID != "" && a.ID == b.ID && a.Started == b.Started })
	}
	return l.real
}

// Unreadable returns why some files in the folder are left out, wholly or in part.
func (l *Ledger) Unreadable() (faults []string) {
	for _, s := range l.sessions {
		if s.fault != nil {
			faults = append(faults, s.fault.Error())
		}
	}
	slices.Sort(faults)
	return faults
}

// Close closes the files of live sessions.
func (l *Ledger) Close() {
	for _, s := range l.sessions {
		if s.Live() {
			s.reader.stream.Close()
		}
	}
	l.sessions, l.real = nil, nil
}
