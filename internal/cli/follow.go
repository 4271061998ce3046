package cli

import (
	"context"
	"time"

	"sightglass/internal/library"
	"sightglass/internal/session"
)

// followTick is how often a followed session is read. Reading nothing costs one
// system call, and unlike a file watcher it also notices a proxy that was killed.
const followTick = 50 * time.Millisecond

func pause(ctx context.Context) bool {
	select {
	case <-ctx.Done():
		return false
	case <-time.After(followTick):
		return true
	}
}

// follow reads a session until it is over, or ctx is.
func (in *invocation) follow(ctx context.Context, s *session.Stream) error {
	for stopping := false; ; stopping = !pause(ctx) {
		if err := s.ReadAll(); err != nil {
			return err
		}
		if err := in.out.flush(); err != nil || s.Finished() || stopping {
			return err
		}
	}
}

// awaitSession returns the oldest session that is wanted, once there is one. It
// returns nil if ctx ends first.
func awaitSession(ctx context.Context, l *library.Library, wanted func(library.Summary) bool) (*library.Summary, error) {
	for stopping := false; ; stopping = !pause(ctx) {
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
