package cli

import (
	"context"
	"os"
	"os/signal"
	"syscall"
)

// interruptible ends when the user says to stop, so that a command can end its server first.
func interruptible(ctx context.Context) (context.Context, context.CancelFunc) {
	return signal.NotifyContext(ctx, os.Interrupt, syscall.SIGTERM)
}
