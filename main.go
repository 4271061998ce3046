// Sightglass-app is the native window. It ships with the sightglass binary
// beside it, which is the proxy that wrapped entries run.
package main

import (
	"fmt"
	"os"

	"sightglass/app/desktop"
	"sightglass/internal/debuglog"
)

func main() {
	if err := desktop.Run(os.Args[1:]); err != nil {
		debuglog.Failure("opening the window", err)
		fmt.Fprintln(os.Stderr, "sightglass-app:", err)
		os.Exit(2)
	}
}
