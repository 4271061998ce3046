package retention

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"time"

	"github.com/gofrs/flock"

	"sightglass/internal/base/home"
	"sightglass/internal/debuglog"
	"sightglass/internal/relay/record"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/usage"
)

// Apply deletes what the plan lists, from the library that it was made for, and
// returns what was done. A session that was pinned or recorded over since then stays.
func (p Plan) Apply(l *library.Library) (Plan, error) {
	done := p
	done.Delete, done.Freed, done.Left = []Entry{}, 0, p.Left+p.Freed
	defer l.Save()
	if len(p.Delete) > 0 {
		defer l.Deleting()()
	}
	var errs []error
	for _, e := range p.Delete {
		pins, err := l.Pins()
		if err != nil {
			return done, err
		}
		s, _ := l.Summary(e.Path)
		if _, err := os.Lstat(e.Path); errors.Is(err, fs.ErrNotExist) { // another pruner was first
			done.Left -= e.Size
			continue
		}
		if pins.Has(&s) || !ours(e.Path, e.ID) {
			continue
		}
		if err := l.Delete(e.Path); err != nil {
			errs = append(errs, err)
			continue
		}
		done.Delete, done.Freed, done.Left = append(done.Delete, e), done.Freed+e.Size, done.Left-e.Size
	}
	debuglog.Note("pruned", "planned", len(p.Delete), "deleted", len(done.Delete), "freed", done.Freed, "left", done.Left, "error", errors.Join(errs...))
	return done, errors.Join(errs...)
}

// Unattended prunes a folder by the settings, unless another process is doing so.
func Unattended(dir home.Dir, folder string) error { return unattended(dir, folder, time.Now()) }

func unattended(dir home.Dir, folder string, now time.Time) error {
	path := dir.Pruning(folder) + ".lock"
	_ = os.MkdirAll(filepath.Dir(path), 0o700)
	lock := flock.New(path)
	defer lock.Close()
	// A disk too full for the lock needs pruning all the more.
	if free, err := lock.TryLock(); !free && err == nil {
		return nil
	}
	defer rest(dir.Pruning(folder), time.Now())
	limits, err := FromSettings(dir.Settings())
	if err != nil {
		return err
	}
	// A trace that the user renamed, or saved in the folder, is one that they mean to keep.
	limits.ownNames = true
	l := usage.Library(dir, folder)
	defer l.Close()
	if limits.MaxAge > 0 {
		now = believed(dir.Pruning(folder), now)
	}
	plan, err := Make(l, limits, now)
	if err == nil {
		_, err = plan.Apply(l)
	}
	return err
}

// rest tells proxies how long to start no other pruner, so that pruning takes a small share of the time however large the folder is.
func rest(path string, began time.Time) {
	const timesTheWork = 30
	touch(path+record.RestSuffix, time.Now().Add(min(timesTheWork*time.Since(began), record.LongestRest)))
}
