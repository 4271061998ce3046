package cli

import (
	"context"
	"maps"
	"slices"
	"time"

	"sightglass/internal/base/wait"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

const (
	// followTick is how often a followed session is read. Reading nothing costs a few
	// system calls, and unlike a file watcher it also notices a proxy that was killed.
	followTick = 50 * time.Millisecond
	// scanTick is how often the folder is listed, for a new session.
	scanTick = 250 * time.Millisecond
)

// A follower prints one session as it grows: each call when its outcome is known,
// and before that once, if it has been pending for long enough to be slow.
type follower struct {
	*timeline.Timeline
	list *listing

	next int // the first item that has not been looked at
	// unsure has the rows that may still change, and how each stood when it was last printed.
	unsure        map[int]standing
	over, deleted bool // that has been said
}

type standing struct {
	status           session.Status
	late, unanswered bool
}

func standingOf(r *timeline.Row) standing { return standing{r.Status, r.Late, r.Unanswered} }

// unprinted is no call's standing.
var unprinted = standing{status: "unprinted"}

func (l *listing) follower(t *timeline.Timeline) *follower {
	return &follower{Timeline: t, list: l, unsure: map[int]standing{}}
}

// catchUp prints the last items that there are so far, and returns followers for the rest.
func (l *listing) catchUp(all timelines, last int) (followers []*follower) {
	for _, t := range all {
		f := l.follower(t)
		f.next, followers = t.Count(l.mode), append(followers, f)
		for i := 0; l.mode == timeline.Calls && i < f.next; i++ {
			if r := t.Rows()[i]; r.Status == session.Pending && !t.Settled(i) {
				f.unsure[i] = unprinted
			} else if !t.Settled(i) {
				f.unsure[i] = standingOf(r)
			}
		}
	}
	for _, ref := range l.lastOf(l.view(all), last) {
		if f, index := followers[ref.Source], int(ref.Index); f.unsure[index] == unprinted {
			f.consider(index)
		} else {
			l.print(f.Timeline, index)
		}
	}
	return followers
}

// advance prints what is new, and says so when the session ends or its file goes.
func (f *follower) advance() error {
	if err := f.ReadAll(); err != nil {
		return err
	}
	l, count := f.list, f.Count(f.list.mode)
	for _, index := range slices.Sorted(maps.Keys(f.unsure)) {
		if index < count {
			f.consider(index)
		}
	}
	for ; f.next < count; f.next++ {
		if l.mode == timeline.Calls {
			f.unsure[f.next] = unprinted
			f.consider(f.next)
		} else if f.Holds(l.filter, l.mode, f.next) {
			l.print(f.Timeline, f.next)
		}
	}
	switch {
	case f.over || l.settledOnly:
	case f.Finished():
		f.over = true
		l.noteEnding(f.Timeline, l.merged)
		l.note("Session %s of %s is over.", f.Header.ID, f.Header.Name)
	case !f.deleted && f.Deleted():
		f.deleted = true
		l.warn("The file of session %s has been deleted. Its new calls are still shown.", f.Header.ID)
	}
	return nil
}

func (f *follower) consider(index int) {
	r, l := f.Rows()[index], f.list
	now := standingOf(r)
	early := r.Status == session.Pending && !r.Unanswered && time.Since(time.UnixMicro(r.Start)).Abs() < l.slow
	if early = early || l.settledOnly && !f.Settled(index); !early && now != f.unsure[index] && f.Holds(l.filter, timeline.Calls, index) {
		l.print(f.Timeline, index)
		f.unsure[index] = now
	}
	if f.Final(index) {
		delete(f.unsure, index)
	}
}

// awaitSession returns the oldest session that is wanted, once there is one. It
// returns nil if ctx ends first.
func awaitSession(ctx context.Context, l *library.Library, wanted func(library.Summary) bool) (*library.Summary, error) {
	for stopping := false; ; stopping = !wait.Sleep(ctx, followTick) {
		if err := l.Scan(); err != nil {
			return nil, err
		}
		list := l.List()
		for i := len(list) - 1; i >= 0; i-- {
			if wanted(list[i]) {
				return &list[i], nil
			}
		}
		if stopping {
			return nil, nil
		}
	}
}
