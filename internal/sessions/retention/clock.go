package retention

import (
	"os"
	"time"
)

const (
	// longestLeap is how far the clock may move on between two prunings, and be believed at once.
	longestLeap = 7 * 24 * time.Hour
	// probation is how long a clock that leapt further must keep to its new time.
	probation = 24 * time.Hour
)

// believed returns the time from which an unattended pruning counts ages. A clock
// that is set years ahead by mistake would otherwise make every session too old.
// The times are kept as those of two empty files whose names start with path.
func believed(path string, now time.Time) time.Time {
	trusted, leapt := path+".clock", path+".leap"
	if last, err := os.Stat(trusted); err == nil && now.Sub(last.ModTime()) > longestLeap {
		since, err := os.Stat(leapt)
		if err != nil || since.ModTime().After(now) {
			touch(leapt, now)
			return last.ModTime()
		}
		if now.Sub(since.ModTime()) < probation {
			return last.ModTime()
		}
	}
	_ = os.Remove(leapt) // there is seldom one
	touch(trusted, now)
	return now
}

// touch may fail on a full disk, which pruning by size must still relieve.
func touch(path string, at time.Time) {
	_ = os.WriteFile(path, nil, 0o600)
	_ = os.Chtimes(path, at, at)
}
