package history

import (
	"crypto/sha256"
	"encoding/hex"
	"path"
	"path/filepath"
	"slices"
	"time"

	"sightglass/internal/base/phrase"
)

const (
	// copyTime starts a copy's name, so that names sort by age.
	copyTime = "20060102-150405.000000"
	// blink is how long a program that saves in place may leave a file empty, torn or absent.
	blink = 2 * time.Second
)

// News reports whether See would keep a version. A file that has never had a
// server has nothing to lose, and most rewrites of a file leave its servers alone.
func (l *Log) News(now State) bool {
	if len(l.Versions) == 0 {
		return len(now.Entries) > 0
	}
	return !l.Latest().Same(now)
}

// See takes in the file as something else left it.
func (l *Log) See(now State, text []byte, at time.Time) {
	if !l.News(now) {
		return
	}
	if last := l.Latest(); last.Reason == Outside && last.Fault != "" && now.Fault == "" && at.Sub(last.Time) < blink {
		l.drop(len(l.Versions) - 1)
		if len(l.Versions) > 0 && !l.News(now) {
			l.settle(now)
			return
		}
	}
	was, reason := l.Latest(), Outside
	if was.ID == "" {
		reason = FirstSeen
	}
	for _, e := range was.Entries {
		renamed := slices.ContainsFunc(now.Entries, func(n Entry) bool { return n.Sum == e.Sum && !was.Holds(n.Key) })
		if !now.Holds(e.Key) {
			if l.Vanished = slices.DeleteFunc(l.Vanished, func(loss Loss) bool { return loss.Key == e.Key }); !renamed {
				l.Vanished = append(l.Vanished, Loss{e.Key, was.ID, at})
			}
		}
	}
	l.add(reason, now, text, at)
	l.settle(now)
}

// settle forgets the losses that are over, and the edits that the user has built on.
func (l *Log) settle(now State) {
	l.Vanished = slices.DeleteFunc(l.Vanished, func(loss Loss) bool { return now.Holds(loss.Key) })
	l.Edited = slices.DeleteFunc(l.Edited, func(c Change) bool {
		sum := now.Entry(c.Key).Sum
		return sum != "" && sum != c.After && !slices.Contains(c.Before, sum)
	})
}

// Before takes in the file as an edit finds it. Afterwards the latest version has exactly those bytes.
func (l *Log) Before(now State, text []byte, at time.Time) {
	l.See(now, text, at)
	switch last := l.Latest(); {
	case now.Fault == Deleted:
	case last.ID == "":
		l.add(FirstSeen, now, text, at)
	case last.Hash != hash(text) || last.File == "":
		l.add(BeforeEdit, now, text, at)
	default:
		l.Versions[len(l.Versions)-1].Mode = now.Mode
	}
}

// After takes in the file as an edit left it. Before comes first.
func (l *Log) After(now State, text []byte, at time.Time) *Version {
	was := l.Latest()
	v := l.add(Edit, now, text, at)
	v.Before = was.ID
	for _, old := range was.Entries {
		e := now.Entry(old.Key)
		if e == old {
			continue
		}
		change := Change{old.Key, did(old, e), v.ID, []string{old.Sum}, e.Sum}
		if i := slices.IndexFunc(l.Edited, func(c Change) bool { return c.Key == old.Key }); i >= 0 {
			earlier := slices.DeleteFunc(l.Edited[i].Before, func(sum string) bool { return sum == old.Sum || sum == e.Sum })
			change.Before, l.Edited = slices.Concat(earlier, change.Before), slices.Delete(l.Edited, i, i+1)
		}
		if e.Sum != "" {
			l.Edited = append(l.Edited, change)
		}
	}
	// An entry that is put back is as the user chose, whatever an earlier edit made of it.
	l.Edited = slices.DeleteFunc(l.Edited, func(c Change) bool {
		return !was.Holds(c.Key) && now.Holds(c.Key) && now.Entry(c.Key).Sum != c.After
	})
	l.settle(now)
	return v
}

// Overwritten returns the edits whose entries are back to what they were before.
func (l *Log) Overwritten() []Change {
	return slices.DeleteFunc(slices.Clone(l.Edited), func(c Change) bool {
		return !slices.Contains(c.Before, l.Latest().Entry(c.Key).Sum)
	})
}

// Dismiss accepts that servers have vanished, or that their edits were overwritten. The copies stay.
func (l *Log) Dismiss(keys ...Key) {
	l.Vanished = slices.DeleteFunc(l.Vanished, func(loss Loss) bool { return slices.Contains(keys, loss.Key) })
	l.Edited = slices.DeleteFunc(l.Edited, func(c Change) bool { return slices.Contains(keys, c.Key) })
}

func (l *Log) add(reason Reason, now State, text []byte, at time.Time) *Version {
	last := l.Latest()
	// Times name the copies, so they differ even if the clock is coarse or set back.
	if at = at.UTC().Truncate(time.Microsecond); !at.After(last.Time) {
		at = last.Time.Add(time.Microsecond)
	}
	v := Version{ID: hash([]byte(l.Path + at.Format(copyTime)))[:8], Time: at, Reason: reason, State: now, Summary: summarise(last.State, now)}
	if reason == FirstSeen {
		v.Summary = phrase.Count(len(now.Entries), "server")
	}
	if text != nil {
		v.File = path.Join(l.Client, at.Format(copyTime)+"-"+v.ID+"-"+filepath.Base(l.Path))
		v.Size, v.Hash = int64(len(text)), hash(text)
		if l.unsaved == nil {
			l.unsaved = map[string][]byte{}
		}
		l.unsaved[v.File] = text
	}
	l.Versions = append(l.Versions, v)
	return &l.Versions[len(l.Versions)-1]
}

func (l *Log) drop(i int) {
	if file := l.Versions[i].File; file != "" {
		l.dropped = append(l.dropped, file)
		delete(l.unsaved, file)
	}
	l.Versions = slices.Delete(l.Versions, i, i+1)
}

func hash(text []byte) string {
	sum := sha256.Sum256(text)
	return hex.EncodeToString(sum[:16])
}
