// Package wait blocks for a bounded time.
package wait

import (
	"context"
	"time"
)

// For reports whether done was ready within the limit.
func For(done <-chan struct{}, limit time.Duration) bool {
	select {
	case <-done:
		return true
	case <-time.After(limit):
		return false
	}
}

// Sleep waits for d, or until ctx ends. It reports whether ctx is still live.
func Sleep(ctx context.Context, d time.Duration) bool {
	For(ctx.Done(), d)
	return ctx.Err() == nil
}
