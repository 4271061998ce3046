//go:build unix

// Command soak sends mixed traffic through real proxies with the window open,
// and exits with 1 unless what they hold stays flat. It reads Linux's /proc.
// docs/reference/limits.md describes the method.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"syscall"
	"time"

	"github.com/modelcontextprotocol/go-sdk/mcp"
)

var errGrew = errors.New("something grew")

func main() {
	duration := flag.Duration("duration", 30*time.Minute, "how long the traffic lasts")
	page := flag.String("page", "e2e/tasks/soak.mjs", "the script that uses the window")
	server := flag.Bool("server", false, "be the stdio server")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	var err error
	switch {
	case *server:
		err = newServer(os.Stderr).Run(ctx, &mcp.StdioTransport{})
	case flag.NArg() != 1 || *duration < time.Minute:
		err = errors.New("usage: soak [-duration 30m] SIGHTGLASS, for a minute or more")
	default:
		err = soak(ctx, flag.Arg(0), *page, *duration)
	}
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "soak:", err)
		if errors.Is(err, errGrew) {
			os.Exit(1)
		}
		os.Exit(2)
	}
}

// soak runs twice, since a program's goroutines can be counted only by ending it.
func soak(ctx context.Context, binary, page string, duration time.Duration) error {
	binary, err := filepath.Abs(binary)
	if err != nil {
		return err
	}
	short, err := run(ctx, binary, page, 20*time.Second)
	if err != nil {
		return err
	}
	long, err := run(ctx, binary, page, duration)
	if err != nil {
		return err
	}
	if !report(os.Stdout, short, long) {
		return errGrew
	}
	return nil
}
