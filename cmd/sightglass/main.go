// Sightglass is a recording proxy for MCP servers, and the command line that
// wraps servers in it and reads what it records.
package main

import (
	"os"

	"sightglass/internal/cli"
)

func main() { os.Exit(cli.Main(os.Args[1:])) }
