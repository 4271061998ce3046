// Command remote measures the HTTP proxy against a bare httputil.ReverseProxy.
// docs/reference/performance.md describes the method.
package main

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"time"
)

// limit bounds a whole run.
const limit = 3 * time.Minute

func main() {
	if err := run(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func run(args []string) error {
	switch {
	case len(args) == 1 && args[0] == "server":
		return serve(answers())
	case len(args) == 2 && args[0] == "bare":
		return serveBare(args[1])
	case len(args) != 1:
		return errors.New("usage: remote SIGHTGLASS")
	}
	binary, err := filepath.Abs(args[0])
	if err != nil {
		return err
	}
	return measure(binary)
}
