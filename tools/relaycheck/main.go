//go:build unix

// Relaycheck tests and measures a stdio proxy from the outside. It plays the
// MCP client and starts itself, behind the proxy, as the server.
//
// It needs a Unix system; peak memory is reported on Linux only.
package main

import (
	"fmt"
	"os"
)

const usage = `usage:
  relaycheck faults -- PROXY...
  relaycheck bench [--json] [--quick] [--floor] [--rounds N] [--only LIST] --proxy 'NAME=PROXY...' ...
  relaycheck floor -- SERVER...

PROXY... is the command that goes before the server's, such as "myproxy run --".
Use "env" for no proxy, and "relaycheck floor --" for a relay that only copies
bytes. The proxy inherits the environment and records wherever it
normally does, so point it at a scratch directory: faults sends about 170 MB
through it, and bench about 700 MB (50 MB with --quick).
`

func main() {
	if len(os.Args) < 2 {
		exitUsage()
	}
	var err error
	switch args := os.Args[2:]; os.Args[1] {
	case "faults":
		err = faults(args)
	case "bench":
		err = bench(args)
	case "floor":
		err = floor(args)
	case serverCommand:
		err = serve(args)
	case "help", "-h", "--help":
		fmt.Print(usage)
	default:
		exitUsage()
	}
	if err != nil {
		fmt.Fprintln(os.Stderr, "relaycheck:", err)
		os.Exit(1)
	}
}

func exitUsage() {
	fmt.Fprint(os.Stderr, usage)
	os.Exit(2)
}
