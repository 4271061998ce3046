package cli

import (
	"context"
	"errors"
	"slices"
	"time"

	"github.com/spf13/cobra"

	"sightglass/internal/base/wait"
	"sightglass/internal/formats/trace"
	"sightglass/internal/sessions/library"
	"sightglass/internal/sessions/session"
	"sightglass/internal/sessions/timeline"
)

func tailCommand(in *invocation) *cobra.Command {
	l, last, follow := &listing{invocation: in}, 0, false
	cmd := l.register(&cobra.Command{
		Use:   "tail [SESSION]",
		Short: "Print the last calls, and with -f each new one as it ends",
		Long: "Print the last calls: green, yellow if slow, and red with the real error and the arguments that caused it.\n" +
			"With -f it waits for a session that does not exist yet, and goes on to the server's next one until it is\n" +
			"interrupted. --json prints an object on each line.\n\n" + sessionHelp,
		Example: "  sightglass tail -f notes\n  sightglass tail -f --merged --filter is:error --payloads",
		Args:    cobra.MaximumNArgs(1),
		RunE: func(cmd *cobra.Command, args []string) error {
			if err := l.prepare(); err != nil {
				return err
			}
			if l.emit = in.out.jsonLine; follow {
				ctx, stop := interruptible(cmd.Context())
				defer stop()
				return (&tailer{listing: l, last: last}).run(ctx, sessionRef(args))
			}
			all, err := in.readTimelines(args, l.merged)
			if err != nil {
				return err
			}
			defer all.close()
			v := l.view(all)
			for _, ref := range l.lastOf(v, last) {
				l.print(all[ref.Source], int(ref.Index))
			}
			l.noteNothing(v)
			in.noteEndings(all)
			return nil
		},
	})
	cmd.Flags().BoolVarP(&follow, "follow", "f", false, "keep printing as calls are made")
	cmd.Flags().IntVarP(&last, "lines", "n", 50, "start with this `number` of the latest calls; -1 for all")
	cmd.Flags().BoolVar(&l.payloads, "payloads", false, "also print each call's arguments, result and stderr")
	return cmd
}

// lastOf returns the end of a view, and says how much that leaves out.
func (l *listing) lastOf(v *timeline.View, count int) []timeline.Ref {
	matches := v.Matches()
	if count < 0 || count >= len(matches) {
		return matches
	}
	if count > 0 && !l.json {
		l.note("Showing the last %d of %d. Add -n -1 to see them all.", count, len(matches))
	}
	return matches[len(matches)-count:]
}

// A tailer follows a session, and those that its server or its client starts later.
type tailer struct {
	*listing
	last int

	folder    *library.Library // nil when reading standard input
	known     map[string]bool  // the sessions there that have been considered
	anchor    trace.Header
	following []*follower
}

func (t *tailer) run(ctx context.Context, ref string) (err error) {
	defer func() {
		for _, f := range t.following {
			f.Close()
		}
	}()
	if ref != "-" {
		if t.folder, err = t.library(); err != nil {
			return err
		}
		defer t.folder.Close()
	}
	if err := t.begin(ctx, ref); err != nil || len(t.following) == 0 {
		return err
	}
	var scanned time.Time
	for stopping := false; ; stopping = !wait.Sleep(ctx, followTick) {
		if err := t.advance(); err != nil {
			return err
		}
		if t.folder != nil && time.Since(scanned) > scanTick {
			scanned = time.Now()
			t.adopt()
		}
		if err := t.out.flush(); err != nil || stopping || t.folder == nil && t.following[0].over {
			return err
		}
	}
}

// begin waits for the session, and prints its last calls: all of them, if it is new.
func (t *tailer) begin(ctx context.Context, ref string) error {
	for waited := false; ; waited = true {
		all, err := t.open(ref)
		if _, missing := errors.AsType[library.NotFoundError](err); !missing && (ref == "-" || !errors.Is(err, trace.ErrEmpty)) {
			if err != nil {
				return err
			}
			t.following, t.anchor = t.catchUp(all, t.last), all[len(all)-1].Header
			return nil
		}
		if t.last = -1; !waited && ref == "" {
			t.note("Waiting for a session. Ctrl+C stops.")
		} else if !waited {
			t.note("Waiting for a session of %s. Ctrl+C stops.", ref)
		}
		if !wait.Sleep(ctx, scanTick) {
			return nil
		}
	}
}

func (t *tailer) open(ref string) (all timelines, err error) {
	paths := []string{ref}
	if t.folder != nil {
		// Listed first, so that a session which starts meanwhile is still found later.
		if err := t.folder.Scan(); err != nil {
			return nil, err
		}
		t.known = map[string]bool{}
		for s := range t.folder.All() {
			t.known[s.Path] = true
		}
		if paths, err = findSessions(t.folder, ref, t.merged); err != nil {
			return nil, err
		}
	}
	if all, err = openTimelines(paths, true); err == nil && t.known != nil {
		for _, path := range paths {
			t.known[path] = true
		}
	}
	return all, err
}

func (t *tailer) advance() error {
	for i, f := range t.following {
		err := f.advance()
		if errors.Is(err, session.ErrRewritten) {
			t.following[i], err = t.reopen(f), nil
		}
		if err != nil {
			return err
		}
	}
	// The first is kept, since `run --out` records over the same file.
	first := t.following[0]
	t.following = slices.DeleteFunc(t.following, func(f *follower) bool {
		done := f.over && f != first
		if done {
			f.Close()
		}
		return done
	})
	return nil
}

// reopen returns the old follower for as long as the file holds no trace.
func (t *tailer) reopen(old *follower) *follower {
	opened, err := timeline.Open(old.Path)
	if err != nil {
		return old
	}
	old.Close()
	f := t.follower(opened)
	if h := opened.Header; h.ID == old.Header.ID && h.Time.Equal(old.Header.Time) {
		f.next, f.unsure = old.next, old.unsure
	} else {
		t.announce(h)
	}
	return f
}

// adopt starts to follow the new sessions of the same server, or if merged of the same client.
func (t *tailer) adopt() {
	_ = t.folder.Scan() // what cannot be listed now may be later
	var found []*follower
	for s := range t.folder.All() {
		if t.known[s.Path] {
			continue
		}
		t.known[s.Path] = true
		sameEntry := s.Name == t.anchor.Name && (s.Entry == t.anchor.Entry || s.Entry == "" || t.anchor.Entry == "")
		if s.Origin != t.anchor.Origin || s.Client != t.anchor.Client || !sameEntry && !t.merged {
			continue
		}
		if opened, err := timeline.Open(s.Path); err != nil {
			t.warn("%v", err)
		} else {
			found = append(found, t.follower(opened))
		}
	}
	for _, f := range slices.Backward(found) {
		t.announce(f.Header)
		t.following = append(t.following, f)
		_ = f.advance() // an error comes again in the next round
	}
}

func (t *tailer) announce(h trace.Header) { t.note("New session %s of %s.", h.ID, h.Name) }
